/**
 * A floating stick: it appears under the first finger on the canvas, and trails a finger that
 * pulls past its rim, so that turning round is always a short move.
 *
 * @import {Point} from "../games/contract.js"
 * @typedef {"both" | "left" | "right" | "neither"} Side
 */

import { element } from "../ui/dom.js";
import { direction } from "./direction.js";
import { onInputLost } from "./keys.js";

const REACH = 44; // CSS pixels from the centre to full speed
const DEAD_ZONE = 5; // CSS pixels: a resting thumb wobbles this much

export class Stick {
  /** @type {Point | null} Null while no finger holds it. */
  heading = null;
  /** Called when a finger comes and goes without pulling. */
  onTap = () => {};
  #hasPulled = false;
  /** @type {Side} */
  #side = "both";
  #rest = element("div", { className: "stick-rest" });
  /** @type {number | null} */
  #finger = null;
  /** @type {Point} */
  #centre = [0, 0];
  #root;
  #knob = element("div");
  #base = element("div", { className: "stick", hidden: true }, this.#knob);

  /** @param {{root: HTMLElement, signal: AbortSignal}} shell */
  constructor({ root, signal }) {
    this.#root = root;
    root.append(this.#rest, this.#base);
    /**
     * @param {"pointerdown" | "pointermove" | "pointerup" | "pointercancel"} type
     * @param {(event: PointerEvent) => void} listener
     */
    const on = (type, listener) => root.addEventListener(type, listener, { signal });
    on("pointerdown", (event) => {
      const onCanvas = event.target instanceof HTMLCanvasElement;
      if (event.pointerType === "mouse" || this.#finger !== null || !onCanvas) return;
      const { left, width } = root.getBoundingClientRect();
      const side = event.clientX < left + width / 2 ? "left" : "right";
      if (this.#side !== "both" && this.#side !== side) return;
      [this.#finger, this.#hasPulled] = [event.pointerId, false];
      this.#centre = [event.clientX, event.clientY];
      this.#pull(event);
    });
    on("pointermove", (event) => event.pointerId === this.#finger && this.#pull(event));
    on("pointerup", ({ pointerId }) => {
      if (pointerId !== this.#finger) return;
      this.#release();
      if (!this.#hasPulled) this.onTap();
    });
    on("pointercancel", (event) => event.pointerId === this.#finger && this.#release());
    onInputLost(() => this.#release(), signal);
  }

  /** The half of the screen that takes its finger. On one half it shows where a thumb might go. */
  get side() {
    return this.#side;
  }

  set side(side) {
    this.#side = this.#rest.dataset.side = side;
  }

  /** @param {PointerEvent} event */
  #pull({ clientX, clientY }) {
    const [x, y] = direction(
      (clientX - this.#centre[0]) / REACH,
      (clientY - this.#centre[1]) / REACH,
    );
    this.#centre = [clientX - x * REACH, clientY - y * REACH];
    this.heading = Math.hypot(x, y) * REACH < DEAD_ZONE ? [0, 0] : [x, y];
    this.#hasPulled ||= this.heading.some(Boolean);
    this.#base.hidden = false;
    const { left, top } = this.#root.getBoundingClientRect();
    this.#base.style.translate = `${this.#centre[0] - left}px ${this.#centre[1] - top}px`;
    this.#knob.style.translate = `${x * REACH}px ${y * REACH}px`;
  }

  #release() {
    this.heading = this.#finger = null;
    this.#base.hidden = true;
  }
}
