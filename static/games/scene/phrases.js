/**
 * Translates the phrases in a scene's texts. engine/scene/phrases.py marks them, with ASCII that is
 * moved to unseen code points: `(count;` and `)` around a phrase, `{name:` and `}` around a value.
 *
 * @import {Catalogue} from "../../ui/language.js"
 * @import {readFrame} from "./frame-format.js"
 * @typedef {{text: string, name: string, count: string, values: Record<string, string>}} Open
 */

import { ENGLISH, gameCatalogues, language, translated } from "../../ui/language.js";
import { figure } from "../../ui/wording.js";

const UNSEEN = 0xe0080;
const MARKS = /([\u{e0080}-\u{e00ff}]+)/u;
const MARK = /\((-?\d*);|\{(\w+):|[)}]/g;
const SCORES = ["score", "points"]; // any other number may be a year or a code

/** Unless it is here. Without it the game is in English. @param {string} mode */
export function fetchCatalogue(mode) {
  if (language === "en") gameCatalogues.set(mode, ENGLISH);
  if (gameCatalogues.has(mode)) return undefined;
  return fetch(`/games/${mode}/${language}.json`)
    .then((response) => response.json())
    .catch(() => ENGLISH)
    .then((catalogue) => void gameCatalogues.set(mode, catalogue));
}

/** @param {string} marks */
const seen = (marks) =>
  String.fromCharCode(...[...marks].map((each) => Number(each.codePointAt(0)) - UNSEEN));

/** A text that was cut short may leave a phrase open. @param {string} marked @param {Catalogue} catalogue */
export function inLanguage(marked, catalogue) {
  if (!MARKS.test(marked)) return marked;
  /** @type {Open[]} */
  const open = [{ text: "", name: "", count: "", values: Object.create(null) }];
  const close = () => {
    if (open.length < 2) return;
    const [outer, { text, name, count, values }] = open.slice(-2);
    open.pop();
    const isScore = SCORES.includes(name) && /^-?\d+$/.test(text);
    if (name) outer.values[name] ??= isScore ? figure(Number(text)) : text;
    const counted = count ? { count: Number(count), ...values } : values;
    outer.text += name ? `{${name}}` : translated({ text, values: counted }, catalogue);
  };
  marked.split(MARKS).forEach((piece, place) => {
    if (place % 2 === 0) open[open.length - 1].text += piece;
    else
      for (const [mark, count = "", name = ""] of seen(piece).matchAll(MARK))
        if (mark.length > 1) open.push({ text: "", name, count, values: Object.create(null) });
        else close();
  });
  while (open.length > 1) close();
  return open[0].text;
}

/** @param {ReturnType<typeof readFrame>} frame @param {Catalogue} catalogue */
export function translateFrame({ entries, patches }, catalogue) {
  /** @param {any} words */
  const translate = (words) => {
    for (const [key, value] of Object.entries(words ?? {}))
      if (typeof value === "string") words[key] = inLanguage(value, catalogue);
      else if (typeof value === "object") translate(value);
  };
  for (const entry of entries) {
    translate(entry.words ?? entry.text);
    if (entry.label) entry.label = inLanguage(entry.label, catalogue);
  }
  for (const { edits } of patches) translate(edits[0]);
}
