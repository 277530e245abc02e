/** A canvas that fills its parent at the display's pixel density, and the palette for drawing. */

import { element } from "../ui/dom.js";

const MAX_DENSITY = 3; // device pixels per CSS pixel: beyond this, more pixels cost time and look no sharper
const USUAL_REM = 16; // CSS pixels

export const FONT = getComputedStyle(document.documentElement).getPropertyValue("--font");
const reducedMotionQuery = matchMedia("(prefers-reduced-motion: reduce)");

/** When true, leave out whatever moves only for show: particles, pulses and shakes. */
export const reducedMotion = () => reducedMotionQuery.matches;

/** @param {string} name A colour in css/site.css, without its dashes. Look it up once. */
export const colour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

const STARTS_RIGHT_TO_LEFT = /^\P{L}*(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;

/** A canvas has no `dir="auto"`: this goes by the first letter, as that does. @param {string} text */
export const directionOf = (text) => (STARTS_RIGHT_TO_LEFT.test(text) ? "rtl" : "ltr");

export class Surface {
  /** In CSS pixels. */
  width = 0;
  height = 0;
  density = 1;
  /** How much larger than usual the page's text is, as it is on a big screen. */
  textScale = 1;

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
    signal.addEventListener("abort", () => observer.disconnect());
    measure();
  }

  /**
   * Start a frame: fill it, and return a context that draws in CSS pixels.
   * @param {string} background
   */
  begin(background) {
    const { canvas, context } = this;
    // Resizing clears a canvas, so it happens here, where it cannot flicker.
    this.density = Math.min(devicePixelRatio, MAX_DENSITY);
    const width = Math.round(this.width * this.density);
    const height = Math.round(this.height * this.density);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.setTransform(this.density, 0, 0, this.density, 0, 0);
    context.fillStyle = background;
    context.fillRect(0, 0, this.width + 1, this.height + 1);
    return context;
  }
}
