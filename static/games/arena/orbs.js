/**
 * Draws the orbs. Where they are thick, those at rest in each square patch of the world are drawn
 * once and then copied together, which takes a fraction of the time.
 *
 * @import {Surface} from "../../render/surface.js"
 * @import {Rules} from "../contract.js"
 * @import {Camera} from "./camera.js"
 * @import {DrawnOrb, Interpolation} from "./interpolation.js"
 *
 * @typedef {object} Patch
 * @property {number} x @property {number} y Its corner in the world.
 * @property {DrawnOrb[]} orbs Those at rest in this frame.
 * @property {{orbs: DrawnOrb[], scale: number, context: CanvasRenderingContext2D}} [copy] What was
 *   last drawn of it, at so many device pixels to one of the world's.
 */

import { LOOKS } from "../../render/looks.js";
import { blankCanvas, reducedMotion } from "../../render/surface.js";
import { SWALLOW_STEPS } from "./interpolation.js";
import { circle } from "./shapes.js";

const GROW_IN_STEPS = 15;
const SMALLEST_RADIUS = 2; // CSS pixels
const PATCH = 256; // pixels of the world a side
const DEVICE_PIXELS_AN_ORB = 2500; // copying this many takes as long as drawing one orb
const FEWEST_COPIED = 10; // orbs; a copy has a fixed cost too
const MOST_DRIFT = 0.5; // device pixels by which a zoom may put a copied orb out of its place

export class Orbs {
  /** @type {Map<number, Patch>} */
  #patches = new Map();
  /** @type {number[][]} The x, y and radius of each orb that waits to be filled, by colour. */
  #batches = LOOKS.map(() => []);
  #rules;
  #surface;
  #camera;

  /** @param {Rules} rules @param {Surface} surface @param {Camera} camera */
  constructor(rules, surface, camera) {
    this.#rules = rules;
    this.#surface = surface;
    this.#camera = camera;
  }

  /** @param {Interpolation} interpolation */
  draw({ view, eatenOrbs, step }) {
    const camera = this.#camera;
    const radius = Math.max(this.#rules.orbRadius * camera.scale, SMALLEST_RADIUS);
    const side = PATCH * camera.scale;
    const fewest = Math.max(
      (side * this.#surface.density) ** 2 / DEVICE_PIXELS_AN_ORB,
      FEWEST_COPIED,
    );
    const loose = [...eatenOrbs];
    for (const orb of /** @type {Iterable<DrawnOrb>} */ (view.orbs.values())) {
      const isAtRest = orb.until === undefined && step >= (orb.from ?? -Infinity) + GROW_IN_STEPS;
      (isAtRest ? this.#patchOf(orb).orbs : loose).push(orb);
    }
    for (const [key, patch] of this.#patches) {
      const [x, y] = camera.toScreen([patch.x + PATCH / 2, patch.y + PATCH / 2]);
      if (!patch.orbs.length) this.#patches.delete(key);
      else if (patch.orbs.length < fewest) loose.push(...patch.orbs);
      else if (camera.shows(x, y, side / 2 + radius)) this.#copy(patch, radius);
      patch.orbs = [];
    }
    for (const orb of loose) this.#place(orb, step, radius);
    this.#fill(this.#surface.context);
  }

  /** @param {DrawnOrb} orb */
  #patchOf({ x, y }) {
    const left = x - (x % PATCH);
    const top = y - (y % PATCH);
    const key = (left * this.#rules.worldSize) / PATCH + top;
    let patch = this.#patches.get(key);
    if (!patch) this.#patches.set(key, (patch = { x: left, y: top, orbs: [] }));
    return patch;
  }

  /** @param {Patch} patch @param {number} radius */
  #copy(patch, radius) {
    const [{ x, y, orbs, copy }, camera, { density }] = [patch, this.#camera, this.#surface];
    const scale = camera.scale * density;
    const isCurrent =
      copy?.orbs.length === orbs.length &&
      (Math.abs(copy.scale - scale) * PATCH) / 2 < MOST_DRIFT &&
      copy.orbs.every((orb, index) => orb === orbs[index]);
    const [middleX, middleY] = [x + PATCH / 2, y + PATCH / 2];
    let context = copy?.context;
    if (!context || !isCurrent) {
      const half = Math.ceil((PATCH / 2) * scale + radius * density);
      if (context?.canvas.width === 2 * half) context.clearRect(0, 0, 2 * half, 2 * half);
      else context = blankCanvas(2 * half, 2 * half);
      for (const orb of orbs) {
        const [across, down] = [(orb.x - middleX) * scale, (orb.y - middleY) * scale];
        this.#batch(orb, half + across, half + down, radius * density);
      }
      this.#fill(context);
      patch.copy = { orbs, scale, context };
    }
    this.#surface.blit(context.canvas, camera.screenX(middleX), camera.screenY(middleY));
  }

  /** @param {DrawnOrb} orb @param {number} step @param {number} full Its radius at rest. */
  #place(orb, step, full) {
    const { x, y, from = -Infinity, until = Infinity, eater } = orb;
    const camera = this.#camera;
    const eaten = Math.max((step - until) / SWALLOW_STEPS, 0);
    const grown = reducedMotion() ? +(step >= from) : (step - from) / GROW_IN_STEPS;
    const radius = full * Math.min(grown, 1 - eaten);
    const pull = reducedMotion() ? 0 : eaten;
    const across = camera.screenX(x + ((eater?.x ?? x) - x) * pull);
    const down = camera.screenY(y + ((eater?.y ?? y) - y) * pull);
    if (radius > 0 && camera.shows(across, down, radius)) this.#batch(orb, across, down, radius);
  }

  /** @param {DrawnOrb} orb @param {number} across @param {number} down @param {number} radius */
  #batch({ x, y }, across, down, radius) {
    // An orb's place is random, and so its colour is too.
    this.#batches[(x + 5 * y) % LOOKS.length].push(across, down, radius);
  }

  /** @param {CanvasRenderingContext2D} context */
  #fill(context) {
    this.#batches.forEach((batch, look) => {
      if (batch.length) context.fillStyle = LOOKS[look].colour;
      for (let at = 0; at < batch.length; at += 3) {
        circle(context, batch[at], batch[at + 1], batch[at + 2]);
        context.fill();
      }
      batch.length = 0;
    });
  }
}
