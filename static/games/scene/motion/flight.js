/**
 * How far one of the player's own shells has been drawn, and whether it has been seen to stop.
 *
 * The server tests it against the targets that this screen shows, so what is seen to hit does.
 *
 * @import {Point} from "../../contract.js"
 * @import {Played} from "../shots.js"
 * @import {NodeSet} from "./solids.js"
 * @typedef {{solids: NodeSet, targets: NodeSet}} Obstacles As they were named when it left.
 */

import { MISS } from "./sweeps.js";

export class Flight {
  isOver = false;
  hasSparked = false;

  /** @param {Obstacles} obstacles @param {Point} at @param {number} radius @param {number[] | null} sparks Their colour. */
  constructor(obstacles, at, radius, sparks) {
    this.at = at;
    this.obstacles = obstacles;
    this.radius = radius;
    this.sparks = sparks;
  }

  /** @param {Point} at */
  restart(at) {
    [this.at, this.isOver, this.hasSparked] = [at, false, false];
  }

  /**
   * @param {Point} to @param {number} newest The step of the newest frame. @param {number} drawn
   * @param {number} id The shell's own, which may be among the obstacles.
   * @returns {Played[]}
   */
  moveTo(to, newest, drawn, id) {
    const [from, { solids, targets }] = [this.at, this.obstacles];
    const share = Math.min(
      solids.sweep(from, to, 0, newest, id),
      targets.sweep(from, to, this.radius, drawn, id),
    );
    this.at = to;
    this.isOver ||= share !== MISS;
    if (share === MISS || !this.sparks) return [];
    this.hasSparked = true;
    const place = from.map((each, axis) => each + (to[axis] - each) * share);
    return [{ place, sparks: this.sparks }];
  }
}
