/**
 * Gamepads, in the standard mapping. They have no events, so they are read once per frame.
 * @import {Point} from "../games/contract.js"
 */

const DEAD_ZONE = 0.2; // a worn stick rests this far from its centre
const AIM_ZONE = 0.45; // a stick that is let go springs past its centre by less
const [UP, DOWN, LEFT, RIGHT] = [12, 13, 14, 15];

/** Pedals, headsets and some mice are listed as gamepads too, with axes that rest at -1. */
const isStandard = (/** @type {Gamepad} */ pad) => pad.mapping === "standard";

/**
 * What all pads hold, together. `aim` is the right stick.
 * @returns {{heading: Point, aim: Point, pressed: Set<number>, connected: boolean}}
 */
export function readGamepads() {
  const pressed = new Set();
  let [x, y] = [0, 0];
  /** @type {Point} */
  let aim = [0, 0];
  // Some browsers have no gamepads on plain http.
  const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null).filter(isStandard);
  for (const pad of document.hasFocus() ? pads : []) {
    pad.buttons.forEach((button, index) => button.pressed && pressed.add(index));
    const [across = 0, down = 0, aimX = 0, aimY = 0] = pad.axes;
    if (Math.hypot(aimX, aimY) > AIM_ZONE) aim = [aimX, aimY];
    const tilt = Math.hypot(across, down);
    const gain = tilt > DEAD_ZONE ? (tilt - DEAD_ZONE) / (1 - DEAD_ZONE) / tilt : 0;
    x += across * gain;
    y += down * gain;
  }
  x += +pressed.has(RIGHT) - +pressed.has(LEFT);
  y += +pressed.has(DOWN) - +pressed.has(UP);
  return { heading: [x, y], aim, pressed, connected: pads.length > 0 };
}
