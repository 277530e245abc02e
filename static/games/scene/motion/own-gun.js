/**
 * Fires the player's gun on their own screen at once, where the server's shell takes a round trip.
 *
 * A predicted shell flies until the server's takes over from it. One that the server turns out not
 * to have fired is taken back.
 *
 * @import {Frame, Moment, Point} from "../../contract.js"
 * @import {Pose} from "../poses.js"
 * @import {Played, Shot} from "../shots.js"
 * @import {Entry, SceneView} from "../view.js"
 * @import {Obstacles} from "./flight.js"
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
 * @property {Gun} gun @property {Flight} flight
 * @property {number} firedAt @property {Point} from @property {number} angle
 */

import { shorterTurn } from "../poses.js";
import { justFired } from "../shots.js";
import { Flag } from "../view.js";
import { Flight } from "./flight.js";
import { HORIZON_MS } from "./prediction.js";
import { orderOf } from "./solids.js";

const EARLY_SECONDS = 0.1; // as in engine/scene/motion/kernels/stepping.py
const JITTER_SECONDS = 0.05; // by which the server's shots may seem late, and change nothing
const LATEST_MS = 200; // after a predicted shell, by when the server's must have left
// A shell is on a predicted one's course within this angle, if it left within this many units.
const [COURSE_DEGREES, COURSE_UNITS] = [10, 4];

export class OwnGun {
  /** @type {Entry[]} A new list whenever a shell has come or gone. */
  entries = [];
  /** @type {Shell[]} Oldest first. */
  #shells = [];
  #fired = 0;
  #presses = 0;
  #reloading = 0; // seconds
  #isPulled = false;
  #pulledAt = -Infinity;
  #now = 0; // of the last drawn frame
  #view;
  #stepSeconds;
  #played;

  /** @param {SceneView} view @param {number} stepRate @param {Played[]} played It adds its sounds and sparks. */
  constructor(view, stepRate, played) {
    this.#view = view;
    this.#stepSeconds = 1 / stepRate;
    this.#played = played;
  }

  /** A new body is ready to fire. */
  load() {
    [this.#reloading, this.#isPulled] = [0, false];
  }

  /**
   * Whether a shot is due: the twin of `_fires` in stepping.py. Call it once per drawn frame.
   * @param {Moment} moment @param {Trigger} trigger
   * @param {number | null} reload Null while the body cannot fire, when its reload waits too.
   */
  isDue({ now, dt }, { held, presses }, reload) {
    const isPressed = presses !== this.#presses;
    [this.#presses, this.#now] = [presses, now];
    if (held || isPressed) this.#pulledAt = now;
    if (reload === null) return false;
    this.#reloading = this.#reloading > 0 ? this.#reloading - dt : 0;
    this.#isPulled ||= isPressed && this.#reloading <= EARLY_SECONDS;
    if (this.#reloading > 0 || !(this.#isPulled || held)) return false;
    this.#reloading += Math.max(reload, this.#stepSeconds);
    this.#isPulled = false;
    return true;
  }

  /** @param {Gun} gun @param {Obstacles} obstacles @param {Entry} body @param {Point} from @param {number} angle */
  fire(gun, obstacles, body, from, angle) {
    const firedAt = this.#now;
    if (firedAt - this.#shells[0]?.firedAt > HORIZON_MS) return;
    const { fields } = gun;
    const [id, [, sound, sparks]] = [-++this.#fired, fields.shot];
    const order = `${orderOf(gun.order)}\xff${String.fromCharCode(this.#fired)}`;
    const sprite = { id, order, flags: body.flags & Flag.WORLD, kind: "sprite", fields };
    const entry = /** @type {Entry} */ (/** @type {unknown} */ (sprite));
    const flight = new Flight(obstacles, from, (fields.size * gun.scale) / 2, sparks);
    this.#keep([...this.#shells, { entry, gun, flight, firedAt, from, angle }]);
    if (sound) this.#played.push({ place: from, sound });
  }

  /**
   * @param {Frame} frame @param {{entry: Entry, old?: Entry}[]} changes
   * @param {number[]} own The shells that have left from the body's very place. A game may have
   *   moved the body or changed its gun since, so one that is on a predicted course counts too.
   * @param {number} reload
   * @returns {Map<number, Flight>} By id, the flights that the server's shells take over.
   */
  confirm({ asOf, keyframe }, changes, own, reload) {
    const flights = new Map();
    for (const { entry, start } of keyframe ? [] : justFired(this.#view, changes)) {
      const isOwn = own.includes(entry.id);
      const [shell] = this.#shells
        .filter(
          (each) => each.firedAt < asOf + LATEST_MS && (isOwn || isOnCourse(each, entry, start)),
        )
        .sort((a, b) => Math.abs(a.firedAt - asOf) - Math.abs(b.firedAt - asOf));
      if (shell) {
        const { flight } = shell;
        if (flight.isOver && !isOnCourse(shell, entry, start)) flight.restart(shell.from);
        flights.set(entry.id, flight);
        this.#keep(this.#shells.filter((each) => each !== shell));
      }
      if (shell || (isOwn && this.#pulledAt > asOf - LATEST_MS)) this.#reloadFrom(asOf, reload);
    }
    this.#keep(this.#shells.filter(({ firedAt }) => !keyframe && asOf < firedAt + LATEST_MS));
    return flights;
  }

  /** @param {Moment} moment @returns {boolean} Whether any shell has moved. */
  advance({ now, step }) {
    const flying = this.#shells.filter(({ flight }) => !flight.isOver);
    for (const { entry, gun, flight, firedAt, from, angle } of flying) {
      const [seconds, longest] = [(now - firedAt) / 1000, gun.fields.shot[0] * this.#stepSeconds];
      const [flown, turn] = [gun.speed * Math.min(seconds, longest), (angle * Math.PI) / 180];
      /** @type {Point} */
      const to = [from[0] + Math.cos(turn) * flown, from[1] + Math.sin(turn) * flown];
      this.#played.push(...flight.moveTo(to, this.#view.step, step, entry.id));
      flight.isOver ||= seconds >= longest;
    }
    return flying.length > 0;
  }

  /** @param {number} id @returns {Pose | undefined} */
  pose(id) {
    const shell = id < 0 ? this.#shells.find(({ entry }) => entry.id === id) : undefined;
    if (!shell) return;
    const { flight, angle, gun } = shell;
    const [x, y] = flight.at;
    return { x, y, angle, scale: gun.scale, opacity: flight.isOver ? 0 : gun.opacity };
  }

  /**
   * The server fired then. It must reload after that shot, and after each later one that is predicted.
   * @param {number} firedAt @param {number} reload
   */
  #reloadFrom(firedAt, reload) {
    const later = this.#shells.filter((each) => each.firedAt > firedAt).length;
    const least = (later + 1) * reload - (this.#now - firedAt) / 1000;
    if (least > this.#reloading + JITTER_SECONDS) this.#reloading = least;
  }

  /** @param {Shell[]} shells The list with some added, or with some removed. */
  #keep(shells) {
    if (shells.length !== this.#shells.length) this.entries = shells.map(({ entry }) => entry);
    this.#shells = shells;
  }
}

/** @param {Shell} predicted @param {Entry} entry The server's. @param {Pose} start */
function isOnCourse({ gun, from, angle }, entry, start) {
  return (
    entry.order.startsWith(orderOf(gun.order)) &&
    Math.hypot(start.x - from[0], start.y - from[1]) <= COURSE_UNITS &&
    Math.abs(shorterTurn(angle - start.angle)) <= COURSE_DEGREES
  );
}
