/** Outlined text, which is slow to draw: each is made once, and copied from then on. */

import { FONT } from "../../render/surface.js";
import { element } from "../../ui/dom.js";
import { NIGHT, TEXT } from "./palette.js";

const MOST_KEPT = 800; // names and masses of a full screen, twice over
const SIZE_RATIO = 1.15; // between the sizes that are made, so that zooming remakes little

/** @type {Map<string, HTMLCanvasElement>} Oldest first. */
const kept = new Map();

/** @param {string} text @param {number} size In device pixels. */
export function label(text, size) {
  const height = Math.round(SIZE_RATIO ** Math.round(Math.log(size) / Math.log(SIZE_RATIO)));
  const key = `${height} ${text}`;
  if (!kept.has(key)) {
    if (kept.size >= MOST_KEPT) kept.delete(kept.keys().next().value ?? "");
    kept.set(key, draw(text, height));
  }
  return /** @type {HTMLCanvasElement} */ (kept.get(key));
}

/** @param {string} text @param {number} height */
function draw(text, height) {
  const canvas = element("canvas");
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const font = (pen.font = `700 ${height}px ${FONT}`);
  canvas.width = Math.ceil(pen.measureText(text).width + height / 2);
  canvas.height = Math.ceil(height * 1.6);
  Object.assign(pen, { font, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  Object.assign(pen, { lineWidth: height / 4, strokeStyle: NIGHT, fillStyle: TEXT });
  pen.strokeText(text, canvas.width / 2, canvas.height / 2);
  pen.fillText(text, canvas.width / 2, canvas.height / 2);
  return canvas;
}
