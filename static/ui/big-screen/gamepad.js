/**
 * A big screen has nothing to steer, so there a gamepad moves the focus: up and down go through
 * the controls, left and right change a choice or a number, and B goes back.
 * ui/gamepad-menu.js has A and Start.
 */

import { readGamepads } from "../../input/gamepad.js";
import { everyFrame } from "../../render/loop.js";
import { byId } from "../dom.js";
import { usable } from "../gamepad-menu.js";

const B = 1;
const TILT = 0.6; // of a stick, from which it counts as a press

export function moveFocusByGamepad() {
  let before = "";
  everyFrame(() => {
    if (!byId("game").classList.contains("big-screen")) return;
    const { heading, pressed } = readGamepads();
    const [x, y] = heading.map((each) => (Math.abs(each) > TILT ? Math.sign(each) : 0));
    const now = `${x} ${y} ${pressed.has(B)}`;
    if (now === before) return;
    before = now;
    if (pressed.has(B)) goBack();
    else if (y || (x && !change(x))) moveFocus(y || x);
  });
}

function goBack() {
  const dialog = document.querySelector("dialog[open]");
  if (dialog instanceof HTMLDialogElement) dialog.close();
  else if (!byId("panel").hidden) byId("close-panel").click();
}

/** @param {number} by */
function moveFocus(by) {
  const controls = usable("button, a[href], summary, select, input");
  const at = controls.findIndex((each) => each === document.activeElement);
  const main = controls.find((each) => each.matches(".primary")) ?? controls[0];
  (at < 0 ? main : controls.at((at + by) % controls.length))?.focus();
}

/** False if what has the focus has no values to go through. @param {number} by */
function change(by) {
  const field = document.activeElement;
  if (field instanceof HTMLSelectElement)
    field.selectedIndex = (field.selectedIndex + by + field.length) % field.length;
  else if (field instanceof HTMLInputElement && field.type === "number" && field.step !== "any")
    field.stepUp(by);
  else return false;
  field.dispatchEvent(new Event("change"));
  return true;
}
