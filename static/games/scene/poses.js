/**
 * Each node's pose, between frames too: the twin of engine/scene/pose.py.
 *
 * A node and all under it are moved by `x` and `y`, and then turned and scaled about its pivot. That
 * is the middle of a shape's, text's or asset's box, and 0, 0 for every other node.
 *
 * @typedef {{x: number, y: number, angle: number, scale: number, opacity: number}} Pose
 * @typedef {{start: number, end: number, from: number, to: number, ease: number}} Glide In steps.
 */

export const REST = [0, 0, 0, 1, 1];
const [X, Y, ANGLE] = [0, 1, 2];
const OVERSHOOT = 1.70158;
export const JUMP = 25; // units from one frame to the next: a longer move is not drawn on its way
const KEPT_SAMPLES = 128; // two seconds at 60 Hz, which is more than the drawing ever trails by

/** @type {((share: number) => number)[]} */
export const EASES = [
  (share) => share,
  (share) => share * share,
  (share) => 1 - (1 - share) ** 2,
  (share) => share * share * (3 - 2 * share),
  (share) => 1 + (1 - share) ** 2 * (OVERSHOOT - (OVERSHOOT + 1) * (1 - share)),
];

/** The turn that ends at the same angle, and is at most 180° either way. @param {number} degrees */
export const shorterTurn = (degrees) => degrees - 360 * Math.round(degrees / 360);

/** @typedef {{step: number, values: number[], glides: (Glide | null)[]}} Sample */

/** One node's recent poses. */
export class PoseTrack {
  /** @type {Sample[]} */
  #samples = [];

  /**
   * @param {{step: number, previous: number}} frame
   * @param {number[]} values @param {(Glide | null)[]} glides @param {boolean} smooth
   */
  push({ step, previous }, values, glides, smooth) {
    const samples = this.#samples;
    const last = samples.at(-1);
    const sample = { step, values, glides };
    if (last) {
      /** @param {number} channel */
      const moved = (channel) => valueAt(sample, channel, step) - valueAt(last, channel, step);
      const from = smooth && Math.hypot(moved(X), moved(Y)) < JUMP ? previous : step;
      if (last.step < from) samples.push({ ...last, step: from });
    }
    samples.push(sample);
    if (samples.length > KEPT_SAMPLES) samples.splice(0, KEPT_SAMPLES / 4);
  }

  /** The step until which it changes with no further frame. */
  get movingUntil() {
    const { step, glides } = this.#samples[this.#samples.length - 1];
    return Math.max(step, ...glides.map((glide) => glide?.end ?? 0));
  }

  /** @param {number} step @returns {Pose} It holds at either end. */
  at(step) {
    const samples = this.#samples;
    let index = samples.length - 1;
    while (index && samples[index].step > step) index--;
    const [from, to] = [samples[index], samples[index + 1]];
    const [x, y, angle, scale, opacity] = REST.map((_, channel) => {
      if (!to || step <= from.step) return valueAt(from, channel, Math.max(step, from.step));
      const [value, glide] = [valueAt(from, channel, step), to.glides[channel]];
      if (glide && glide.start <= from.step) return value;
      const first = valueAt(from, channel, from.step);
      let way = valueAt(to, channel, to.step) - first;
      if (channel === ANGLE) way = shorterTurn(way);
      return first + (way * (step - from.step)) / (to.step - from.step);
    });
    return { x, y, angle, scale, opacity };
  }
}

/** @param {Sample} sample @param {number} channel @param {number} step */
function valueAt({ values, glides }, channel, step) {
  const glide = glides[channel];
  if (!glide) return values[channel];
  const { start, end, from, to, ease } = glide;
  return from + (to - from) * EASES[ease](Math.min(Math.max((step - start) / (end - start), 0), 1));
}
