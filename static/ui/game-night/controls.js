/** The buttons and switches that this folder's parts are made of. */

import { element } from "../dom.js";

/** @param {string} text @param {() => void} onclick @param {Partial<HTMLButtonElement>} [more] */
export const button = (text, onclick, more) =>
  element("button", { type: "button", className: "small", onclick, ...more }, text);

/** @param {string} text @param {(on: boolean) => void} onChange */
export function toggle(text, onChange) {
  const input = element("input", { type: "checkbox", role: "switch" });
  input.onchange = () => onChange(input.checked);
  return { input, dom: element("label", { className: "switch" }, input, text) };
}

/**
 * Redraw a list whose rows are replaced as they change, and give the focus back by its id.
 * @param {HTMLElement} within @param {() => void} redraw @param {HTMLElement} otherwise
 */
export function keepingFocus(within, redraw, otherwise) {
  const focused = within.contains(document.activeElement) ? document.activeElement : null;
  redraw();
  if (focused && !focused.isConnected)
    (document.getElementById(focused.id) ?? otherwise).focus({ preventScroll: true });
}
