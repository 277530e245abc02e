/** Messages over the game. All but "paused" go by themselves. */

import { byId, element } from "./dom.js";

const TOAST_MS = { chatter: 3000, error: 6000, news: 6000, notice: 12000 };
const CHATTER_SHOWN = 4;

/** @param {keyof typeof TOAST_MS | "paused"} kind @param {(Node | string)[]} words */
export function toast(kind, ...words) {
  const toasts = byId("toasts");
  const made = element("p", { className: `toast ${kind}` }, ...words);
  const alike = [...toasts.querySelectorAll(`.${kind}`)];
  alike.find(({ textContent }) => textContent === made.textContent)?.remove();
  alike.at(-CHATTER_SHOWN)?.remove();
  toasts.append(made);
  if (kind !== "paused") setTimeout(() => made.remove(), TOAST_MS[kind]);
}

export const endPause = () => byId("toasts").querySelector(".paused")?.remove();
