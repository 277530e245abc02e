/**
 * Breaks a text into lines, and shrinks it until they fit.
 *
 * @import {Entry} from "./view.js"
 * @import {Projection} from "./viewport.js"
 * @typedef {{lines: string[], font: string, width: number, height: number, leading: number}} Layout
 */

const LINE_HEIGHT = 1.25; // times the size, as in engine/scene/drawing.py
const SHRINK = 0.9;
const SMALLEST = 0.05; // times the author's size
const words = new Intl.Segmenter(undefined, { granularity: "word" });

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Entry} entry
 * @param {string} family
 * @param {Projection} projection
 * @returns {Layout}
 */
export function layOut(context, { text, numbers, wrap }, family, { unit, scaleX }) {
  const paragraphs = text?.text.split("\n") ?? [];
  const fullSize = Math.max(numbers[2], 0.01) * unit;
  const measure = (/** @type {string} */ line) => context.measureText(line).width;
  for (let size = fullSize; ; size *= SHRINK) {
    const font = (context.font = `${size}px ${family}`);
    const lines =
      wrap && wrap[1] > 1
        ? paragraphs.flatMap((each) => wrapLines(each, wrap[0] * scaleX, measure))
        : paragraphs;
    const width = lines.reduce((widest, line) => Math.max(widest, measure(line)), 0);
    const leading = size * LINE_HEIGHT;
    const height = lines.length * leading;
    const fits =
      !wrap || (width <= wrap[0] * scaleX && height <= wrap[1] * fullSize * LINE_HEIGHT + 0.01);
    if (fits || size < fullSize * SMALLEST) return { lines, font, width, height, leading };
  }
}

/** @param {string} paragraph @param {number} maxWidth @param {(line: string) => number} measure */
function wrapLines(paragraph, maxWidth, measure) {
  /** @type {string[]} Words, each with the punctuation and spaces that may not be parted from it. */
  const runs = [];
  for (const { segment } of words.segment(paragraph)) {
    const staysWithPrevious =
      /^[\s\p{Pe}\p{Pf}\p{Po}\p{Pd}]/u.test(segment) ||
      /(^|\s)[\p{Ps}\p{Pi}"']$/u.test(runs.at(-1) ?? "");
    if (runs.length && staysWithPrevious) runs[runs.length - 1] += segment;
    else runs.push(segment);
  }
  const lines = [""];
  for (const run of runs) {
    const line = lines[lines.length - 1];
    if (line && measure((line + run).trimEnd()) > maxWidth) lines.push(run);
    else lines[lines.length - 1] += run;
  }
  return lines.map((line) => line.trimEnd());
}
