/** Small pictures made once and stamped many times: outlined text and orbs are slow to draw afresh. */

import { element } from "../../ui/dom.js";
import { FONT } from "../../render/surface.js";
import { NIGHT, TEXT } from "./palette.js";

const MOST_KEPT = 1500;
const SIZE_RATIO = 1.15; // between the sizes that text is made in, so that zooming remakes little

/** @type {Map<string, HTMLCanvasElement>} */
const kept = new Map();

/** @param {string} key @param {(canvas: HTMLCanvasElement, pen: CanvasRenderingContext2D) => void} paint */
function sprite(key, paint) {
  let canvas = kept.get(key);
  if (canvas) return canvas;
  if (kept.size >= MOST_KEPT) kept.clear();
  kept.set(key, (canvas = element("canvas")));
  paint(canvas, /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")));
  return canvas;
}

/** @param {string} text @param {number} size In device pixels. */
export function textSprite(text, size) {
  const height = Math.round(SIZE_RATIO ** Math.round(Math.log(size) / Math.log(SIZE_RATIO)));
  return sprite(`${height} ${text}`, (canvas, pen) => {
    const font = (pen.font = `700 ${height}px ${FONT}`);
    canvas.width = Math.ceil(pen.measureText(text).width + height / 2);
    canvas.height = Math.ceil(height * 1.6);
    Object.assign(pen, { font, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    Object.assign(pen, { lineWidth: height / 4, strokeStyle: NIGHT, fillStyle: TEXT });
    pen.strokeText(text, canvas.width / 2, canvas.height / 2);
    pen.fillText(text, canvas.width / 2, canvas.height / 2);
  });
}

/** @param {string} fill @param {number} radius In device pixels. */
export function discSprite(fill, radius) {
  const halves = Math.max(Math.round(radius * 2), 1);
  return sprite(`${fill} ${halves}`, (canvas, pen) => {
    canvas.width = canvas.height = halves + 2;
    pen.arc(canvas.width / 2, canvas.width / 2, halves / 2, 0, 2 * Math.PI);
    pen.fillStyle = fill;
    pen.fill();
  });
}
