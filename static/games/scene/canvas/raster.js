/**
 * A drawing's pixels. The browser's own strokes differ from one engine and screen to the next, so a
 * fill could leak on one and hold on another. These use only arithmetic that IEEE 754 fixes.
 *
 * A pixel is its main colour (4 bits), a second colour (4 bits), and the second's share of 256,
 * which smooths an edge. A fill spreads by the main colour, and recolours the second at its border,
 * so it leaves no pale line beside a stroke.
 *
 * @import {Point} from "../../contract.js"
 */

import { COLORS, HEIGHT, WIDTH } from "./ink.js";

const RGB = COLORS.map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
const RGBA = rgbaByPixel();
const CORNER = 0.5; // the cosine of the sharpest turn that is drawn as a curve
const PIECE = 32; // pixels: a longer diagonal would visit mostly pixels that it misses

export class Raster {
  pixels = new Uint16Array(WIDTH * HEIGHT);
  /** The left, top, right and bottom of what changed since `take`. */
  #changed = [0, 0, WIDTH, HEIGHT];

  clear() {
    this.pixels.fill(0);
    this.#touch(0, 0, WIDTH, HEIGHT);
  }

  /**
   * The part of a stroke that ends at one of its points. It bends to follow the part before it, but
   * depends on no later point, so that ink reaches the pointer at once and is never drawn again.
   * @param {Point[]} points @param {number} index @param {number} width @param {number} color
   */
  stroke(points, index, width, color) {
    const [[ax, ay], [bx, by], [cx, cy]] = [2, 1, 0].map((n) => points[Math.max(index - n, 0)]);
    const [before, length] = [distance(bx - ax, by - ay), distance(cx - bx, cy - by)];
    let [bendX, bendY] = [0, 0];
    if ((bx - ax) * (cx - bx) + (by - ay) * (cy - by) > CORNER * before * length) {
      const reach = Math.min(before, length) / 2;
      bendX = ((bx - ax) / before - (cx - bx) / length) * reach;
      bendY = ((by - ay) / before - (cy - by) / length) * reach;
    }
    const pieces = Math.ceil(Math.max(Math.sqrt(distance(bendX, bendY)), length / PIECE, 1));
    let [x, y] = [bx, by];
    for (let piece = 1; piece <= pieces; piece++) {
      const t = piece / pieces;
      const [toX, toY] = [
        bx + t * (cx - bx + (1 - t) * bendX),
        by + t * (cy - by + (1 - t) * bendY),
      ];
      this.#line(x, y, toX, toY, width / 2, color);
      [x, y] = [toX, toY];
    }
  }

  /** @param {Point} point @param {number} color */
  fill([startX, startY], color) {
    const { pixels } = this;
    const old = pixels[startY * WIDTH + startX] >> 12;
    if (startX >= WIDTH || startY >= HEIGHT || old === color) return;
    const seeds = [startY * WIDTH + startX];
    for (let seed; (seed = seeds.pop()) !== undefined;) {
      if (pixels[seed] >> 12 !== old) continue;
      const y = Math.floor(seed / WIDTH);
      const row = y * WIDTH;
      let [from, to] = [seed - row, seed - row];
      while (from > 0 && pixels[row + from - 1] >> 12 === old) from--;
      for (; to < WIDTH && pixels[row + to] >> 12 === old;) to++;
      for (let at = row + from; at < row + to; at++)
        pixels[at] = (pixels[at] & 0xfff) | (color << 12);
      const [left, right] = [Math.max(from - 1, 0), Math.min(to + 1, WIDTH)];
      const [top, bottom] = [Math.max(y - 1, 0), Math.min(y + 2, HEIGHT)];
      for (let near = top * WIDTH; near < bottom * WIDTH; near += WIDTH) {
        let isSeeded = false;
        for (let x = left; x < right; x++) {
          const pixel = pixels[near + x];
          const isOpen = pixel >> 12 === old && x >= from && x < to;
          if (isOpen && !isSeeded) seeds.push(near + x);
          isSeeded = isOpen;
          if (pixel & 0xff && ((pixel >> 8) & 15) === old)
            pixels[near + x] = (pixel & 0xf0ff) | (color << 8);
        }
      }
      this.#touch(left, top, right, bottom);
    }
  }

