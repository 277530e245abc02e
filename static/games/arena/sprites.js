/**
 * Names and cells are slow to draw: each is made once, in device pixels, and copied from then on.
 * @import {Style} from "./shapes.js"
 */

import { FONT, directionOf } from "../../render/surface.js";
import { element } from "../../ui/dom.js";
import { NIGHT, TEXT } from "./palette.js";
import { drawBody } from "./shapes.js";

const MOST_KEPT = 1000; // the bodies, names and masses of a full screen, and some to spare
const SIZE_RATIO = 1.15; // between the sizes of text that are made, so that zooming remakes little

export class Sprites {
  /** @type {Map<string, HTMLCanvasElement>} Oldest first. */
  #kept = new Map();

  /** @param {string} key @param {(context: CanvasRenderingContext2D) => void} draw */
  #sprite(key, draw) {
    let canvas = this.#kept.get(key);
    if (canvas) return canvas;
    if (this.#kept.size >= MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value ?? "");
    this.#kept.set(key, (canvas = element("canvas")));
    draw(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")));
    return canvas;
  }

  /** @param {string} text @param {number} size @param {number} density */
  text(text, size, density) {
    const steps = Math.round(Math.log(size * density) / Math.log(SIZE_RATIO));
    const height = Math.round(SIZE_RATIO ** steps);
    return this.#sprite(`text ${height} ${text}`, (context) => {
      const { canvas } = context;
      const font = (context.font = `700 ${height}px ${FONT}`);
      canvas.width = Math.ceil(context.measureText(text).width + height / 2);
      canvas.height = Math.ceil(height * 1.6);
      Object.assign(context, {
        font,
        direction: directionOf(text),
        textAlign: "center",
        textBaseline: "middle",
        lineJoin: "round",
      });
      Object.assign(context, { lineWidth: height / 4, strokeStyle: NIGHT, fillStyle: TEXT });
      context.strokeText(text, canvas.width / 2, canvas.height / 2);
      context.fillText(text, canvas.width / 2, canvas.height / 2);
    });
  }

  /** @param {Style} style @param {number} radius @param {number} density */
  body(style, radius, density) {
    const whole = Math.floor(radius);
    return this.#sprite(
      `body ${style.look} ${style.rim} ${style.patterned} ${whole} ${density}`,
      (context) => {
        const side =
          (context.canvas.width =
          context.canvas.height =
            Math.ceil(2 * whole * density) + 2);
        context.setTransform(density, 0, 0, density, side / 2, side / 2);
        drawBody(context, style, 0, 0, whole);
      },
    );
  }
}
