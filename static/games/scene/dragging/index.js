/**
 * Drags a node on this device alone, and tells the lobby where it was dropped.
 *
 * A node can also be picked up and put down by two presses, which serves keyboards and screen readers.
 *
 * @import {Point, Shell} from "../../contract.js"
 * @import {SceneView} from "../view.js"
 *
 * @typedef {object} Held
 * @property {number} id
 * @property {{pointer: number, from: Point, middle: Point}} [hand] None if it was picked up.
 * @property {() => void} [letGo] None until it has left its place.
 */

import { onKeyDown } from "../../../input/keys.js";
import { announce } from "../../../ui/announcer.js";
import { t } from "../../../ui/language.js";
import { Flag } from "../view.js";
import { Carried } from "./carried.js";
import { Handles, mayDrag, middleOf } from "./handles.js";

const SLOP = 6; // pixels that a press may move and still be a click
const RAISE = 12; // pixels, of a node that is picked up
/** @type {Record<string, number>} */
const WAYS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Tab: 1 };

export class Dragging {
  carried;
  /** @type {Held | null} */
  #held = null;
  #wasDragged = false;
  #shell;
  #view;
  #handles;

  /** @param {Shell} shell @param {SceneView} view */
  constructor(shell, view) {
    const { root, signal } = shell;
    this.#shell = shell;
    this.#view = view;
    this.#handles = new Handles(root, view);
    this.carried = new Carried(this.#handles);
    const first = { signal, capture: true }; // ahead of the node's own listeners, and the game's
    root.addEventListener("pointerdown", (event) => this.#press(event), first);
    root.addEventListener("click", (event) => this.#click(event), first);
    onKeyDown(root, (event) => this.#key(event), signal);
    addEventListener("pointermove", (event) => this.#move(event), first);
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
      addEventListener(type, (event) => this.#release(event), first);
    // Or Chrome takes a quick drag for a fling, and drops the next tap.
    const keep = (/** @type {Event} */ event) =>
      this.#held?.hand && this.#held.letGo && event.preventDefault();
    root.addEventListener("touchmove", keep, { signal, passive: false });
  }

  /** Call it after each frame, which may take away what is held. */
  follow() {
    if (this.#held && !mayDrag(this.#shell, this.#view.entries.get(this.#held.id))) this.#drop();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#wasDragged = false;
    if (this.#held && !this.#held.hand) return event.stopPropagation(); // its click puts it down
    const handle = this.#handles.around(event.target, (each) => this.#mayDrag(each));
    if (!handle || event.button || this.#held) return;
    event.stopPropagation();
    const { pointerId: pointer, clientX, clientY } = event;
    const id = Number(handle.dataset.node);
    this.#held = { id, hand: { pointer, from: [clientX, clientY], middle: middleOf(handle) } };
  }

  /** @param {PointerEvent} event */
  #move({ pointerId, clientX, clientY }) {
    const held = this.#held;
    if (held?.hand?.pointer !== pointerId) return;
    const { from, middle } = held.hand;
    const [dx, dy] = [clientX - from[0], clientY - from[1]];
    if (!held.letGo && Math.hypot(dx, dy) < SLOP) return;
    this.#carry(held, [middle[0] + dx, middle[1] + dy], this.#targetAt(clientX, clientY));
  }

  /** @param {PointerEvent} event */
  #release({ type, pointerId, clientX, clientY }) {
    if (this.#held?.hand?.pointer !== pointerId) return;
    this.#wasDragged = Boolean(this.#held.letGo);
    const isDrop = this.#wasDragged && type === "pointerup";
    this.#drop(isDrop ? this.#targetAt(clientX, clientY) : undefined);
  }

  /** A browser ends a drag with a click. A keyboard's has no `detail`. @param {MouseEvent} event */
  #click(event) {
    if ((this.#wasDragged && event.detail) || this.#use(event.target, false))
      event.stopPropagation();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { key, target, repeat, shiftKey } = event;
    const held = this.#held;
    if (held && key === "Escape") this.#drop();
    else if (held && !held.hand && key in WAYS) this.#choose(held, shiftKey ? -1 : WAYS[key]);
    else {
      const isPress =
        [" ", "Enter"].includes(key) && /** @type {HTMLElement} */ (target).dataset.node;
      if (!isPress || !(repeat ? held : this.#use(target, key === " "))) return;
      if (this.#held && !repeat) this.#choose(this.#held, 1);
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /** Take the focus, and what is held, to the next target. @param {Held} held @param {number} way */
  #choose(held, way) {
    const targets = this.#handles.targetsFor(held.id);
    const index = targets.findIndex((each) => each === document.activeElement);
    const next = targets.at((index + way) % targets.length);
    next?.focus();
    if (next) this.#carry(held, middleOf(next), next);
  }

  /**
   * Put down what is held, or pick up what was pressed.
   * @param {EventTarget | null} pressed
   * @param {boolean} isSpace It picks up even a button, which a click or Enter presses.
   * @returns {boolean} Whether the press was used.
   */
  #use(pressed, isSpace) {
    const handles = this.#handles;
    if (this.#held) {
      const targets = handles.targetsFor(this.#held.id);
      const target = handles.around(pressed, (each) => targets.includes(each));
      if (target) this.#carry(this.#held, middleOf(target));
      this.#drop(target);
      return true;
    }
    const isButton = (/** @type {HTMLElement} */ it) =>
      (handles.entry(it)?.flags ?? 0) & Flag.CLICK;
    const handle = handles.around(pressed, (each) => this.#mayDrag(each) || isButton(each));
    if (!handle || !this.#mayDrag(handle) || (isButton(handle) && !isSpace)) return false;
    const [x, y] = middleOf(handle);
    this.#carry((this.#held = { id: Number(handle.dataset.node) }), [x, y - RAISE]);
    announce(t("Picked up. Choose where to put it, or press Escape."));
    return true;
  }

  /** @param {Held} held @param {Point} middle @param {HTMLElement} [over] */
  #carry(held, middle, over) {
    held.letGo = this.carried.hold(held.id, middle);
    this.#handles.highlight(this.#handles.targetsFor(held.id), over);
  }

  /** With no target it goes back. @param {HTMLElement} [target] */
  #drop(target) {
    if (!this.#held) return;
    const { id, hand, letGo } = this.#held;
    this.#held = null;
    this.#handles.highlight([]);
    if (!hand) this.#handles.of(id)?.focus({ preventScroll: true });
    if (!target) return letGo?.();
    const action = { do: "drop", node: id, onto: Number(target.dataset.node) };
    this.#shell.act(action, { reliable: true, onAnswer: letGo });
  }

  /** The front one. @param {number} x @param {number} y */
  #targetAt(x, y) {
    const targets = this.#handles.targetsFor(this.#held?.id);
    const under = /** @type {HTMLElement[]} */ (document.elementsFromPoint(x, y));
    return under.find((each) => targets.includes(each));
  }

  /** @param {HTMLElement} handle */
  #mayDrag(handle) {
    const entry = this.#handles.entry(handle);
    return mayDrag(this.#shell, entry) && this.#handles.targetsFor(entry?.id).length > 0;
  }
}
