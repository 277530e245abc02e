/**
 * Sprites and tiles, each drawn once at the size that it is needed and then only copied.
 *
 * @import {Bundle} from "./bundle.js"
 *
 * @typedef {object} Look
 * @property {string} key Of an image in the bundle, or else of a built-in shape.
 * @property {number[]} [tint]
 * @property {[columns: number, rows: number]} [sheet]
 * @property {number} [frame] Counted along the sheet's rows, and round again.
 * @property {number} [fps] At which it plays along its frame's row.
 */

import { blankCanvas, reducedMotion } from "../../render/surface.js";
import { IMAGE } from "./bundle.js";
import { drawShape, SHAPES } from "./shapes.js";

const MAX_SIDE = 1024; // pixels; a larger picture is stretched
const MAX_PIXELS = 8e6; // of all that are kept, as a tint may be new on every tick
const PIXEL_ART = 3; // an image that is enlarged this much keeps its hard edges

/** @param {number[]} color */
export const cssColor = ([red, green, blue, alpha]) =>
  `rgb(${red} ${green} ${blue} / ${alpha / 255})`;

export class Pictures {
  /** How long sprites have been playing. */
  seconds = 0;
  /** Set when one that plays is asked for. */
  isPlaying = false;
  #bundle;
  /** @type {Map<string, HTMLCanvasElement>} */
  #kept = new Map();
  /** @type {WeakMap<HTMLCanvasElement, string>} */
  #names = new WeakMap();
  #pixels = 0;

  /** @param {Bundle} bundle */
  constructor(bundle) {
    this.#bundle = bundle;
  }

  /**
   * @param {Look} look
   * @param {number} width In whole device pixels.
   * @returns {HTMLCanvasElement | undefined} Nothing until its image has loaded.
   */
  get({ key, tint, sheet: [columns, rows] = [1, 1], frame = 0, fps = 0 }, width) {
    let cell = frame % (columns * rows);
    if (fps && !reducedMotion()) {
      this.isPlaying = true;
      cell += ((cell + Math.floor(this.seconds * fps)) % columns) - (cell % columns);
    }
    const side = Math.min(Math.max(width, 1), MAX_SIDE);
    const name = `${key} ${tint} ${columns} ${rows} ${cell} ${side}`;
    const known = this.#kept.get(name);
    if (known) return known;
    const image = this.#bundle.images.get(key);
    const color = tint && cssColor(tint);
    let context;
    if (image) context = cut(image, columns, rows, cell, side, color);
    else if (key in SHAPES && this.#bundle.lacks(IMAGE, key))
      drawShape((context = blankCanvas(side, side)), key, color);
    else return;
    return this.#keep(name, context.canvas);
  }

  /**
   * Copies of a picture side by side.
   * @param {HTMLCanvasElement} picture
   * @param {number[]} lefts Where each begins. @param {number} height Both in whole device pixels.
   */
  row(picture, lefts, height) {
    const name = `${this.#names.get(picture)} ${lefts} ${height}`;
    const known = this.#kept.get(name);
    if (known) return known;
    const context = blankCanvas(lefts[lefts.length - 1] + picture.width, height);
    for (const left of lefts) context.drawImage(picture, left, 0, picture.width, height);
    return this.#keep(name, context.canvas);
  }

  /** @param {string} name @param {HTMLCanvasElement} canvas */
  #keep(name, canvas) {
    if (this.#pixels > MAX_PIXELS) [this.#kept, this.#pixels] = [new Map(), 0];
    this.#pixels += Math.max(canvas.width * canvas.height, MAX_SIDE);
    this.#kept.set(name, canvas);
    this.#names.set(canvas, name);
    return canvas;
  }
}

/**
 * One cell of a sheet. A tint multiplies its colours, so white takes the tint and shading stays.
 * @param {HTMLImageElement} image
 * @param {number} columns @param {number} rows @param {number} cell @param {number} width
 * @param {string} [tint]
 */
function cut(image, columns, rows, cell, width, tint) {
  const zoom = (width * columns) / image.width;
  const height = Math.min(Math.ceil((image.height / rows) * zoom) || width, 4 * MAX_SIDE);
  const context = blankCanvas(width, height);
  context.imageSmoothingEnabled = zoom < PIXEL_ART;
  const [x, y] = [-(cell % columns) * width, -Math.floor(cell / columns) * height];
  const draw = () => context.drawImage(image, x, y, width * columns, height * rows);
  draw();
  if (tint) {
    context.globalCompositeOperation = "multiply";
    context.fillStyle = tint;
    context.fillRect(0, 0, width, height);
    context.globalCompositeOperation = "destination-in";
    draw();
  }
  return context;
}
