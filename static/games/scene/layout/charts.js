/**
 * Scoreboards and bars: lists whose rows are elements of their own.
 *
 * @import {Context, Fields, Widget} from "./widgets.js"
 */

import { element, setText } from "../../../ui/dom.js";
import { figure } from "../../../ui/wording.js";
import { marks } from "./marks.js";
import { playerTag, setWords } from "./words.js";

const GAIN = /^([+-])(\d+)$/;

/** A note such as "+1100" is written like the score beside it. */
const noteText = (note = "") => note.replace(GAIN, (_, sign, digits) => sign + figure(+digits));

/** It keeps the page's direction, so that rows line up. @param {HTMLElement[]} parts */
const subject = (...parts) => element("span", { className: "l-subject" }, ...parts);

/** @returns {Widget} */
export function list() {
  const dom = element("ol");
  const update = (/** @type {Fields} */ { podium }) => {
    dom.classList.toggle("l-podium", Boolean(podium));
  };
  return { dom, slot: dom, update };
}

/** @param {Context} context @returns {Widget} */
export function score({ shell }) {
  const [place, words, note, points] = ["place", "words", "note", "amount"].map((part) =>
    element("span", { className: `l-${part}` }),
  );
  const tag = playerTag(shell);
  const dom = element("li", {}, place, subject(tag.dom, words), note, points);
  const update = (/** @type {Fields} */ fields) => {
    setText(place, figure(fields.place));
    tag.update(fields);
    setWords(words, fields.text, shell);
    setWords(note, noteText(fields.note), shell);
    setText(points, figure(fields.amount));
    dom.dataset.place = fields.place;
    dom.ariaCurrent = String(fields.player === shell.me);
  };
  return { dom, update };
}

/** @param {Context} context @returns {Widget} */
export function bar({ shell }) {
  const [words, amount, track] = ["words", "amount", "track"].map((part) =>
    element("span", { className: `l-${part}` }),
  );
  const dom = element("li");
  const mark = marks(dom);
  const tag = playerTag(shell);
  dom.append(mark.shape, subject(tag.dom, words), mark.verdict, amount, track);
  const update = (/** @type {Fields} */ fields) => {
    tag.update(fields);
    mark.update({ answer: fields.answer, state: fields.state });
    setWords(words, fields.text, shell);
    setText(amount, figure(fields.amount));
    track.style.setProperty("--share", fields.share ?? 0);
  };
  return { dom, update };
}
