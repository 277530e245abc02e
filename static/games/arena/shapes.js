/**
 * What cells look like, in CSS pixels.
 * @typedef {{look: number, rim: "own" | "threat" | "plain", patterned: boolean}} Style
 */

import { LOOKS, drawPattern } from "../../render/looks.js";
import { DANGER, NIGHT, TEXT, VIRUS_FILL, VIRUS_RIM } from "./palette.js";

export const NAME_FITS = 34; // radius from which a name goes on its cell rather than below it
const TURN = 2 * Math.PI;
const SPIKES = 22;
const FAINT_INK = "rgb(11 16 38 / 20%)"; // for a pattern that has a name on top of it

/** @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} radius */
export function circle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, Math.max(radius, 0), 0, TURN);
}

/** Stroke the path that was begun. @param {CanvasRenderingContext2D} pen @param {string} colour @param {number} width */
export function outline(pen, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {Style} style @param {number} x @param {number} y @param {number} radius */
export function drawBody(pen, { look, rim, patterned }, x, y, radius) {
  circle(pen, x, y, radius);
  pen.fillStyle = LOOKS[look].colour;
  pen.fill();
  const width = Math.min(2 + radius / 25, 6);
  if (rim === "threat") {
    // A double rim, which reads without its colour.
    circle(pen, x, y, radius - width);
    outline(pen, NIGHT, 2 * width);
  }
  circle(pen, x, y, radius - width / 2);
  outline(pen, { own: TEXT, threat: DANGER, plain: FAINT_INK }[rim], width);
  if (patterned) drawPattern(pen, look, x, y, radius, radius < NAME_FITS ? undefined : FAINT_INK);
}

/** @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} radius @param {number} turned */
export function drawShield(pen, x, y, radius, turned) {
  const dash = (TURN * (radius + 7)) / 24;
  pen.setLineDash([dash * 1.3, dash * 0.7]);
  pen.lineDashOffset = -turned;
  circle(pen, x, y, radius + 7);
  outline(pen, TEXT, 2.5);
  pen.setLineDash([]);
}

/** @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} radius */
export function drawVirus(pen, x, y, radius) {
  pen.beginPath();
  for (let point = 0; point < 2 * SPIKES; point++) {
    const [angle, reach] = [(point * Math.PI) / SPIKES, radius * (point % 2 ? 0.92 : 1.06)];
    pen.lineTo(x + Math.cos(angle) * reach, y + Math.sin(angle) * reach);
  }
  pen.closePath();
  pen.fillStyle = VIRUS_FILL;
  pen.fill();
  outline(pen, VIRUS_RIM, 2);
}
