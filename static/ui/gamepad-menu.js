/**
 * Lets a gamepad get through the menus: A presses the main button on screen, or the one that has
 * the focus on a big screen or in a layout, and Start is the menu.
 */

import { readGamepads } from "../input/gamepad.js";
import { everyFrame } from "../render/loop.js";
import { byId } from "./dom.js";

const [A, START] = [0, 9];
const PRESSABLE = ".big-screen :is(button, a, summary, [type=checkbox]):focus, .l-button:focus";

/** The controls that can be seen and used now. @param {string} selector */
export function usable(selector) {
  const within = document.querySelector("dialog[open]") ?? document;
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]).filter(
    (each) =>
      each.offsetParent &&
      !each.matches(":disabled, details:not([open]) > :not(summary) *") &&
      getComputedStyle(each).visibility === "visible",
  );
}

export function navigateByGamepad() {
  let before = new Set();
  const poll = () => {
    const { pressed } = readGamepads();
    const [main, menu] = [A, START].map((button) => pressed.has(button) && !before.has(button));
    before = pressed;
    if (main) [...usable(PRESSABLE), ...usable("button.primary")][0]?.click();
    if (menu && byId("menu").offsetParent) byId("menu").click();
  };
  addEventListener("gamepadconnected", () => everyFrame(poll), { once: true });
}
