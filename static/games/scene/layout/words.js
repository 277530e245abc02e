/**
 * Every text that an element shows goes through here, and stays text.
 *
 * @import {Shell} from "../../contract.js"
 * @import {Fields} from "./widgets.js"
 */

import { element, nameText } from "../../../ui/dom.js";
import { t } from "../../../ui/language.js";
import { swatch } from "../../../ui/swatch.js";

const LETTER = /[\p{L}\p{N}]/u;

/**
 * Show a text in its own direction. Players' names in it are isolated, so that an Arabic name does
 * not turn an English sentence round.
 * @param {HTMLElement} target @param {string | undefined} text @param {Shell} shell
 */
export function setWords(target, text = "", { players }) {
  if (target.textContent === text) return;
  const names = [...players.values()].map(({ name }) => name).filter((it) => text.includes(it));
  names.sort((a, b) => b.length - a.length);
  const pieces = [];
  let from = 0;
  for (let at = 0; names.length && at < text.length; at++) {
    const name = names.find((each) => standsAt(text, each, at));
    if (!name) continue;
    pieces.push(text.slice(from, at), nameText(name));
    from = at + name.length;
    at = from - 1;
  }
  target.dir = "auto";
  target.replaceChildren(...pieces, text.slice(from));
}

/** @param {string} text @param {string} word @param {number} at */
const standsAt = (text, word, at) =>
  text.startsWith(word, at) && !LETTER.test(text.charAt(at - 1) + text.charAt(at + word.length));

/** The look and name of an element's `player`, if it has one. @param {Shell} shell */
export function playerTag({ players }) {
  const dom = element("span", { className: "l-who" });
  let shown = "";
  const update = (/** @type {Fields} */ { player = 0, who }) => {
    const { look, bot } = players.get(player) ?? {};
    dom.hidden = !who;
    if (!who || shown === `${look} ${who}`) return;
    shown = `${look} ${who}`;
    const badge = bot ? element("span", { className: "badge" }, t("bot")) : "";
    dom.replaceChildren(look === undefined ? "" : swatch(look), nameText(who), badge);
  };
  return { dom, update };
}
