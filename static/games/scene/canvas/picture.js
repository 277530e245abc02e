/**
 * Turns a drawing's bytes into pixels, a little at a time, so that no drawing can freeze the page.
 *
 * @import {Mark} from "./ink.js"
 */

import { CLEAR, FILL, lengthOf, read, UNDO, WIDTHS } from "./ink.js";
import { Raster } from "./raster.js";

export class Picture {
  raster = new Raster();
  /** @type {Mark[]} */
  marks = [];
  /** @type {number[]} */
  #bytes = [];
  #read = 0;
  /** The next mark to paint, and the next of its points. */
  #next = { mark: 0, point: 0 };

  /**
   * @param {number[]} bytes It may grow between calls. Another array starts the picture again.
   * @param {number} end How many of them to show.
   * @param {() => boolean} hasTime
   * @returns {boolean} Whether the raster shows them all.
   */
  paint(bytes, end, hasTime) {
    const { marks } = this;
    let isStale = bytes !== this.#bytes;
    if (isStale) [this.#bytes, this.#read, marks.length] = [bytes, 0, 0];
    for (; this.#read < end; this.#read += lengthOf(bytes[this.#read])) {
      read(marks, bytes, this.#read);
      isStale ||= bytes[this.#read] === UNDO;
    }
    if (isStale) {
      this.raster.clear();
      this.#next = { mark: marks.map(({ op }) => op).lastIndexOf(CLEAR) + 1, point: 0 };
    }
    const next = this.#next;
    for (let mark; (mark = marks[next.mark]);) {
      if (next.point < mark.points.length) {
        if (!hasTime()) return false;
        this.#paintPoint(mark, next.point++);
      } else if (next.mark + 1 < marks.length) [next.mark, next.point] = [next.mark + 1, 0];
      else break; // the last stroke may go on
    }
    return true;
  }

  /** @param {Mark} mark @param {number} index */
  #paintPoint({ op, color, size, points }, index) {
    if (op === CLEAR) this.raster.clear();
    else if (op === FILL) this.raster.fill(points[0], color);
    else this.raster.stroke(points, index, WIDTHS[size], color);
  }
}
