/**
 * Turns a mouse, a finger or a stylus on a canvas into ink, one point for each display frame.
 *
 * @import {Point} from "../../contract.js"
 * @import {Tools} from "./tools.js"
 */

import { fill, HEIGHT, steps, stroke, WIDTH } from "./ink.js";

const POINT_MS = 11; // between points on average, so that a very fast screen costs viewers no more
const BURST_MS = 50; // of unused time that is kept, for frames that come unevenly
const MISSED_FRAME_MS = 20;
const MARGIN = 100; // how far a stroke follows the pointer off the sheet

export class Pen {
  /**
   * It is drawn up to `point`. The pointer left that at `movedAt`, and is at `next`.
   * @type {{pointer: number, point: Point, next: Point, movedAt: number} | null}
   */
  #stroke = null;
  #dueAt = 0;
  #canvas;
  #add;

  /** @param {HTMLElement} canvas @param {Tools} tools @param {(ops: number[]) => void} add */
  constructor(canvas, tools, add) {
    this.#canvas = canvas;
    this.#add = add;
    canvas.onpointerdown = (event) => {
      if (tools.dom.hidden || event.button || !event.isPrimary) return;
      const point = this.#pointOf(event, 0);
      if (tools.isFilling) return add(fill(tools.color, point));
      canvas.setPointerCapture(event.pointerId);
      this.#stroke = { pointer: event.pointerId, point, next: point, movedAt: 0 };
      add(stroke(tools.color, tools.size, point));
    };
    // Or Chrome takes a quick stroke for a fling and drops the next tap, and iOS shows its loupe.
    canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      if (event.pointerId !== this.#stroke?.pointer) return;
      this.#reach();
      this.lift();
    };
  }

  lift() {
    this.#stroke = null;
  }

  /** Draw on to where the pointer is. @param {number} now */
  advance(now) {
    if (now < this.#dueAt) return;
    this.#dueAt = Math.max(this.#dueAt, now - BURST_MS) + POINT_MS;
    this.#reach();
  }

  /** A busy page misses frames. The points from those keep the curve. @param {PointerEvent} event */
  #move(event) {
    const held = this.#stroke;
    if (event.pointerId !== held?.pointer) return;
    for (const each of [...(event.getCoalescedEvents?.() ?? []), event]) {
      if (each.timeStamp - held.movedAt >= MISSED_FRAME_MS) this.#reach();
      if (held.next === held.point) held.movedAt = each.timeStamp;
      held.next = this.#pointOf(each, MARGIN);
    }
  }

  #reach() {
    const held = this.#stroke;
    if (!held) return;
    const ops = steps(held.point, held.next);
    held.point = held.next;
    if (ops.length) this.#add(ops);
  }

  /** @param {PointerEvent} event @param {number} margin @returns {Point} */
  #pointOf({ clientX, clientY }, margin) {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    /** @param {number} part @param {number} side */
    const on = (part, side) =>
      Math.min(Math.max(Math.floor(part * side), -margin), side - 1 + margin);
    return [on((clientX - left) / width, WIDTH), on((clientY - top) / height, HEIGHT)];
  }
}
