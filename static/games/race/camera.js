/**
 * Which part of the course is on screen: all of it where that is readable, and otherwise the part
 * round one racer. It can scroll every edge of the course clear of the bars and the standings.
 *
 * @import {Point, Rules} from "../contract.js"
 */

const READABLE_SCALE = 0.52; // at which a racer is 19 CSS pixels roomX
const OVERVIEW_SCALE = 0.2; // the smallest, for a spectator who follows nobody
const FOLLOWING_SCALE = 0.62;
const CLOSE_UP = 1.5; // times the overview, for a spectator who follows someone
const WIDE = 760; // CSS pixels, from which the standings have a column of their own
const [TOP, EDGE, STANDINGS] = [62, 14, 214]; // CSS pixels
const PAST_THE_EDGE = 110; // CSS pixels of overscroll, so that no thumb or list hides a corner
const SETTLE_SECONDS = 0.12;

export class Camera {
  scale = 1;
  /** Where the course's top left corner is on screen. */
  x = 0;
  y = 0;
  #placed = false;
  #rules;

  /** @param {Rules} rules */
  constructor(rules) {
    this.#rules = rules;
  }

  /**
   * @param {{width: number, height: number, textScale: number}} size
   * @param {Point} focus
   * @param {"playing" | "following" | "watching"} role
   * @param {number} dt Seconds; Infinity to cut instead of gliding.
   */
  aim(size, focus, role, dt) {
    const { width, height } = this.#rules;
    const roomX = size.width - EDGE - (size.width < WIDE ? EDGE : STANDINGS * size.textScale);
    const roomY = size.height - TOP - EDGE;
    const whole = Math.min(roomX / width, roomY / height);
    const least = role === "watching" ? OVERVIEW_SCALE : READABLE_SCALE;
    const near = Math.max(FOLLOWING_SCALE, whole * CLOSE_UP);
    const filling = Math.max(FOLLOWING_SCALE, Math.min(Math.max(roomX / width, roomY / height), 1));
    const scale = role === "following" ? near : whole >= least ? whole : filling;
    /** @type {(start: number, room: number, length: number, at: number) => number} */
    const place = (start, room, length, at) => {
      const spare = room - length * scale;
      const past = scale === whole ? 0 : Math.min(PAST_THE_EDGE, room / 3);
      if (spare >= 2 * past) return start + spare / 2;
      return start + Math.min(Math.max(room / 2 - at * scale, spare - past), past);
    };
    const part = this.#placed ? 1 - Math.exp(-dt / SETTLE_SECONDS) : 1;
    this.#placed = true;
    this.scale += (scale - this.scale) * part;
    this.x += (place(EDGE, roomX, width, focus[0]) - this.x) * part;
    this.y += (place(TOP, roomY, height, focus[1]) - this.y) * part;
  }

  /** @param {Point} point @returns {Point} */
  toScreen([x, y]) {
    return [this.x + x * this.scale, this.y + y * this.scale];
  }
}
