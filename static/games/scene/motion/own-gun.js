/**
 * Fires the player's gun on their own screen at once, where the server's shell takes a round trip.
 *
 * A predicted shell stands in for the server's, which is then not drawn. One that the server turns
 * out not to have fired is taken back.
 *
 * @import {Frame, Moment, Point} from "../../contract.js"
 * @import {Pose} from "../poses.js"
 * @import {Played, Shot} from "../shots.js"
 * @import {Entry, SceneView} from "../view.js"
 * @import {NodeSet} from "./solids.js"
 *
 * @typedef {object} Gun As engine/scene/runtime/prediction.py describes it.
 * @property {string} order @property {number} speed @property {number} reload
 * @property {{size: number, shot: Shot}} fields
 * @property {number} scale @property {number} opacity
 *
 * @typedef {{held: boolean, presses: number}} Trigger
 *
 * @typedef {object} Shell
 * @property {Entry} entry Its id is negative, as none of the server's is.
 * @property {Gun} gun
 * @property {number} firedAt
 * @property {Point} from @property {number} angle
 * @property {Point} at
 * @property {boolean} isOver
 * @property {number} [confirmedBy] The id of the server's shell.
 */

import { Flag } from "../view.js";
import { HORIZON_MS } from "./prediction.js";
import { orderOf } from "./solids.js";
import { MISS } from "./sweeps.js";

const EARLY_SECONDS = 0.1; // as in engine/scene/motion/kernels/stepping.py
// The server's shell is a predicted one if it left within this time and angle of it.
const SAME_SHOT_MS = 150;
const SAME_SHOT_DEGREES = 30;

export class OwnGun {
  /** @type {Entry[]} A new list whenever a shell has come or gone. */
  entries = [];
  /** @type {Map<number, Shell>} Oldest first. */
  #shells = new Map();
  /** @type {Played[]} */
  #played = [];
  #fired = 0;
  #presses = 0;
  #reloading = 0; // seconds
  #isPulled = false;
  #view;
  #stepSeconds;

  /** @param {SceneView} view @param {number} stepRate */
  constructor(view, stepRate) {
    this.#view = view;
    this.#stepSeconds = 1 / stepRate;
  }

  /**
   * Whether a shot is due: the twin of `_fires` in stepping.py. Call it once per drawn frame.
   * @param {Moment} moment @param {Trigger} trigger
   * @param {number | null} reload Null while the body cannot fire, when its reload waits too.
   */
  isDue({ dt }, { held, presses }, reload) {
    const isPressed = presses !== this.#presses;
    this.#presses = presses;
    if (reload === null) return false;
    this.#reloading = this.#reloading > 0 ? this.#reloading - dt : 0;
    this.#isPulled ||= isPressed && this.#reloading <= EARLY_SECONDS;
    if (this.#reloading > 0 || !(this.#isPulled || held)) return false;
    this.#reloading += Math.max(reload, this.#stepSeconds);
    this.#isPulled = false;
    return true;
  }

  /** @param {Moment} moment @param {Gun} gun @param {Entry} body @param {Point} from @param {number} angle */
  fire({ now }, gun, body, from, angle) {
    if (this.#unconfirmed().some(({ firedAt }) => now - firedAt > HORIZON_MS)) return;
    const id = -++this.#fired;
    const order = `${orderOf(gun.order)}\xff${String.fromCharCode(this.#fired)}`;
    const own = { id, order, flags: body.flags & Flag.WORLD, kind: "sprite", fields: gun.fields };
    const entry = /** @type {Entry} */ (/** @type {unknown} */ ({ ...own, numbers: [] }));
    this.#shells.set(id, { entry, gun, firedAt: now, from, angle, at: from, isOver: false });
    this.entries = [...this.entries, entry];
    const [, sound] = gun.fields.shot;
    if (sound) this.#played.push({ id, place: from, sound });
  }

  /**
   * @param {Frame} frame @param {number[]} fired The ids of the server's shells that have just left.
   * @param {number | undefined} reload
   * @returns {number[]} Those of them that were predicted.
   */
  confirm({ step, asOf }, fired, reload) {
    return fired.filter((id) => {
      const angle = this.#view.poses.get(id)?.at(step).angle ?? 0;
      const shell = this.#unconfirmed().find((each) => isSameShot(each, asOf, angle));
      if (shell) shell.confirmedBy = id;
      else if (reload) this.#reloading = reload - (((performance.now() - asOf) / 1000) % reload);
      return shell;
    });
  }

  /**
   * Drop those that the server has ended, or never fired. Call it after `confirm`.
   * @param {Frame} frame
   * @returns {number[]} The ids of the server's shells whose end has been shown already.
   */
  retire({ asOf }) {
    const gone = [...this.#shells.values()].filter(({ confirmedBy, firedAt }) =>
      confirmedBy ? !this.#view.entries.has(confirmedBy) : asOf > firedAt + SAME_SHOT_MS,
    );
    for (const { entry } of gone) this.#shells.delete(entry.id);
    if (gone.length) this.entries = this.entries.filter(({ id }) => this.#shells.has(id));
    return gone.flatMap(({ confirmedBy, isOver }) => (confirmedBy && isOver ? confirmedBy : []));
  }

  /**
   * @param {Moment} moment @param {NodeSet} solids @param {NodeSet} targets
   * @returns {boolean} Whether any shell has moved.
   */
  advance({ now, step }, solids, targets) {
    const flying = [...this.#shells.values()].filter(({ isOver }) => !isOver);
    for (const shell of flying) {
      const { gun, from, at } = shell;
      const [ticks, , sparks] = gun.fields.shot;
      const [seconds, longest] = [(now - shell.firedAt) / 1000, ticks * this.#stepSeconds];
      const [flown, turn] = [gun.speed * Math.min(seconds, longest), (shell.angle * Math.PI) / 180];
      /** @type {Point} */
      const to = [from[0] + Math.cos(turn) * flown, from[1] + Math.sin(turn) * flown];
      const radius = (gun.fields.size * gun.scale) / 2;
      const share = Math.min(
        solids.sweep(at, to, 0, this.#view.step),
        targets.sweep(at, to, radius, step),
      );
      [shell.at, shell.isOver] = [to, share !== MISS || seconds >= longest];
      if (share === MISS || !sparks) continue;
      const place = at.map((it, axis) => it + (to[axis] - it) * share);
      this.#played.push({ id: shell.entry.id, place, sparks });
    }
    return flying.length > 0;
  }

  reset() {
    this.#shells.clear();
    this.entries = [];
  }

  /** The sounds and sparks since the last call. */
  takePlayed() {
    return this.#played.splice(0);
  }

  /** @param {number} id */
  has(id) {
    return this.#shells.has(id);
  }

  /** @param {number} id @param {Pose} pose @returns {Pose} */
  override(id, pose) {
    const shell = this.#shells.get(id);
    if (!shell) return pose;
    const { at, angle, gun, isOver } = shell;
    return { x: at[0], y: at[1], angle, scale: gun.scale, opacity: isOver ? 0 : gun.opacity };
  }

  #unconfirmed() {
    return [...this.#shells.values()].filter(({ confirmedBy }) => !confirmedBy);
  }
}

/** @param {Shell} shell @param {number} firedAt @param {number} angle */
function isSameShot(shell, firedAt, angle) {
  const turn = shell.angle - angle;
  const isAligned = Math.abs(turn - 360 * Math.round(turn / 360)) <= SAME_SHOT_DEGREES;
  return isAligned && Math.abs(shell.firedAt - firedAt) <= SAME_SHOT_MS;
}
