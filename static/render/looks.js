/**
 * The twelve looks. Each has its own pattern, so colour is never the only signal, and the first
 * seven colours follow Okabe and Ito's colour-blind-safe hues, lightened for a dark background.
 *
 * A pattern is an SVG path, stroked inside a circle of radius 10.
 */

import { t } from "../ui/language.js";

export const LOOKS = [
  { name: t("Sky ring"), colour: "#56b4e9", pattern: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0" },
  { name: t("Orange stripes"), colour: "#f0a12b", pattern: "M-4-4.5h8M-6 0h12M-4 4.5h8" },
  { name: t("Green cross"), colour: "#1fc497", pattern: "M-5.5 0h11M0-5.5v11" },
  { name: t("Pink diamond"), colour: "#e58fc0", pattern: "M0-6l5 6l-5 6l-5-6z" },
  {
    name: t("Lemon chevrons"),
    colour: "#f0e442",
    pattern: "M-4.5-1l4.5-4l4.5 4M-4.5 4.5l4.5-4l4.5 4",
  },
  {
    name: t("Blue waves"),
    colour: "#5b86ff",
    pattern: "M-6-2.5q3-3.5 6 0t6 0M-6 2.5q3-3.5 6 0t6 0",
  },
  { name: t("Red triangle"), colour: "#f76a3c", pattern: "M0-5.5l5 8.5h-10z" },
  {
    name: t("White dots"),
    colour: "#eef1fb",
    pattern: "M-3.5-3.5h.5v.5h-.5zM3-3.5h.5v.5h-.5zM-3.5 3h.5v.5h-.5zM3 3h.5v.5h-.5z",
  },
  { name: t("Violet star"), colour: "#b195ff", pattern: "M0-6v12M-5.2-3l10.4 6M-5.2 3l10.4-6" },
  { name: t("Lime bolt"), colour: "#a5e05a", pattern: "M2-6l-5.5 6h7l-5.5 6" },
  { name: t("Aqua square"), colour: "#8ff0ec", pattern: "M-4-4h8v8h-8z" },
  {
    name: t("Sand spiral"),
    colour: "#c9a58a",
    pattern: "M0 0a1.5 1.5 0 0 1 3 0a3.7 3.7 0 0 1-7.4 0a5.5 5.5 0 0 1 8.5-4.6",
  },
];

export const PATTERN_INK = "rgb(11 16 38 / 55%)";
export const PATTERN_WIDTH = 2;

const PATHS = LOOKS.map(({ pattern }) => new Path2D(pattern));

/**
 * Stroke a look's pattern to fit a circle that is already drawn.
 * @param {CanvasRenderingContext2D} context
 * @param {number} look
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} [ink]
 */
export function drawPattern(context, look, x, y, radius, ink = PATTERN_INK) {
  context.save();
  context.translate(x, y);
  context.scale(radius / 10, radius / 10);
  context.lineWidth = PATTERN_WIDTH;
  context.lineCap = context.lineJoin = "round";
  context.strokeStyle = ink;
  context.stroke(PATHS[look]);
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} look
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function drawLook(context, look, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = LOOKS[look].colour;
  context.fill();
  drawPattern(context, look, x, y, radius);
}
