/**
 * Chooses a canvas's density, in its own pixels to a CSS pixel: the display's, or a lower one while
 * the browser fills pixels too slowly, as it does without a GPU.
 *
 * It goes by the time that frames take and not by their rate, which a battery saver also lowers.
 * Time is taken to grow with the number of pixels. It grows less, so a rise is not soon undone.
 *
 * @typedef {{began: number, drawn: number, ended: number}} Timing When a frame's script began and
 *   finished, and when the browser had made pixels of it.
 */

const DENSITIES = [3, 2, 1.5, 1.25, 1, 0.75, 0.5]; // more than the first looks no sharper
const SLOW_MS = 11; // of a frame's 16.7, which must also hold messages, input and the HUD
const EASY_MS = 9;
const JUDGED_FRAMES = 9; // by their median, so that one stall changes nothing
const RISE_AFTER_MS = 3000;
const REST_MS = 40; // a frame after a gap this long is not part of an animation
const STILL_MS = 3000; // a picture that has stood for this long is drawn in full

/** @param {number[]} values */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

export class Resolution {
  #limit = DENSITIES[0];
  /** @type {{script: number, raster: number}[]} */
  #frames = [];
  #endedAt = -Infinity;
  #strainedAt = 0;

  /** @param {number} full The display's. @param {number} now */
  density(full, now) {
    return Math.min(full, now - this.#endedAt > STILL_MS ? DENSITIES[0] : this.#limit);
  }

  /**
   * @param {Timing} timing
   * @param {number} full The display's density.
   * @param {number} least The lowest at which text is legible.
   */
  note({ began, drawn, ended }, full, least) {
    const hasRested = began - this.#endedAt > REST_MS;
    this.#endedAt = ended;
    const frame = { script: drawn - began, raster: hasRested ? 0 : ended - drawn };
    if (this.#frames.push(frame) < JUDGED_FRAMES) return;
    const frames = this.#frames.splice(0);
    const script = median(frames.map((each) => each.script));
    const raster = median(frames.map((each) => each.raster));
    const current = this.density(full, ended);
    const fits = (/** @type {number} */ density, /** @type {number} */ budget) =>
      // Where the script is what is slow, fewer pixels would only look worse.
      raster * (density / current) ** 2 <= Math.max(budget - script, budget / 3);

    const higher = DENSITIES.filter((each) => each > current).at(-1) ?? current;
    if (!fits(Math.min(higher, full), EASY_MS)) this.#strainedAt = ended;
    if (!fits(current, SLOW_MS)) {
      const lower = DENSITIES.filter((each) => least <= each && each < current);
      this.#limit = lower.find((each) => fits(each, SLOW_MS)) ?? lower.at(-1) ?? this.#limit;
    } else if (current < full && ended - this.#strainedAt > RISE_AFTER_MS) {
      this.#limit = higher;
    }
  }
}
