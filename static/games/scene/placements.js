/**
 * Where each node's pose and its ancestors' put it, at the step that is drawn.
 *
 * That step trails the newest frame. So a sprite or a group appears only when its frame is reached,
 * and stays until the frame that removed it is: a shell is seen to fly all the way.
 *
 * @import {Frame} from "../contract.js"
 * @import {Pose, PoseTrack} from "./poses.js"
 * @import {Entry, SceneView} from "./view.js"
 * @import {Viewport} from "./viewport.js"
 *
 * @typedef {object} Placement It takes the pixel (x, y) to (cos x - sin y + dx, sin x + cos y + dy).
 * @property {number} cos @property {number} sin @property {number} dx @property {number} dy
 * @property {number} opacity
 *
 * @typedef {object} Ahead What is predicted, and so is drawn ahead of the step.
 * @property {Entry[]} entries Nodes that no frame has. A new list whenever they change.
 * @property {(id: number) => boolean} has
 * @property {(id: number, pose: Pose) => Pose} override
 *
 * @typedef {object} Placed
 * @property {Entry} entry
 * @property {Placed | undefined} parent Its nearest ancestor that was sent.
 * @property {PoseTrack | undefined} track
 * @property {number} until The step at which it goes.
 * @property {Placement} placement
 */

import { reducedMotion } from "../../render/surface.js";

/** @type {Placement} */
export const AT_REST = { cos: 1, sin: 0, dx: 0, dy: 0, opacity: 1 };
const NOT_YET = { ...AT_REST, opacity: 0 };
const REST_POSE = { x: 0, y: 0, angle: 0, scale: 1, opacity: 1 };
const LONGEST_STAY = 8; // steps between two draws; more is a seek or a hidden tab, and nothing stays

/** @param {Entry} entry */
const isPosed = ({ kind }) => kind === "sprite" || kind === "group";

/** @param {Placement} placement @param {number} x @param {number} y @returns {[number, number]} */
export const place = ({ cos, sin, dx, dy }, x, y) => [
  cos * x - sin * y + dx,
  sin * x + cos * y + dy,
];

export class Placements {
  /** @type {Placed[]} In drawing order. */
  all = [];
  /** @type {Ahead | null} */
  ahead = null;
  /** @type {Map<number, Placed>} */
  #byId = new Map();
  /** @type {WeakMap<PoseTrack, {step: number, isNew: boolean}>} Before that step it has no pose. */
  #starts = new WeakMap();
  /** @type {Entry[]} */
  #predicted = [];
  #listedAt = -Infinity;
  #isStale = false;
  #step = 0;
  #view;
  #viewport;

  /** @param {SceneView} view @param {Viewport} viewport */
  constructor(view, viewport) {
    this.#view = view;
    this.#viewport = viewport;
  }

