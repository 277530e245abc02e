/**
 * The player's own body, ahead of the server's by the input that is still on its way.
 *
 * The best guess is the newest frame's body, with later input played on it. What is shown moves as
 * that guess does, so it answers at once, and is drawn towards it more slowly than the body runs.
 * So a correction bends a path and never reverses it.
 *
 * @import {Frame, Moment, Point} from "../../contract.js"
 * @import {Body} from "./movement.js"
 * @import {RoundedBox} from "./sweeps.js"
 *
 * @typedef {{heading: Point, jumping: boolean, jumps: number}} Intent `jumps` counts presses.
 * @typedef {(x: number, y: number, reach: number) => RoundedBox[]} Near
 */

import { extent, move, pushOut, reach } from "./movement.js";

export const HORIZON_MS = 1200; // prediction stops after this much movement without a frame
const SETTLE_SECONDS = 0.12; // time constant of a correction
const MAX_CORRECTION = 0.6; // of the body's pace
const LOST_SECONDS = 1; // an error of more travel time than this is not eased
const KEPT_INPUTS = 128; // more than fit in the horizon

/** @param {Intent} intent */
const isIdle = ({ heading }) => !heading[0] && !heading[1];

/** @param {Body} body */
const isAtRest = ({ vx, vy, gravity, onGround, buffer }) =>
  !vx && !vy && !buffer && (onGround || !gravity);

/** Units a second. A body that cannot run is still corrected. @param {Body} body */
const pace = (body) => Math.max(body.speed, 2 * extent(body)) + Math.hypot(body.vx, body.vy);

export class Prediction {
  #stepMs;
  /** @type {(Intent & {at: number})[]} The first is the newest that the server has applied. */
  #inputs = [{ at: -Infinity, heading: [0, 0], jumping: false, jumps: 0 }];
  /** @type {{at: number, body: Body} | null} */
  #confirmed = null;
  /** @type {Point | null} */
  #shown = null;

  /** @param {number} stepRate */
  constructor(stepRate) {
    this.#stepMs = 1000 / stepRate;
  }

  /** Whether the server has applied all input. */
  get isSettled() {
    return this.#inputs.length === 1;
  }

  reset() {
    this.#confirmed = this.#shown = null;
  }

  /** The server has moved the body with its floor, which is no error. @param {Point} way */
  carry([dx, dy]) {
    if (this.#shown) this.#shown = [this.#shown[0] + dx, this.#shown[1] + dy];
  }

  /** Call it once per drawn frame, with or without a body. @param {Moment} moment @param {Intent} intent */
  note({ now, dt }, intent) {
    const { heading, jumping, jumps } = this.#inputs[this.#inputs.length - 1];
    if (`${[heading, jumping, jumps]}` === `${[intent.heading, intent.jumping, intent.jumps]}`)
      return;
    if (this.#inputs.push({ ...intent, at: now - dt * 1000 }) > KEPT_INPUTS) this.#inputs.shift();
  }

  /** @param {Pick<Frame, "asOf" | "heard" | "step" | "previous">} frame @param {Body} body */
  confirm({ asOf, heard, step, previous }, body) {
    const before = this.#confirmed?.body ?? body;
    const most = (Math.max(pace(before), pace(body)) * (step - previous) * this.#stepMs) / 1000;
    if (Math.hypot(body.x - before.x, body.y - before.y) > most + extent(body)) this.#shown = null;
    this.#confirmed = { at: asOf, body };
    while (this.#inputs[1]?.at <= heard) this.#inputs.shift();
  }

  /** @param {Moment} moment @param {Near} near @returns {Point | null} Where to draw the body. */
  advance({ now, dt }, near) {
    if (!this.#confirmed) return null;
    const { at } = this.#confirmed;
    // On a fast network the server has already run the step that is being drawn.
    const since = Math.max(now - dt * 1000, at);
    const [before, body] = this.#replay(since, since + dt * 1000, near);
    const moved = [body.x - before.x, body.y - before.y];
    const early = dt && (since / 1000 + dt - now / 1000) / dt;
    const best = [body.x - moved[0] * early, body.y - moved[1] * early];
    const [x, y] = this.#shown ?? [before.x, before.y];
    const error = [best[0] - x - moved[0], best[1] - y - moved[1]];
    const size = Math.hypot(...error);
    const isLost = size > LOST_SECONDS * pace(body);
    const most = size && (MAX_CORRECTION * pace(body) * dt) / size;
    const share = isLost ? 1 : Math.min(1 - Math.exp(-dt / SETTLE_SECONDS), most);
    let [dx, dy] = [moved[0] + error[0] * share, moved[1] + error[1] * share];
    const [wayX, wayY] = this.#inputs[this.#inputs.length - 1].heading;
    const isPushed = body.vx || (body.vy && !body.gravity);
    const against = (dx * wayX + dy * wayY) / (wayX * wayX + wayY * wayY);
    if (against < 0 && !isLost && !isPushed) [dx, dy] = [dx - wayX * against, dy - wayY * against];
    this.#shown = [x + dx, y + dy];
    // A correction may lead through a solid, and must not be stopped by it. Only the drawing is.
    const drawn = { ...body, x: x + dx, y: y + dy };
    pushOut(drawn, near(drawn.x, drawn.y, reach(drawn, 0)));
    return [drawn.x, drawn.y];
  }

  /** The body at two times. @param {number} first @param {number} second @param {Near} near */
  #replay(first, second, near) {
    const { at, body: confirmed } = /** @type {{at: number, body: Body}} */ (this.#confirmed);
    const [body, inputs] = [{ ...confirmed }, this.#inputs];
    let [time, index, left, pressed] = [at, 0, HORIZON_MS, false];
    return [first, second].map((until) => {
      while (time < until && left > 0) {
        for (; inputs[index + 1]?.at <= time; index++)
          pressed ||= inputs[index + 1].jumps !== inputs[index].jumps;
        const input = inputs[index];
        const end = Math.min(inputs[index + 1]?.at ?? Infinity, until);
        // No frames come while nothing moves, so standing still is no part of the horizon.
        if (!pressed && isIdle(input) && isAtRest(body)) {
          time = end;
          continue;
        }
        const next = Math.min(time + this.#stepMs, end);
        const seconds = (next - time) / 1000;
        const solids = near(body.x, body.y, reach(body, seconds));
        move(body, ...input.heading, input.jumping, pressed, solids, seconds);
        [left, time, pressed] = [left - (next - time), next, false];
      }
      return { ...body };
    });
  }
}
