/**
 * One step of a racer: the twin of engine/race/movement.py, which shared vectors keep equal.
 * @import {Point, Rules} from "../contract.js"
 */

export const UNITS = 4; // to a pixel, on the wire

/**
 * Go direction × speed × dt in whole quarter pixels, and keep the whole player inside the world.
 * @param {Point} from In pixels.
 * @param {Point} heading
 * @param {Rules} rules
 * @param {number} [part] Of the step, for drawing between two.
 * @returns {Point}
 */
export function move([x, y], heading, { speed, stepRate, playerRadius, width, height }, part = 1) {
  const stride = (speed * UNITS) / stepRate;
  x += (Math.floor(heading[0] * stride + 0.5) / UNITS) * part;
  y += (Math.floor(heading[1] * stride + 0.5) / UNITS) * part;
  return [
    Math.min(Math.max(x, playerRadius), width - playerRadius),
    Math.min(Math.max(y, playerRadius), height - playerRadius),
  ];
}
