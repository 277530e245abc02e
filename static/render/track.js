/** Where something was at recent steps, so that it can be drawn between two snapshots. */

const KEPT_SAMPLES = 128; // two seconds at 60 Hz, which is more than the drawing ever trails by

export class Track {
  /** @type {{step: number, values: number[]}[]} */
  #samples = [];

  /**
   * @param {{step: number, previous: number}} frame
   * @param {number[]} values Such as x, y and radius. Frames that change nothing may be left out.
   */
  push({ step, previous }, values) {
    const samples = this.#samples;
    const last = samples.at(-1);
    if (last && last.step < previous) samples.push({ step: previous, values: last.values });
    samples.push({ step, values });
    if (samples.length > KEPT_SAMPLES) samples.splice(0, KEPT_SAMPLES / 4);
  }

  /**
   * Holds at either end, so nothing flies off in a stall. Earlier steps are forgotten.
   * @param {number} step
   * @returns {number[]}
   */
  at(step) {
    const samples = this.#samples;
    while (samples.length > 1 && samples[1].step <= step) samples.shift();
    const [from, to] = samples;
    if (!to || step <= from.step) return from.values;
    const part = (step - from.step) / (to.step - from.step);
    return from.values.map((value, index) => value + (to.values[index] - value) * part);
  }
}
