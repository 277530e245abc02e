/**
 * Texts in the page's language, from the catalogue that the page carries: the twin of
 * accounts/wording.py. `orbgame translate` finds the calls of `t`, `plural` and `sentence` by name.
 *
 * @import {Sentence} from "./dom.js"
 * @typedef {{text: string, values?: Values, plural?: string}} Phrase As engine/phrases.py has it.
 * @typedef {{[name: string]: string | number | Phrase}} Values
 * @typedef {{forms: string, messages: Record<string, string | string[]>}} Catalogue
 */

const page = globalThis.document; // Node has none
export const language = page?.documentElement.lang ?? "en";
/** @type {Catalogue} */
export const ENGLISH = { forms: "", messages: {} };
/** @type {Catalogue} */
const SITE = JSON.parse(page?.getElementById("catalogue")?.textContent ?? "null") ?? ENGLISH;
/** @type {Map<string, Catalogue>} By mode: those of the scene games that have been played. */
export const gameCatalogues = new Map();

/**
 * A phrase in pieces: its words at the even places, and the names of its values at the odd ones.
 * @param {Phrase} phrase @param {Catalogue} catalogue
 */
function pieces({ text, values, plural }, { forms, messages } = SITE) {
  const count = Math.abs(Math.trunc(Number(values?.count)));
  let found = Object.hasOwn(messages, text)
    ? messages[text]
    : plural && count !== 1
      ? plural
      : text;
  if (Array.isArray(found)) found = found[Number(forms[count < 200 ? count : 100 + (count % 100)])];
  return values ? found.split(/\{(\w+)\}/) : [found];
}

/** @param {Phrase} phrase @param {Catalogue} catalogue @returns {string} */
export function translated(phrase, catalogue = SITE) {
  const fill = (/** @type {string} */ name) => {
    const value = phrase.values?.[name] ?? `{${name}}`;
    return typeof value === "object" ? translated(value, catalogue) : value;
  };
  return pieces(phrase, catalogue)
    .map((piece, place) => (place % 2 ? fill(piece) : piece))
    .join("");
}

/** @param {string} text @param {Values} [values] */
export const t = (text, values) => translated({ text, values });

/** @param {string} one @param {string} many @param {number} count @param {Values} [values] */
export const plural = (one, many, count, values) =>
  translated({ text: one, plural: many, values: { ...values, count } });

/** For `setSentence`. @param {string} text It has `{name}` once. @returns {Sentence} */
export function sentence(text, name = "") {
  const [before, , after] = pieces({ text, values: { name } });
  return [before, name, after];
}

/** What a game declares, such as a team's name. @param {string} text @param {string} mode */
export function gameText(text, mode) {
  const own = gameCatalogues.get(mode);
  return translated({ text }, own && Object.hasOwn(own.messages, text) ? own : SITE);
}

/** What an `error` or a `notice` says. @param {Record<string, any>} event */
export const messageOf = ({ message, phrase }) => translated(phrase ?? { text: message });
