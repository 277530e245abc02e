/**
 * One heading and a few buttons, from whichever of keyboard, mouse, touch and gamepad was used last.
 *
 * @import {Point} from "../games/contract.js"
 *
 * @typedef {object} Button
 * @property {string} label Shown on touch screens, bottom right. Empty for no button there.
 * @property {string[]} codes Keys, by position.
 * @property {number[]} pads The gamepad's buttons: 0 is A, 1 is B, 2 is X.
 * @property {(down: boolean) => void} onChange Every press is followed by a release.
 */

import { element } from "../ui/dom.js";
import { direction } from "./direction.js";
import { readGamepads } from "./gamepad.js";
import { heldKeys, onInputLost } from "./keys.js";
import { Stick } from "./stick.js";

/** @type {Record<string, Point>} */
const MOVES = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  KeyW: [0, -1],
  KeyS: [0, 1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
};
const MOUSE_REST = 8; // CSS pixels round the player in which the mouse means "stay"
const MOUSE_WAKES = 6; // CSS pixels that a mouse must move to take over, so a bump does not

export class Controls {
  /** @type {Point | null} In the root's CSS pixels, while the mouse is what steers. */
  mouse = null;
  /** @type {Point | null} Where the mouse lay when it was last not steering. */
  #parked = null;
  stick;
  #keys;
  #touchButtons = element("div", { className: "touch-buttons" });
  /** @type {Map<Button, Set<string>>} What holds each button down. */
  #holders = new Map();

  /**
   * @param {{root: HTMLElement, signal: AbortSignal}} shell
   * @param {object} options
   * @param {() => void} options.onRelease Focus was lost and nothing is held: steer to a stop.
   * @param {Button[]} [options.buttons]
   * @param {boolean} [options.mouse] False where the mouse is for clicking, not for steering.
   */
  constructor(shell, { onRelease, buttons = [], mouse = true }) {
    const { root, signal } = shell;
    this.stick = new Stick(shell);
    this.#keys = heldKeys(signal, (code, down) => {
      if (code in MOVES) this.#park();
      for (const button of this.#holders.keys())
        if (button.codes.includes(code)) this.hold(button, code, down);
    });
    if (mouse) {
      root.addEventListener("pointermove", (event) => this.#point(event, root), { signal });
      root.addEventListener("pointerleave", () => this.#park(), { signal });
    }
    this.setButtons(buttons);
    root.append(this.#touchButtons);
    onInputLost(() => {
      this.#park();
      this.#releaseButtons();
      onRelease();
    }, signal);
  }

  /** @param {Button[]} buttons In place of those that it has. */
  setButtons(buttons) {
    this.#releaseButtons();
    this.#holders = new Map(buttons.map((button) => [button, new Set()]));
    const shown = buttons.filter(({ label }) => label).map((button) => this.#touchButton(button));
    this.#touchButtons.replaceChildren(...shown);
  }

  /**
   * Call it once per drawn frame: it also reads the gamepad's buttons.
   * @param {Point} [origin] Where the player is drawn, in the root's CSS pixels.
   * @param {number} [reach] How far from there the mouse means full speed.
   * @returns {Point} At most 1 long.
   */
  heading(origin = [0, 0], reach = 60) {
    const pad = readGamepads();
    const isPressed = (/** @type {number} */ each) => pad.pressed.has(each);
    for (const button of this.#holders.keys())
      this.hold(button, "pad", button.pads.some(isPressed));
    if (this.stick.heading) return this.stick.heading;
    let [x, y] = pad.heading;
    if (x || y) this.#park();
    for (const code of this.#keys.keys()) {
      x += MOVES[code]?.[0] ?? 0;
      y += MOVES[code]?.[1] ?? 0;
    }
    if (x || y || !this.mouse) return direction(x, y);
    [x, y] = [this.mouse[0] - origin[0], this.mouse[1] - origin[1]];
    return Math.hypot(x, y) < MOUSE_REST ? [0, 0] : direction(x / reach, y / reach);
  }

  /** @param {PointerEvent} event @param {HTMLElement} root */
  #point({ pointerType, clientX, clientY }, root) {
    if (pointerType !== "mouse") return this.#park();
    const { left, top } = root.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    if (this.#parked && Math.hypot(x - this.#parked[0], y - this.#parked[1]) < MOUSE_WAKES) return;
    this.#parked = null;
    this.mouse = [x, y];
  }

  #park() {
    this.#parked = this.mouse ?? this.#parked;
    this.mouse = null;
  }

  #releaseButtons() {
    for (const [button, holders] of this.#holders) {
      for (const holder of holders) this.hold(button, holder, false);
    }
  }

  /** A button is down while anything holds it. @param {Button} button @param {string} holder @param {boolean} down */
  hold(button, holder, down) {
    const holders = this.#holders.get(button);
    if (!holders) return;
    const was = holders.size > 0;
    holders[down ? "add" : "delete"](holder);
    if (was !== holders.size > 0) button.onChange(!was);
  }

  /** @param {Button} button */
  #touchButton(button) {
    /** @param {boolean} down @returns {(event: PointerEvent) => void} */
    const finger = (down) => (event) => {
      event.preventDefault();
      this.hold(button, `finger ${event.pointerId}`, down);
    };
    return element(
      "button",
      {
        type: "button",
        tabIndex: -1,
        onpointerdown: finger(true),
        onpointerup: finger(false),
        onpointerleave: finger(false),
      },
      button.label,
    );
  }
}
