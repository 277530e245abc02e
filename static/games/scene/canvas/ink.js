/**
 * The bytes of a drawing: the twin of engine/scene/ink.py. docs/scene-protocol.md has the layout.
 *
 * @import {Point} from "../../contract.js"
 *
 * @typedef {object} Mark What one press of the pointer leaves, and one undo takes back.
 * @property {number} op `STROKE`, `FILL` or `CLEAR`.
 * @property {number} color
 * @property {number} size
 * @property {Point[]} points
 */

export const [WIDTH, HEIGHT] = [960, 720];
export const MAX_BYTES = 100_000;
export const [STROKE, FILL, UNDO, CLEAR] = [252, 253, 254, 255];
export const PAPER = 0; // the colour of an empty sheet, and of the eraser
export const COLORS = [
  ...["#ffffff", "#9aa0ab", "#ff9ec7", "#ffd0a6", "#ffdf2b", "#8fdc3c", "#6fcdff", "#c3a1ff"],
  ...["#000000", "#8a5226", "#e8262c", "#ff8a14", "#c9a012", "#169143", "#1f5ae0", "#8232c8"],
];
export const WIDTHS = [5, 12, 26, 56]; // of a stroke, by its size
const REACH = 125; // of one step, each way

/** @param {number} first An operation's first byte. */
export const lengthOf = (first) => (first < STROKE ? 2 : [7, 6, 1, 1][first - STROKE]);

/** @param {Point} point */
const place = ([x, y]) => [x & 255, x >> 8, y & 255, y >> 8];

/** @param {number} color @param {number} size @param {Point} start */
export const stroke = (color, size, start) => [STROKE, color, size, ...place(start)];

/** @param {number} color @param {Point} point */
export const fill = (color, point) => [FILL, color, ...place(point)];

/** The steps that take a stroke on to its next point. @param {Point} from @param {Point} to */
export function steps([x, y], [toX, toY]) {
  const bytes = [];
  let left = Math.ceil(Math.max(Math.abs(toX - x), Math.abs(toY - y)) / REACH);
  for (; left; left--) {
    const [dx, dy] = [Math.floor((toX - x) / left), Math.floor((toY - y) / left)];
    bytes.push(dx + REACH, dy + REACH);
    [x, y] = [x + dx, y + dy];
  }
  return bytes;
}

/**
 * Apply one operation to the marks that came before it.
 * @param {Mark[]} marks @param {ArrayLike<number>} bytes @param {number} at
 */
export function read(marks, bytes, at) {
  const op = bytes[at];
  const last = marks.at(-1);
  if (op === UNDO) marks.pop();
  else if (op === CLEAR) marks.push({ op, color: PAPER, size: 0, points: [[0, 0]] });
  else if (op >= STROKE) {
    const end = at + lengthOf(op);
    const [x, y] = [end - 4, end - 2].map((low) => bytes[low] | (bytes[low + 1] << 8));
    const size = op === STROKE ? bytes[at + 2] : 0;
    marks.push({ op, color: bytes[at + 1], size, points: [[x, y]] });
  } else if (last?.op === STROKE) {
    const [x, y] = last.points[last.points.length - 1];
    last.points.push([x + op - REACH, y + bytes[at + 1] - REACH]);
  }
}
