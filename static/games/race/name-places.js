/**
 * Finds each racer's name a place in one frame, clear of the racers and of the names before it.
 *
 * @typedef {{x: number, y: number, width: number, height: number}} Box By its middle, in CSS pixels.
 */

const CLEARANCE = 7; // between a racer and their name, which leaves room for the ring round them
const GAP = 8; // so that two names side by side do not read as one
const SIDES = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
];

/** @param {Box} a @param {Box} b */
const overlap = (a, b) =>
  2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;

export class NamePlaces {
  /** @type {Box[]} */
  #taken;
  #reach;

  /** @param {{x: number, y: number}[]} racers @param {number} radius */
  constructor(racers, radius) {
    this.#taken = racers.map(({ x, y }) => ({ x, y, width: 2 * radius, height: 2 * radius }));
    this.#reach = radius + CLEARANCE;
  }

  /**
   * Below the racer if that is free, or else on another side, or else nowhere.
   * @param {number} x @param {number} y The racer's. @param {number} width @param {number} height
   * @param {boolean} insists Takes the place below, whatever is there.
   * @returns {Box | undefined}
   */
  take(x, y, width, height, insists) {
    for (const [across, down] of SIDES) {
      const box = {
        x: x + across * (this.#reach + width / 2),
        y: y + down * (this.#reach + height / 2),
        width: width + GAP,
        height,
      };
      if (!insists && this.#taken.some((other) => overlap(box, other))) continue;
      this.#taken.push(box);
      return box;
    }
  }
}
