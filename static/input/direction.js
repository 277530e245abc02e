/**
 * A direction, and its two bytes on the wire: the twin of engine/steering.py.
 * @import {Point} from "../games/contract.js"
 */

const FULL = 127;

/**
 * Cut to length 1 if longer, and kept if shorter. NaN or infinity stands still.
 * @param {number} x
 * @param {number} y
 * @returns {Point}
 */
export function direction(x, y) {
  if (!Number.isFinite(x) || !Number.isFinite(y)) return [0, 0];
  const largest = Math.max(Math.abs(x), Math.abs(y));
  if (largest > 1) [x, y] = [x / largest, y / largest];
  const length = Math.sqrt(x * x + y * y);
  return length > 1 ? [x / length, y / length] : [x, y];
}

/** @param {Point} heading @returns {Point} Two signed bytes. */
export function encodeDirection(heading) {
  const [x, y] = direction(...heading);
  return [Math.floor(x * FULL + 0.5), Math.floor(y * FULL + 0.5)];
}

/** @param {Point} bytes */
export const decodeDirection = ([x, y]) => direction(x / FULL, y / FULL);
