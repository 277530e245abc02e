/**
 * Where a layer is drawn now, in the stage's CSS pixels: the plane keeps its aspect ratio or fills
 * the stage, the world is seen through the camera, and what is `smooth` is drawn between its frames.
 *
 * The camera is the twin of engine/scene/camera.py.
 *
 * @import {Frame, Point, Rules} from "../contract.js"
 * @import {Entry, SceneView} from "./view.js"
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{x: number, y: number, scaleX: number, scaleY: number, unit: number}} Projection
 *   `unit` is for lengths that cannot stretch, such as a radius or a text's size.
 */

import { Track } from "../../render/track.js";
import { JUMP } from "./poses.js";
import { Flag } from "./view.js";

const MAX_ASPECT = 2.5;

/** @param {number} edge @param {number} slack */
const within = (edge, slack) => (slack <= 0 ? slack / 2 : Math.min(Math.max(edge, 0), slack));

export class Viewport {
  /** @type {Box} The 0 to 100 plane. */
  plane = { x: 0, y: 0, width: 0, height: 0 };
  /** @type {Projection} */
  #screen = { x: 0, y: 0, scaleX: 1, scaleY: 1, unit: 1 };
  #world = this.#screen;
  #rules;
  #view;
  #camera = new Track();
  /** @type {number[] | null} */
  #newestCamera = null;
  /** @type {WeakMap<Entry, Track>} */
  #tracks = new WeakMap();
  #step = 0;
  #movingUntil = 0;

  /** @param {Rules} rules @param {SceneView} view */
  constructor(rules, view) {
    this.#rules = rules;
    this.#view = view;
  }

  /** The layer that bursts and sounds have their places in. */
  get field() {
    return this.#rules.hasWorld ? this.#world : this.#screen;
  }

  /** A place in that layer that is near the newest frame's view. */
  get newestPlace() {
    const { camera, following, poses } = this.#view;
    const target = following && poses.get(following.id)?.at(this.#view.step);
    return !this.#rules.hasWorld ? [0, 0] : target ? [target.x, target.y] : camera.slice(0, 2);
  }

  /** @param {Frame} frame @param {ReturnType<SceneView["apply"]>} changes */
  follow(frame, changes) {
    const { camera, poses, following } = this.#view;
    const before = this.#newestCamera;
    // While a camera follows a node its place is not sent, so that is no place to glide from.
    if (frame.keyframe || following?.id) [this.#camera, this.#newestCamera] = [new Track(), null];
    if (camera !== this.#newestCamera) this.#camera.push(frame, (this.#newestCamera = camera));
    if (camera !== before) this.#movingUntil = frame.step;
    for (const { entry, old } of changes) {
      const hasPose = poses.has(entry.id);
      if (entry.kind || !(entry.flags & Flag.SMOOTH || hasPose)) continue;
      const goesOn = !frame.keyframe && old?.numbers.length === entry.numbers.length;
      let track = goesOn && this.#tracks.get(old);
      if (!track) {
        track = new Track();
        if (goesOn && hasPose) track.push({ step: frame.previous, previous: 0 }, old.numbers);
      }
      // A tween moves the numbers one way and the pose the other, so the two must jump together.
      const way = [0, 1].map((axis) => entry.numbers[axis] - (old?.numbers[axis] ?? 0));
      const jumps = hasPose && (!(entry.flags & Flag.SMOOTH) || Math.hypot(...way) >= JUMP);
      track.push(jumps ? { step: frame.step, previous: frame.step } : frame, entry.numbers);
      this.#tracks.set(entry, track);
      this.#movingUntil = frame.step;
    }
  }

  /**
   * @param {{width: number, height: number}} room
   * @param {number} step
   * @param {number[] | undefined} target Where the node that the camera follows is drawn.
   * @param {number[]} shake In hundredths of the camera's width.
   * @returns {boolean} Whether anything has moved since the last call.
   */
  aim(room, step, target, shake) {
    const until = Math.max(this.#movingUntil, this.#view.movingUntil);
    const moved = this.#step < until && step !== this.#step;
    this.#step = step;
    const { aspect } = this.#rules;
    const width = aspect ? Math.min(room.width, room.height * aspect) : room.width;
    const height = aspect ? width / aspect : room.height;
    const [x, y] = [(room.width - width) / 2, (room.height - height) / 2];
    this.plane = { x, y, width, height };
    const side = aspect ? width : Math.min(width, height);
    this.#screen = { x, y, scaleX: width / 100, scaleY: height / 100, unit: side / 100 };

    const [first, second, seen] = this.#camera.at(step);
    const longest = Math.max(width, height) / Math.sqrt(MAX_ASPECT);
    const unit = (aspect ? width : Math.max(Math.sqrt(width * height), longest)) / seen;
    let corner = [first, second];
    const center = target ?? (aspect ? null : corner);
    if (center) {
      const world = this.#view.following?.world ?? [0, 0];
      corner = [width / unit, height / unit].map((span, axis) =>
        within(center[axis] - span / 2, world[axis] - span),
      );
    }
    const [left, top] = corner.map((edge, axis) => (edge + (shake[axis] * seen) / 100) * unit);
    this.#world = { x: x - left, y: y - top, scaleX: unit, scaleY: unit, unit };
    return moved;
  }

  /** @param {Entry} entry */
  projection(entry) {
    return entry.flags & Flag.WORLD ? this.#world : this.#screen;
  }

  /** @param {Entry} entry */
  numbers(entry) {
    return this.#tracks.get(entry)?.at(this.#step) ?? entry.numbers;
  }

  /** The reverse of `toScene`. @param {number} x @param {number} y @param {Entry} entry @returns {Point} */
  toStage(x, y, entry) {
    const layer = this.projection(entry);
    return [layer.x + x * layer.scaleX, layer.y + y * layer.scaleY];
  }

  /**
   * Converts CSS pixels to the coordinates of a node's layer, or with no node to the plane's.
   * @param {number} left @param {number} top @param {Entry} [entry]
   */
  toScene(left, top, entry) {
    const { x, y, scaleX, scaleY } = entry ? this.projection(entry) : this.#screen;
    return [(left - x) / scaleX, (top - y) / scaleY];
  }
}
