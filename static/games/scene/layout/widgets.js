/**
 * What shows each kind of element: the browser's side of engine/scene/layout/.
 *
 * @import {Moment, Shell} from "../../contract.js"
 * @import {Bundle} from "../bundle.js"
 * @import {SceneView} from "../view.js"
 * @import {Taps} from "./taps.js"
 *
 * @typedef {{id: number, order: string, kind: string} & Record<string, any>} Fields An element's
 *   entry, with its `fields` and `words` spread over it. A property that has its default is left out.
 * @typedef {{shell: Shell, view: SceneView, bundle: Bundle, taps: Taps}} Context
 *
 * @typedef {object} Widget It may outlive its element, and go on to show one that looks the same.
 * @property {HTMLElement} dom
 * @property {HTMLElement} [slot] Where its children go.
 * @property {(fields: Fields) => void} update
 * @property {() => void} [settle] Called once the layout has been fitted to the screen.
 * @property {(moment: Moment) => void} [draw] Called once per display frame.
 */

import { element } from "../../../ui/dom.js";
import { bar, list, score } from "./charts.js";
import { button, field } from "./controls.js";
import { countdown } from "./countdown.js";
import { feed } from "./feed.js";
import { file, photo } from "./files.js";
import { lazy } from "./lazy.js";
import { playerTag, setWords } from "./words.js";

/** @type {Record<string, (context: Context) => Widget>} */
export const WIDGETS = {
  part: box,
  column: box,
  row: box,
  grid: box,
  feed,
  title,
  label,
  picture,
  photo,
  file,
  button,
  field,
  countdown,
  scoreboard: list,
  score,
  bars: list,
  bar,
  canvas,
};

/** @param {{kind?: string}} entry */
export const isElement = ({ kind = "" }) => kind in WIDGETS;

/** @param {HTMLElement} target @param {number[] | undefined} color */
function tint({ style }, color) {
  style.setProperty("--rgb", color ? color.slice(0, 3).join(" ") : null);
}

/** @returns {Widget} */
function box() {
  const dom = element("div");
  const update = (/** @type {Fields} */ { align, card, color, stack, columns }) => {
    Object.assign(dom.dataset, { align: align ?? "", columns: columns ?? "" });
    dom.classList.toggle("l-card", Boolean(card || color));
    dom.classList.toggle("l-stack", Boolean(stack));
    tint(dom, color);
  };
  return { dom, slot: dom, update };
}

/** @param {Context} context @returns {Widget} */
function title({ shell }) {
  const dom = element("h2");
  const update = (/** @type {Fields} */ { text, color }) => {
    setWords(dom, text, shell);
    dom.hidden = !text;
    tint(dom, color);
  };
  return { dom, update };
}

/** @param {Context} context @returns {Widget} */
function label({ shell }) {
  const [tag, words] = [playerTag(shell), element("span", { className: "l-words" })];
  const dom = element("p", {}, tag.dom, " ", words);
  const update = (/** @type {Fields} */ fields) => {
    tag.update(fields);
    setWords(words, fields.text, shell);
    dom.hidden = !fields.text && !fields.who;
    dom.dataset.size = fields.size ?? "";
    tint(dom, fields.color);
  };
  return { dom, update };
}

/** @param {Context} context @returns {Widget} */
function picture({ bundle }) {
  const image = element("img", { draggable: false, hidden: true });
  let key = "";
  return {
    dom: element("div", {}, image),
    update(fields) {
      key = fields.key;
      image.alt = fields.label ?? "";
    },
    draw() {
      const src = bundle.images.get(key)?.src; // the bundle may still be on its way
      if (src && image.src !== src) Object.assign(image, { src, hidden: false });
    },
  };
}

/** @param {Context} context @returns {Widget} */
function canvas(context) {
  const widget = lazy(context, async () => (await import("../canvas/index.js")).CanvasWidget);
  const update = (/** @type {Fields} */ fields) => {
    widget.dom.classList.toggle("canvas-mine", fields.artist === context.shell.me);
    widget.update(fields);
  };
  return { ...widget, update };
}
