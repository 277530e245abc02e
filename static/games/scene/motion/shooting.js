/**
 * The player's own shots, from the press to where they land: predicted first, and then the server's.
 *
 * @import {Frame, Moment, Point} from "../../contract.js"
 * @import {Pose} from "../poses.js"
 * @import {Played} from "../shots.js"
 * @import {Entry, SceneView} from "../view.js"
 * @import {Obstacles} from "./flight.js"
 * @import {Gun, Trigger} from "./own-gun.js"
 *
 * @typedef {object} Shooter
 * @property {number} node @property {Obstacles} obstacles
 * @property {string[]} guns The order of its gun, if it has one that is sent.
 * @property {Gun | null} gun That gun, if its shots can be predicted.
 * @typedef {{x: number, y: number, aim: number}} Muzzle Where the shooter is drawn, and its aim.
 */

import { OwnGun } from "./own-gun.js";
import { firedFrom, OwnShells } from "./own-shells.js";

export class Shooting {
  /** @type {Shooter | null} */
  shooter = null;
  /** @type {Played[]} */
  #played = [];
  #node = 0; // of the last shooter
  #view;
  #gun;
  #shells;

  /** @param {SceneView} view @param {number} stepRate */
  constructor(view, stepRate) {
    this.#view = view;
    this.#gun = new OwnGun(view, stepRate, this.#played);
    this.#shells = new OwnShells(view, stepRate, this.#played);
  }

  /** The shells that no frame has brought yet. A new list whenever they change. */
  get entries() {
    return this.#gun.entries;
  }

  /**
   * @param {Frame} frame @param {{entry: Entry, old?: Entry}[]} changes
   * @param {number[]} launched The ids of the nodes that the game has launched for this player.
   * @param {{x: number, y: number} | null} drawn Where the shooter is.
   * @returns {number[]} The shells whose sound or sparks in this frame have been played already.
   */
  follow(frame, changes, launched, drawn) {
    const [view, { shooter }, sparked] = [this.#view, this, this.#shells.follow(frame)];
    const body = shooter && view.poses.get(shooter.node)?.at(frame.step);
    const fired = body ? firedFrom(body, shooter.guns, view, changes) : [];
    const predicted = this.#gun.confirm(frame, changes, fired, shooter?.gun?.reload ?? 0);
    for (const [id, flight] of predicted) this.#shells.takeOver(frame, id, flight);
    /** @type {Point} */
    const offset = body && drawn ? [drawn.x - body.x, drawn.y - body.y] : [0, 0];
    for (const id of [...launched, ...fired])
      if (shooter && !predicted.has(id)) this.#shells.launch(frame, id, shooter.obstacles, offset);
    return [...sparked, ...predicted.keys()];
  }

  /**
   * @param {Moment} moment @param {Trigger} trigger @param {Muzzle | null} muzzle
   * @returns {boolean} Whether any shell has moved.
   */
  advance(moment, trigger, muzzle) {
    const { gun, obstacles, node = this.#node } = this.shooter ?? {};
    if (node !== this.#node) this.#gun.load();
    this.#node = node;
    const body = this.#view.entries.get(node);
    const canFire = gun && obstacles && body && muzzle;
    if (this.#gun.isDue(moment, trigger, canFire ? gun.reload : null) && canFire)
      this.#gun.fire(gun, obstacles, body, [muzzle.x, muzzle.y], muzzle.aim);
    return [this.#shells, this.#gun].map((each) => each.advance(moment)).includes(true);
  }

  /** The sounds and sparks since the last call. */
  takePlayed() {
    return this.#played.splice(0);
  }

  /** @param {number} id */
  has(id) {
    return this.#shells.has(id) || Boolean(this.#gun.pose(id));
  }

  /** @param {number} id @param {Pose} pose @returns {Pose} */
  override(id, pose) {
    return this.#gun.pose(id) ?? this.#shells.override(id, pose);
  }
}
