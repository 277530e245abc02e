/** A canvas that fills its parent, as sharp as there is time for, and the palette for drawing. */

import { element } from "../ui/dom.js";
import { Resolution } from "./resolution.js";

const USUAL_REM = 16; // CSS pixels

export const FONT = getComputedStyle(document.documentElement).getPropertyValue("--font");
const reducedMotionQuery = matchMedia("(prefers-reduced-motion: reduce)");
let reducesMotion = reducedMotionQuery.matches; // the query is slow to ask for each thing drawn
reducedMotionQuery.onchange = () => (reducesMotion = reducedMotionQuery.matches);

/** When true, leave out whatever moves only for show: particles, pulses and shakes. */
export const reducedMotion = () => reducesMotion;

/** @param {string} name A colour in css/site.css, without its dashes. Look it up once. */
export const colour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

const STARTS_RIGHT_TO_LEFT = /^\P{L}*(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;

/** A canvas has no `dir="auto"`: this goes by the first letter, as that does. @param {string} text */
export const directionOf = (text) => (STARTS_RIGHT_TO_LEFT.test(text) ? "rtl" : "ltr");

/** @param {number} width @param {number} height */
export const blankCanvas = (width, height) =>
  /** @type {CanvasRenderingContext2D} */ (element("canvas", { width, height }).getContext("2d"));

export class Surface {
  /** In CSS pixels. */
  width = 0;
  height = 0;
  /** The canvas's pixels to a CSS pixel, in the latest frame. */
  density = 1;
  /** How much larger than usual the page's text is, as it is on a big screen. */
  textScale = 1;
  #resolution = new Resolution();
  /** A message that is sent while a frame is drawn arrives once the browser has finished it. */
  #finished = new MessageChannel();

  /**
   * @param {{root: HTMLElement, signal: AbortSignal}} shell
   * @param {string} label What a screen reader calls the canvas.
   */
  constructor({ root, signal }, label) {
    this.canvas = element("canvas", { className: "surface", role: "img", ariaLabel: label });
    this.context = /** @type {CanvasRenderingContext2D} */ (
      this.canvas.getContext("2d", { alpha: false })
    );
    root.prepend(this.canvas);
    const measure = () => {
      ({ clientWidth: this.width, clientHeight: this.height } = root);
      this.textScale = parseFloat(getComputedStyle(document.documentElement).fontSize) / USUAL_REM;
    };
    const observer = new ResizeObserver(measure);
    observer.observe(root);
    this.#finished.port1.onmessage = ({ data }) =>
      this.#resolution.note(
        { ...data, ended: performance.now() },
        devicePixelRatio,
        1 / this.textScale,
      );
    signal.addEventListener("abort", () => {
      observer.disconnect();
      this.#finished.port1.close();
    });
    measure();
  }

  /** The density that a frame begun now would have. */
  get nextDensity() {
    return this.#resolution.density(devicePixelRatio, performance.now());
  }

  /**
   * Start a frame: fill it, and return a context that draws in CSS pixels.
   * @param {string} background
   */
  begin(background) {
    const { canvas, context } = this;
    const began = performance.now();
    queueMicrotask(() => this.#finished.port2.postMessage({ began, drawn: performance.now() }));
    // Resizing clears a canvas, so it happens here, where it cannot flicker.
    this.density = this.nextDensity;
    const width = Math.round(this.width * this.density);
    const height = Math.round(this.height * this.density);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.setTransform(this.density, 0, 0, this.density, 0, 0);
    context.fillStyle = background;
    context.fillRect(0, 0, this.width + 1, this.height + 1);
    return context;
  }

  /**
   * Copy a picture pixel for pixel, which is several times faster than scaling it and does not blur.
   * @param {HTMLCanvasElement} picture @param {number} x @param {number} y Where its middle goes.
   */
  blit(picture, x, y) {
    const { density } = this;
    const { width, height } = picture;
    const left = Math.round(x * density - width / 2) / density;
    const top = Math.round(y * density - height / 2) / density;
    this.context.drawImage(picture, left, top, width / density, height / density);
  }
}
