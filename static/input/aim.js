/**
 * Where the player aims, from whichever of mouse, second touch stick and right stick was used last.
 *
 * @import {Point} from "../games/contract.js"
 */

import { readGamepads } from "./gamepad.js";
import { Stick } from "./stick.js";

const AIMING_PULL = 0.25; // of the touch stick's reach: a shorter pull has no steady bearing
const FIRING_PULL = 0.55; // a lighter pull only aims

/** @param {Point} way */
const degrees = ([x, y]) => ((Math.atan2(y, x) * 180) / Math.PI + 360) % 360;

export class Aim {
  /** @type {number | null} */
  #angle = null;
  /** @type {Point | null} In the root's CSS pixels, while the mouse is what aims. */
  #mouse = null;
  stick;

  /** @param {{root: HTMLElement, signal: AbortSignal}} shell */
  constructor(shell) {
    const { root, signal } = shell;
    this.stick = new Stick(shell);
    /** @param {PointerEvent} event */
    const point = ({ pointerType, clientX, clientY }) => {
      const { left, top } = root.getBoundingClientRect();
      if (pointerType === "mouse") this.#mouse = [clientX - left, clientY - top];
    };
    root.addEventListener("pointermove", point, { signal });
    root.addEventListener("pointerdown", point, { signal, capture: true });
  }

  /** Whether the touch stick is pulled far enough to fire. */
  get isPulled() {
    return Math.hypot(...(this.stick.heading ?? [0, 0])) > FIRING_PULL;
  }

  /**
   * @param {Point | null} origin Where the player is drawn, in the root's CSS pixels.
   * @returns {number | null} In degrees, clockwise from the right. Null until the player has aimed.
   */
  read(origin) {
    const pull = this.stick.heading;
    const way = pull ?? readGamepads().aim;
    if (Math.hypot(...way) > (pull ? AIMING_PULL : 0))
      [this.#angle, this.#mouse] = [degrees(way), null];
    else if (this.#mouse && origin)
      this.#angle = degrees([this.#mouse[0] - origin[0], this.#mouse[1] - origin[1]]);
    return this.#angle;
  }
}
