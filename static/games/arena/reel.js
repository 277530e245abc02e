/**
 * A view through its latest moments, so that it can be drawn at a step between two snapshots.
 *
 * Everything here is timed in steps. Animations therefore pause, slow down and seek with a replay.
 *
 * @import {Point, Rules} from "../contract.js"
 * @import {Cell, Orb} from "./view.js"
 *
 * @typedef {object} Figure A cell, and where it is drawn.
 * @property {Cell} cell
 * @property {Track} track
 * @property {number} from The step at which it came into view.
 * @property {number} until The step at which it went.
 * @property {Figure} [eater]
 * @property {number} x
 * @property {number} y
 * @property {number} radius
 *
 * @typedef {Orb & {from?: number, until?: number, eater?: Figure}} Morsel An orb, and its fate.
 */

import { Track } from "../../render/track.js";
import { confine, radiusOf } from "./movement.js";
import { ArenaView, VIRUS, isProtected, kindOf } from "./view.js";

export const SWALLOW_STEPS = 9;
const SWELL_STEPS = 5; // time constant of a change in size
const KEPT_STEPS = 120; // the drawing never trails by more
const TRUSTED_STEPS = 45; // that an orb stays eaten on the player's own word

export class Reel {
  /** @type {Figure[]} Those to draw at the latest `seek`, smallest first. */
  figures = [];
  /** @type {Morsel[]} Eaten, and perhaps still to be drawn. */
  crumbs = [];
  /** @type {Point} */
  centre = [0, 0];
  /** The step of the latest `seek`. */
  step = 0;
  /** Counts the times that the picture has changed with nothing leading up to it. */
  cuts = 0;
  #rules;
  #centre = new Track();
  /** @type {Map<Cell, Figure>} */
  #figures = new Map();

  /** @param {Rules} rules @param {ArenaView} view What the first frame builds on. */
  constructor(rules, view = new ArenaView()) {
    this.#rules = rules;
    this.view = view;
  }

  /** @param {{payload: DataView, step: number, previous: number}} frame */
  add(frame) {
    const { view } = this;
    const { subject, mass } = view;
    const changes = view.apply(frame.payload);
    const cut =
      !this.cuts || changes.afresh || view.subject !== subject || (view.mass > 0 && !mass);
    if (cut) {
      this.cuts++;
      this.#centre = new Track();
      this.#figures.clear();
      this.crumbs = [];
    } else {
      for (const orb of /** @type {Morsel[]} */ (changes.orbsNew)) orb.from = frame.step;
      for (const { cell, eater } of changes.cellsGone) {
        Object.assign(this.#figures.get(cell) ?? {}, {
          until: frame.step,
          eater: eater && this.#figures.get(eater),
        });
      }
      for (const { orb, eater } of changes.orbsEaten) {
        this.crumbs.push({ until: frame.step, eater: eater && this.#figures.get(eater), ...orb });
      }
    }
    this.#centre.push(frame, [view.x, view.y]);
    for (const cell of view.cells) {
      const figure = this.#figures.get(cell) ?? this.#enter(cell, cut ? -Infinity : frame.step);
      figure.track.push(frame, [cell.x, cell.y, radiusOf(cell.mass, this.#rules)]);
    }
    const forgotten = frame.step - KEPT_STEPS;
    for (const [cell, { until }] of this.#figures)
      if (until < forgotten) this.#figures.delete(cell);
    this.crumbs = this.crumbs.filter(({ until = 0 }) => until >= forgotten);
    return { ...changes, cut };
  }

  /** @param {number} step @param {Point} lead How far ahead of that step to put the subject's cells. */
  seek(step, lead = [0, 0]) {
    const swell = 1 - Math.exp(-Math.max(step - this.step, 0) / SWELL_STEPS);
    const [x, y] = this.#centre.at(step);
    [this.step, this.centre, this.figures] = [step, [x + lead[0], y + lead[1]], []];
    for (const figure of this.#figures.values()) {
      if (step < figure.from || step >= figure.until + (figure.eater ? SWALLOW_STEPS : 0)) continue;
      const [x, y, radius] = figure.track.at(step);
      const [aheadX, aheadY] = this.view.owns(figure.cell) ? lead : [0, 0];
      figure.x = confine(x + aheadX, radius, this.#rules);
      figure.y = confine(y + aheadY, radius, this.#rules);
      figure.radius += (radius - figure.radius) * swell;
      this.figures.push(figure);
    }
    this.figures.sort((a, b) => a.cell.mass - b.cell.mass);
  }

  /**
   * Have the subject eat the orbs that they are drawn covering, ahead of the server's word.
   * @returns {boolean} Whether there were any.
   */
  graze() {
    const mouths = this.figures.filter(
      ({ cell, until }) => until === Infinity && this.view.owns(cell),
    );
    let fed = false;
    for (const orb of /** @type {Iterable<Morsel>} */ (this.view.orbs.values())) {
      if (orb.until !== undefined) {
        if (this.step > orb.until + TRUSTED_STEPS) {
          delete orb.until;
          delete orb.eater;
          orb.from = this.step;
        }
        continue;
      }
      for (const mouth of mouths) {
        if ((orb.x - mouth.x) ** 2 + (orb.y - mouth.y) ** 2 >= mouth.radius ** 2) continue;
        [orb.until, orb.eater, fed] = [this.step, mouth, true];
      }
    }
    return fed;
  }

  /** @param {Cell} cell @param {number} from */
  #enter(cell, from) {
    const sprouts = from > -Infinity && (isProtected(cell) || kindOf(cell) === VIRUS);
    const radius = sprouts ? 0 : radiusOf(cell.mass, this.#rules);
    const figure = {
      cell,
      track: new Track(),
      from,
      until: Infinity,
      x: cell.x,
      y: cell.y,
      radius,
    };
    this.#figures.set(cell, figure);
    return figure;
  }
}
