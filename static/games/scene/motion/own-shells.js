/**
 * Draws the player's own shells at the time that their body is drawn at, and not with everyone else.
 *
 * The server tests them against the targets that this screen shows then, so what is seen to hit does.
 * News of a shell takes a round trip: it starts at the body as drawn, and catches up. One that
 * own-gun.js has predicted is hidden instead.
 *
 * @import {Frame, Moment, Point} from "../../contract.js"
 * @import {Pose, PoseTrack} from "../poses.js"
 * @import {Entry, SceneView} from "../view.js"
 * @import {NodeSet} from "./solids.js"
 *
 * @typedef {object} Shell
 * @property {PoseTrack} track
 * @property {number} step At which it was launched.
 * @property {number} asOf When that was, in the body's time.
 * @property {number} [heardAt]
 * @property {number} lastStep Infinity until the server has removed it.
 * @property {Point} offset From the body on the server to the body as drawn, at the start.
 * @property {number} radius
 * @property {Point | null} at
 * @property {boolean} isOver
 */

import { wasJustFired } from "../shots.js";
import { orderOf, outline } from "./solids.js";
import { MISS } from "./sweeps.js";

const CATCH_UP_MS = 250;
const ROUNDING = 0.05; // units: more than the wire's rounding of two places

/**
 * The ids of the shells that have just left a body from its gun, which others may share.
 * @param {Pose} body @param {string[]} guns In hexadecimal.
 * @param {SceneView} view @param {{entry: Entry, old?: Entry}[]} changes
 */
export function firedFrom(body, guns, view, changes) {
  const isOwn = (/** @type {Entry} */ entry) => {
    const start = view.poses.get(entry.id)?.at(view.step);
    const isHere = start && Math.hypot(start.x - body.x, start.y - body.y) < ROUNDING;
    return isHere && guns.some((gun) => entry.order.startsWith(orderOf(gun)));
  };
  return changes
    .filter(({ entry, old }) => !old && wasJustFired(entry, view) && isOwn(entry))
    .map(({ entry }) => entry.id);
}

export class OwnShells {
  /** @type {Map<number, Shell>} */
  #shells = new Map();
  #view;
  #stepMs;

  /** @param {SceneView} view @param {number} stepRate */
  constructor(view, stepRate) {
    this.#view = view;
    this.#stepMs = 1000 / stepRate;
  }

  /** @param {number} id */
  has(id) {
    return this.#shells.has(id);
  }

  /**
   * @param {Frame} frame @param {number[]} launched @param {Point} offset
   * @param {number[]} predicted Those of the launched that are not to be drawn.
   */
  follow({ step, asOf, keyframe }, launched, offset, predicted) {
    const view = this.#view;
    if (keyframe) return this.#shells.clear();
    for (const [id, shell] of this.#shells) {
      if (!view.entries.has(id)) shell.lastStep = Math.min(shell.lastStep, step);
      const isFiredAgain = step > shell.lastStep && view.entries.has(id);
      if (isFiredAgain || (step - shell.lastStep) * this.#stepMs > 1000) this.#shells.delete(id);
    }
    for (const id of launched) {
      const [entry, track] = [view.entries.get(id), view.poses.get(id)];
      if (!entry || !track) continue;
      const [across, down, round] = outline(entry, view) ?? [0, 0, 0];
      const radius = Math.min(across, down) + round;
      const start = { lastStep: Infinity, at: null, isOver: predicted.includes(id) };
      this.#shells.set(id, { track, step, asOf, offset, radius, ...start });
    }
  }

  /**
   * @param {Moment} moment @param {NodeSet} solids @param {NodeSet} targets
   * @returns {boolean} Whether any has moved.
   */
  advance({ now, step: drawn }, solids, targets) {
    const flying = [...this.#shells].filter(([, { isOver }]) => !isOver);
    for (const [id, shell] of flying) {
      shell.heardAt ??= now;
      const behind = Math.max(1 - (now - shell.heardAt) / CATCH_UP_MS, 0);
      const flown = now - shell.asOf - behind * (shell.heardAt - shell.asOf);
      const step = shell.step + Math.max(flown, 0) / this.#stepMs;
      const { x, y } = shell.track.at(step);
      const from = shell.at;
      const to = (shell.at = [x + shell.offset[0] * behind, y + shell.offset[1] * behind]);
      shell.isOver = step > shell.lastStep;
      if (!from) continue;
      shell.isOver ||= solids.sweep(from, to, 0, this.#view.step, id) !== MISS;
      shell.isOver ||= targets.sweep(from, to, shell.radius, drawn, id) !== MISS;
    }
    return flying.length > 0;
  }

  /** @param {number} id @param {Pose} pose @returns {Pose} */
  override(id, pose) {
    const shell = this.#shells.get(id);
    if (shell?.isOver) return { ...pose, opacity: 0 };
    return shell?.at ? { ...pose, x: shell.at[0], y: shell.at[1] } : pose;
  }
}
