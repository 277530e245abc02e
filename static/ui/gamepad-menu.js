/** Lets a gamepad get through the menus: A presses the main button on screen, and Start is the menu. */

import { readGamepads } from "../input/gamepad.js";
import { everyFrame } from "../render/loop.js";
import { byId } from "./dom.js";

const [A, START] = [0, 9];

/** A game's own button, if that has the focus. */
function mainButton() {
  const buttons = [...document.querySelectorAll("button")].filter((each) => each.offsetParent);
  return (
    buttons.find((each) => each.matches("#stage :focus")) ??
    buttons.find((each) => each.matches(".primary"))
  );
}

export function navigateByGamepad() {
  let before = new Set();
  const poll = () => {
    const { pressed } = readGamepads();
    const [main, menu] = [A, START].map((button) => pressed.has(button) && !before.has(button));
    before = pressed;
    if (main) mainButton()?.click();
    if (menu && byId("menu").offsetParent) byId("menu").click();
  };
  addEventListener("gamepadconnected", () => everyFrame(poll), { once: true });
}