  /** @param {Frame} frame @param {ReturnType<SceneView["apply"]>} changes */
  follow({ step, keyframe }, changes) {
    this.#isStale = true;
    if (keyframe) this.#listedAt = -Infinity;
    for (const { entry, old } of changes) {
      const track = this.#view.poses.get(entry.id);
      if (track && !this.#starts.has(track))
        this.#starts.set(track, { step: keyframe ? -Infinity : step, isNew: !old });
    }
  }

  /** @param {number} step @returns {boolean} Whether a node has gone that was still drawn. */
  advance(step) {
    this.#step = step;
    const hasExpired = this.all.some(({ until }) => until <= step);
    const predicted = this.ahead?.entries ?? this.#predicted;
    this.#isStale ||= predicted !== this.#predicted;
    this.#predicted = predicted;
    if (this.#isStale || hasExpired) this.#list();
    return hasExpired;
  }

  /** @param {number} id */
  get(id) {
    return this.#byId.get(id);
  }

  /**
   * Where a sprite's or a group's origin is drawn in a layer with square units.
   * @param {number} id
   * @returns {number[] | undefined}
   */
  origin(id) {
    let [x, y] = [0, 0];
    for (let node = this.#byId.get(id); node; node = node.parent) {
      const pose = this.#pose(node);
      if (pose) [x, y] = place({ ...turn(pose), dx: pose.x, dy: pose.y, opacity: 1 }, x, y);
    }
    return this.#byId.has(id) ? [x, y] : undefined;
  }

  /** Call it once the viewport is aimed. @param {(entry: Entry) => number[]} pivotOf In pixels. */
  placeAll(pivotOf) {
    for (const node of this.all) {
      const outer = node.parent?.placement ?? AT_REST;
      const start = node.track && this.#starts.get(node.track);
      if (start && this.#step < start.step && !this.#isAhead(node)) {
        node.placement = start.isNew && isPosed(node.entry) ? NOT_YET : outer;
        if (!start.isNew || node.placement === NOT_YET) continue;
      }
      const pose = this.#pose(node);
      node.placement = pose ? this.#within(outer, pose, node.entry, pivotOf(node.entry)) : outer;
    }
  }

  /** @param {Placement} outer @param {Pose} pose @param {Entry} entry @param {number[]} pivot */
  #within(outer, pose, entry, [x, y]) {
    const { scaleX, scaleY } = this.#viewport.projection(entry);
    const { cos, sin } = turn(pose);
    const [dx, dy] = place(
      outer,
      x + pose.x * scaleX - (cos * x - sin * y),
      y + pose.y * scaleY - (sin * x + cos * y),
    );
    return {
      cos: outer.cos * cos - outer.sin * sin,
      sin: outer.sin * cos + outer.cos * sin,
      dx,
      dy,
      opacity: outer.opacity * Math.min(Math.max(pose.opacity, 0), 1),
    };
  }

  /**
   * With reduced motion a tween is at its end at once, except a fade, and the move of a sprite or
   * a group, whose place on the way counts in the game.
   * @param {Placed} node
   */
  #pose({ entry, track }) {
    const ahead = this.ahead?.has(entry.id) ? this.ahead : null;
    if (!track) return ahead?.override(entry.id, REST_POSE);
    let pose = track.at(this.#step);
    if (reducedMotion()) {
      const { x, y, opacity } = pose;
      pose = { ...track.at(Infinity), opacity, ...(isPosed(entry) && { x, y }) };
    }
    return ahead?.override(entry.id, pose) ?? pose;
  }

  /** @param {Placed | undefined} node @returns {boolean} */
  #isAhead(node) {
    return Boolean(node && (this.ahead?.has(node.entry.id) || this.#isAhead(node.parent)));
  }

  #list() {
    const view = this.#view;
    /** @type {Set<Placed | undefined>} */
    const staying = new Set();
    for (const node of view.step - this.#listedAt > LONGEST_STAY ? [] : this.all) {
      if (view.entries.has(node.entry.id) || node.entry.id < 0) continue;
      node.until = Math.min(node.until, view.step);
      if (node.until > this.#step && (isPosed(node.entry) || staying.has(node.parent)))
        staying.add(node);
    }
    /** @type {Placed[]} */
    const all = [...view.ordered, ...this.#predicted].map((entry) => {
      const track = view.poses.get(entry.id);
      return { entry, parent: undefined, track, until: Infinity, placement: AT_REST };
    });
    if (staying.size || this.#predicted.length) {
      all.push(.../** @type {Set<Placed>} */ (staying));
      all.sort((a, b) => (a.entry.order < b.entry.order ? -1 : 1));
    }
    this.#byId.clear();
    all.forEach((node, index) => {
      /** @type {Placed | undefined} */
      let parent = all[index - 1];
      while (parent && !node.entry.order.startsWith(parent.entry.order)) parent = parent.parent;
      node.parent = parent;
      this.#byId.set(node.entry.id, node);
    });
    [this.all, this.#listedAt, this.#isStale] = [all, view.step, false];
  }
}

/** @param {Pose} pose */
function turn({ angle, scale }) {
  const radians = (angle * Math.PI) / 180;
  return { cos: scale * Math.cos(radians), sin: scale * Math.sin(radians) };
}
