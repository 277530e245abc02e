/**
 * A race as a client sees it, in pixels: the twin of `RaceView` in engine/race/frames.py.
 *
 * @import {Message, Point} from "../contract.js"
 * @typedef {{id: number, score: number, scoredAt: number}} Scorer
 * @typedef {{x: number, y: number, score: number, scoredAt: number}} Racer
 */

import { ranked } from "../standings.js";
import { UNITS } from "./movement.js";

const RACERS = 1; // a delta's first byte, when the list changed
const RACER_BYTES = 12;
const ORB_BYTES = 6;

export class RaceView {
  /** @type {Map<number, Racer>} */
  racers = new Map();
  /** @type {Map<number, Point>} */
  orbs = new Map();
  /** As of the latest keyframe; 0 unless the race was on. */
  stepsLeft = 0;
  /** @type {Map<number, Scorer>} As they were when they left. Some may have come back. */
  #leavers = new Map();

  /**
   * As the results would be now. Equals are listed by who got there first.
   * @param {ReadonlyMap<number, {kicked?: boolean}>} [gone] What the lobby says of those who left.
   */
  standings(gone) {
    /** @type {Map<number, Scorer & {kicked?: boolean}>} */
    const everyone = new Map();
    for (const [id, it] of this.#leavers)
      everyone.set(id, gone?.get(id)?.kicked ? { ...it, kicked: true } : it);
    for (const [id, { score, scoredAt }] of this.racers) everyone.set(id, { id, score, scoredAt });
    return ranked([...everyone.values()].sort((a, b) => a.scoredAt - b.scoredAt || a.id - b.id));
  }

  /** @param {DataView} payload @param {boolean} keyframe */
  apply(payload, keyframe) {
    if (keyframe) {
      this.stepsLeft = payload.getUint16(0, true);
      this.orbs = new Map();
      this.#leavers.clear();
      for (let at = this.#readRacers(payload, 2) + 2; at < payload.byteLength; at += ORB_BYTES) {
        this.orbs.set(payload.getUint16(at, true), place(payload, at + 2));
      }
    } else if (payload.getUint8(0) === RACERS) {
      this.#readRacers(payload, 1);
    } else {
      let at = 1 + Math.ceil(this.racers.size / 8);
      for (const [index, racer] of [...this.racers.values()].entries()) {
        if (!((payload.getUint8(1 + (index >> 3)) >> (index % 8)) & 1)) continue;
        racer.x += payload.getInt8(at++) / UNITS;
        racer.y += payload.getInt8(at++) / UNITS;
      }
    }
  }

  /** @param {Message} message @param {number} raceStep The step of the race that it is about. */
  hear({ type, id, by, racers }, raceStep) {
    if (type === "leavers") for (const leaver of racers) this.#leavers.set(leaver.id, leaver);
    if (type !== "orb" || !this.orbs.delete(id)) return;
    // A racer who has just joined is not listed yet. The next frame brings them, with this point.
    const racer = this.racers.get(by);
    if (racer) Object.assign(racer, { score: racer.score + 1, scoredAt: raceStep });
  }

  /** @param {DataView} payload @param {number} at @returns {number} Where the list ends. */
  #readRacers(payload, at) {
    const end = at + 2 + payload.getUint16(at, true) * RACER_BYTES;
    this.racers = new Map();
    for (at += 2; at < end; at += RACER_BYTES) {
      const [x, y] = place(payload, at + 4);
      const [score, scoredAt] = [payload.getUint16(at + 8, true), payload.getUint16(at + 10, true)];
      this.racers.set(payload.getUint32(at, true), { x, y, score, scoredAt });
    }
    return end;
  }
}

/** @param {DataView} payload @param {number} at @returns {Point} */
const place = (payload, at) => [
  payload.getUint16(at, true) / UNITS,
  payload.getUint16(at + 2, true) / UNITS,
];
