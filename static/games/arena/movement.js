/**
 * One step of a player's cell: the twin of engine/arena/kernels/movement.py.
 * @import {Point, Rules} from "../contract.js"
 */

const GATHERING = 600; // pixels ahead of a player's centre lies the point that their cells head for

/** @param {number} mass @param {Rules} rules */
export const radiusOf = (mass, rules) => rules.radiusPerRootMass * Math.sqrt(mass);

/**
 * Pixels a step.
 * @param {number} mass Of the cell.
 * @param {{mass: number, loot: number}} player
 * @param {Rules} rules
 */
export function strideOf(mass, player, { speed, stepRate, startMass, slowdown }) {
  const burden = mass * ((player.mass - player.loot) / player.mass);
  return (speed / stepRate) * (startMass / Math.max(burden, startMass)) ** slowdown;
}

/** @param {Point} from @param {Point} centre @param {Point} heading @param {number} stride @returns {Point} */
export function advance([x, y], centre, heading, stride) {
  const [dx, dy] = [
    heading[0] + (centre[0] - x) / GATHERING,
    heading[1] + (centre[1] - y) / GATHERING,
  ];
  const scale = stride / Math.max(Math.sqrt(dx * dx + dy * dy), 1);
  return [x + dx * scale, y + dy * scale];
}

/** @param {number} at @param {number} radius @param {Rules} rules */
export const confine = (at, radius, { worldSize }) =>
  Math.min(Math.max(at, radius / 2), worldSize - radius / 2);
