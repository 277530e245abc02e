/**
 * The nodes that this viewer has, rebuilt from frames: the twin of engine/scene/runtime/view.py.
 *
 * @import {Catalogue} from "../../ui/language.js"
 * @import {Frame} from "../contract.js"
 * @import {Shown} from "./unpacking.js"
 * @typedef {import("./frame-format.js").Entry} Entry
 */

import { ENGLISH } from "../../ui/language.js";
import { readFrame } from "./frame-format.js";
import { translateFrame } from "./phrases.js";
import { PoseTrack, REST } from "./poses.js";
import { STEPS, Unpacker } from "./unpacking.js";

export const Flag = { WORLD: 1, CLICK: 2, HOVER: 4, SMOOTH: 8, ANNOUNCE: 16, LOOP: 32, EFFECT: 64 };

/** @type {Uint8Array} */
const NO_BYTES = new Uint8Array();

export class SceneView {
  /** @type {Map<number, Entry>} */
  entries = new Map();
  /** @type {Map<number, PoseTrack>} By id. A node that has only ever been at rest may have none. */
  poses = new Map();
  /** The step until which some pose changes with no further frame. */
  movingUntil = 0;
  /** The world's x, y and width that fill the screen. */
  camera = [0, 0, 100];
  /** @type {{id: number, world: number[]} | null} The node that the camera stays centred on. */
  following = null;
  /** The game's tick at the newest frame, and that frame's step. */
  tick = 0;
  step = 0;
  /** What this player's prediction starts from. */
  control = NO_BYTES;
  /** Those of the newest frame. */
  effects = NO_BYTES;
  /** @type {Entry[] | null} Null once a node has come, gone or changed places. */
  #ordered = null;
  #unpacker = new Unpacker();
  #version;
  #catalogue;

  /** @param {string} version @param {Catalogue} catalogue The game's. */
  constructor(version, catalogue = ENGLISH) {
    this.#version = version;
    this.#catalogue = catalogue;
  }

  /**
   * @param {Pick<Frame, "payload" | "keyframe" | "step" | "previous">} frame
   * @returns {{entry: Entry, old: Entry | undefined}[]} The nodes that are new or changed.
   */
  apply(frame) {
    const read = readFrame(frame.payload, this.#version);
    translateFrame(read, this.#catalogue);
    const before = this.entries;
    if (frame.keyframe) this.#forget();
    if (read.following) this.following = { id: read.following[0], world: read.following[1] };
    this.control = read.control ?? this.control;
    this.effects = read.effects ?? NO_BYTES;
    const unpacked = read.packed && this.#unpacker.apply(read, read.packed);
    [this.tick, this.step] = [this.#unpacker.tick, frame.step];
    this.camera = (unpacked ?? read).camera ?? this.camera;

    const changes = [];
    const entries = unpacked?.changed.map(({ entry }) => entry) ?? read.entries;
    const gone = new Set(unpacked?.hidden ?? read.removed);
    for (const entry of entries) {
      const old = before.get(entry.id);
      gone.delete(entry.id);
      if (old === entry) continue;
      if (this.#ordered && old?.order === entry.order) this.#ordered[this.#indexOf(old)] = entry;
      else this.#ordered = null;
      this.entries.set(entry.id, entry);
      changes.push({ entry, old });
    }
    for (const id of gone) {
      this.entries.delete(id);
      this.poses.delete(id);
      this.#ordered = null;
    }
    for (const shown of unpacked?.changed ?? []) this.#track(frame, shown);
    return changes;
  }

  /** @param {Pick<Frame, "step" | "previous">} frame @param {Shown} shown */
  #track(frame, shown) {
    const { id, flags } = shown.entry;
    const values = REST.map((_, channel) => shown.values[channel] / STEPS[channel]);
    const isAtRest = REST.every((rest, at) => rest === values[at] && !shown.glides[at]);
    if (isAtRest && !this.poses.has(id)) return;
    const ahead = frame.step - this.tick;
    const glides = shown.glides.map((glide, channel) => {
      if (!glide || glide.end < this.tick) return null;
      const [from, to] = [glide.from, glide.to].map((value) => value / STEPS[channel]);
      return { start: glide.start + ahead, end: glide.end + ahead, from, to, ease: glide.ease };
    });
    const track = this.poses.get(id) ?? new PoseTrack();
    track.push(frame, values, glides, Boolean(flags & Flag.SMOOTH));
    this.poses.set(id, track);
    this.movingUntil = Math.max(this.movingUntil, track.movingUntil);
  }

  #forget() {
    [this.entries, this.#ordered, this.#unpacker] = [new Map(), null, new Unpacker()];
    [this.following, this.control] = [null, NO_BYTES];
    this.poses.clear();
  }

  /** In drawing order. */
  get ordered() {
    return (this.#ordered ??= [...this.entries.values()].sort((a, b) =>
      a.order < b.order ? -1 : 1,
    ));
  }

  /** @param {Entry} entry @returns {Entry[]} The node and its descendants. */
  subtree(entry) {
    const { ordered } = this;
    const first = this.#indexOf(entry);
    let end = first + 1;
    while (ordered[end]?.order.startsWith(entry.order)) end++;
    return ordered.slice(first, end);
  }

  /** @param {Entry} entry */
  #indexOf({ order }) {
    const { ordered } = this;
    let [low, high] = [0, ordered.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ordered[middle].order < order) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