  /** What changed since the last call, as RGBA rows, or null. */
  take() {
    const [x, y, right, bottom] = this.#changed;
    if (x >= right) return null;
    this.#changed = [WIDTH, HEIGHT, 0, 0];
    const { pixels } = this;
    const colors = new Uint32Array((right - x) * (bottom - y));
    for (let [row, out] = [y * WIDTH, 0]; row < bottom * WIDTH; row += WIDTH)
      for (let at = row + x; at < row + right; at++) colors[out++] = RGBA[pixels[at]];
    return { x, y, width: right - x, data: new Uint8ClampedArray(colors.buffer) };
  }

  /**
   * With round ends.
   * @param {number} ax @param {number} ay @param {number} bx @param {number} by
   * @param {number} radius @param {number} color
   */
  #line(ax, ay, bx, by, radius, color) {
    const { pixels } = this;
    const reach = radius + 0.5;
    const left = Math.max(Math.ceil(Math.min(ax, bx) - reach), 0);
    const top = Math.max(Math.ceil(Math.min(ay, by) - reach), 0);
    const right = Math.min(Math.ceil(Math.max(ax, bx) + reach), WIDTH);
    const bottom = Math.min(Math.ceil(Math.max(ay, by) + reach), HEIGHT);
    if (left >= right || top >= bottom) return;
    const [dx, dy, solid] = [bx - ax, by - ay, color << 12];
    const squared = dx * dx + dy * dy || 1;
    for (let y = top; y < bottom; y++) {
      for (let x = left, at = y * WIDTH + left; x < right; x++, at++) {
        if (pixels[at] === solid) continue;
        const t = Math.min(Math.max(((x - ax) * dx + (y - ay) * dy) / squared, 0), 1);
        const cover = Math.floor((reach - distance(x - ax - t * dx, y - ay - t * dy)) * 256);
        if (cover > 0) pixels[at] = cover > 255 ? solid : partlyCovered(pixels[at], color, cover);
      }
    }
    this.#touch(left, top, right, bottom);
  }

  /** @param {number} left @param {number} top @param {number} right @param {number} bottom */
  #touch(left, top, right, bottom) {
    const [a, b, c, d] = this.#changed;
    this.#changed = [Math.min(a, left), Math.min(b, top), Math.max(c, right), Math.max(d, bottom)];
  }
}

/** `Math.hypot` is not the same in every browser. @param {number} x @param {number} y */
const distance = (x, y) => Math.sqrt(x * x + y * y);

/**
 * A colour keeps the largest share that it has had, so the joints of a stroke are no darker.
 * @param {number} pixel @param {number} color @param {number} cover Of 256.
 */
function partlyCovered(pixel, color, cover) {
  const main = pixel >> 12;
  const share = pixel & 0xff;
  if (main === color) return (pixel & 0xff00) | Math.min(share, 256 - cover);
  if (cover >= 128) return (color << 12) | (main << 8) | (256 - cover);
  return cover > share ? (main << 12) | (color << 8) | cover : pixel;
}

function rgbaByPixel() {
  const bytes = new Uint8Array(4 << 16).fill(255);
  for (let pixel = 0; pixel < 1 << 16; pixel++) {
    const [main, second, share] = [RGB[pixel >> 12], RGB[(pixel >> 8) & 15], pixel & 0xff];
    for (let channel = 0; channel < 3; channel++)
      bytes[4 * pixel + channel] = (main[channel] * (256 - share) + second[channel] * share) >> 8;
  }
  return new Uint32Array(bytes.buffer);
}
