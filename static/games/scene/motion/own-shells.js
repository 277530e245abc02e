/**
 * Draws the player's own shells at the time that their body is drawn at, and not with everyone else.
 *
 * News of a shell takes a round trip. It then starts where its prediction has got to, or else at
 * the body as drawn, and catches up.
 *
 * @import {Frame, Moment, Point} from "../../contract.js"
 * @import {Pose, PoseTrack} from "../poses.js"
 * @import {Played} from "../shots.js"
 * @import {Entry, SceneView} from "../view.js"
 * @import {Obstacles} from "./flight.js"
 *
 * @typedef {object} Shell
 * @property {PoseTrack} track
 * @property {Flight} flight
 * @property {number} step At which it was launched.
 * @property {number} asOf When that was, in the body's time.
 * @property {number} spentAt The step at which a gun's shell has gone its reach.
 * @property {number} lastStep Infinity until the server has removed it.
 * @property {Point} from Where it is drawn as it is heard of.
 * @property {number} [heardAt]
 */

import { justFired } from "../shots.js";
import { Flight } from "./flight.js";
import { orderOf, outline } from "./solids.js";

const CATCH_UP_MS = 250;
const ROUNDING = 0.05; // units: more than the wire's rounding of two places

/**
 * The ids of the shells that have just left a body from its gun, which others may share.
 * @param {Pose} body @param {string[]} guns In hexadecimal.
 * @param {SceneView} view @param {{entry: Entry, old?: Entry}[]} changes
 */
export function firedFrom(body, guns, view, changes) {
  return justFired(view, changes)
    .filter(({ start }) => Math.hypot(start.x - body.x, start.y - body.y) < ROUNDING)
    .filter(({ entry }) => guns.some((gun) => entry.order.startsWith(orderOf(gun))))
    .map(({ entry }) => entry.id);
}

export class OwnShells {
  /** @type {Map<number, Shell>} */
  #shells = new Map();
  #view;
  #stepMs;
  #played;

  /** @param {SceneView} view @param {number} stepRate @param {Played[]} played It adds its sparks. */
  constructor(view, stepRate, played) {
    this.#view = view;
    this.#stepMs = 1000 / stepRate;
    this.#played = played;
  }

  /** @param {number} id */
  has(id) {
    return this.#shells.has(id);
  }

  /** @param {Frame} frame @returns {number[]} Those that it removes, and that have sparked here. */
  follow({ step, keyframe }) {
    const sparked = [];
    if (keyframe) this.#shells.clear();
    for (const [id, shell] of this.#shells) {
      const isShown = this.#view.entries.has(id);
      if (!isShown && shell.lastStep === Infinity) {
        if (shell.flight.hasSparked) sparked.push(id);
        [shell.lastStep, shell.flight.sparks] = [step, null];
      }
      const isFiredAgain = step > shell.lastStep && isShown;
      if (isFiredAgain || (step - shell.lastStep) * this.#stepMs > 1000) this.#shells.delete(id);
    }
    return sparked;
  }

  /**
   * One that was not predicted.
   * @param {Frame} frame @param {number} id @param {Obstacles} obstacles
   * @param {Point} offset From the body on the server to the body as drawn.
   */
  launch(frame, id, obstacles, [dx, dy]) {
    const [entry, start] = [this.#view.entries.get(id), this.#view.poses.get(id)?.at(frame.step)];
    if (!entry || !start) return;
    const [across, down, round] = outline(entry, this.#view) ?? [0, 0, 0];
    const sparks = entry.fields?.shot?.[2] ?? null;
    const radius = Math.min(across, down) + round;
    this.takeOver(frame, id, new Flight(obstacles, [start.x + dx, start.y + dy], radius, sparks));
  }

  /** @param {Frame} frame @param {number} id @param {Flight} flight */
  takeOver({ step, asOf }, id, flight) {
    const [track, entry] = [this.#view.poses.get(id), this.#view.entries.get(id)];
    if (!track) return;
    const ends = {
      spentAt: entry?.fields?.shot ? track.movingUntil : Infinity,
      lastStep: Infinity,
    };
    this.#shells.set(id, { track, flight, step, asOf, from: flight.at, ...ends });
  }

  /** @param {Moment} moment @returns {boolean} Whether any has moved. */
  advance({ now, dt, step: drawn }) {
    const flying = [...this.#shells].filter(([, { flight }]) => !flight.isOver);
    for (const [id, shell] of flying) {
      const { track, flight, from } = shell;
      const stepAt = (/** @type {number} */ time) =>
        shell.step + Math.max(time - shell.asOf, 0) / this.#stepMs;
      shell.heardAt ??= now - dt * 1000;
      const [first, { x, y }] = [track.at(stepAt(shell.heardAt)), track.at(stepAt(now))];
      const behind = Math.max(1 - (now - shell.heardAt) / CATCH_UP_MS, 0);
      /** @type {Point} */
      const to = [x + (from[0] - first.x) * behind, y + (from[1] - first.y) * behind];
      this.#played.push(...flight.moveTo(to, this.#view.step, drawn, id));
      const reached = stepAt(now - behind * (shell.heardAt - shell.asOf));
      flight.isOver ||= reached > shell.lastStep || reached >= shell.spentAt;
    }
    return flying.length > 0;
  }

  /** @param {number} id @param {Pose} pose @returns {Pose} */
  override(id, pose) {
    const flight = this.#shells.get(id)?.flight;
    if (!flight) return pose;
    return { ...pose, x: flight.at[0], y: flight.at[1], opacity: flight.isOver ? 0 : pose.opacity };
  }
}
