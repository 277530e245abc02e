/** A gamepad's stick or cross moves the focus between buttons. ui/gamepad-menu.js presses them. */

import { readGamepads } from "../../../input/gamepad.js";

const PUSHED = 0.5; // of the stick's travel
const SIDEWAYS_COST = 3; // so that the button straight ahead wins over a nearer one to the side

/** @param {Element} target */
function centre(target) {
  const { x, y, width, height } = target.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

export class GamepadFocus {
  #pushed = false;

  /** Call it once per drawn frame. @param {HTMLElement} within */
  poll(within) {
    const [x, y] = readGamepads().heading;
    const was = this.#pushed;
    this.#pushed = Math.hypot(x, y) > PUSHED;
    if (!this.#pushed || was) return;
    const buttons = [...within.querySelectorAll("button")].filter(
      (it) => it.ariaDisabled === "false",
    );
    const from = document.activeElement;
    if (!from?.matches(".l-button")) return buttons[0]?.focus();
    const axis = Math.abs(x) > Math.abs(y) ? 0 : 1;
    const start = centre(from);
    const ahead = buttons.flatMap((button) => {
      const way = centre(button).map((each, index) => each - start[index]);
      const forwards = way[axis] * Math.sign([x, y][axis]);
      const distance = forwards + SIDEWAYS_COST * Math.abs(way[1 - axis]);
      return forwards > 1 ? { button, distance } : [];
    });
    ahead.sort((a, b) => a.distance - b.distance)[0]?.button.focus();
  }
}
