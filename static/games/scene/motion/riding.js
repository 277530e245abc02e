/**
 * Keeps a predicted body on the moving solid that it stands on. The body is predicted among the
 * solids of the newest frame, but they are drawn as they were a little earlier.
 *
 * @import {Moment, Point} from "../../contract.js"
 * @import {Settings} from "./movement.js"
 * @import {NodeSet} from "./solids.js"
 */

import { extent, FLOOR } from "./movement.js";
import { overlap } from "./sweeps.js";

const FOOTING = 0.25; // units: a correction may hold a standing body this far over its floor
const BOARDING_SECONDS = 0.1; // for the drawing to move over to the floor's time, or back

export class Riding {
  /** @type {{id: number, place: Point} | null} */
  #floor = null;
  /** @type {Point} From the floor's newest place to where it is drawn. */
  #lag = [0, 0];
  #share = 0;

  /** How far the floor has gone since the last `stand`. @param {NodeSet} solids @param {number} step @returns {Point} */
  moved(solids, step) {
    const floor = this.#floor;
    const place = floor && solids.place(floor.id, step);
    return place ? [place[0] - floor.place[0], place[1] - floor.place[1]] : [0, 0];
  }

  /**
   * Where to draw a body that is at a point among the solids of `step`.
   * @param {Point} at @param {Settings} body @param {NodeSet} solids @param {number} step
   * @param {Pick<Moment, "step" | "dt">} moment
   * @returns {Point}
   */
  stand([x, y], body, solids, step, moment) {
    const near = body.gravity ? solids.near(x, y, extent(body) + FOOTING, step) : [];
    const gap = (/** @type {(typeof near)[0]} */ box) => Math.max(box.left - x, x - box.right, 0);
    const [under] = near
      .filter((box) => {
        const [depth, , normalY] = overlap(x, y, body.shape, box);
        return depth > -FOOTING && normalY < FLOOR;
      })
      .sort((one, other) => gap(one) - gap(other));
    const id = under?.id ?? 0;
    const [place, drawn] = [solids.place(id, step), solids.place(id, moment.step)];
    this.#floor = place && { id, place };
    if (place && drawn) this.#lag = [drawn[0] - place[0], drawn[1] - place[1]];
    const change = ((place ? 1 : -1) * moment.dt) / BOARDING_SECONDS;
    this.#share = Math.min(Math.max(this.#share + change, 0), 1);
    return [x + this.#lag[0] * this.#share, y + this.#lag[1] * this.#share];
  }
}
