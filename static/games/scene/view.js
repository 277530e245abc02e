/**
 * The nodes that this viewer has, rebuilt from frames: the twin of engine/scene/runtime/view.py.
 *
 * @import {Frame} from "../contract.js"
 * @import {Glide} from "./poses.js"
 * @import {SquishNode} from "./squish.js"
 *
 * @typedef {object} Extras What squish has no field for.
 * @property {string} [label]
 * @property {number} [maxLength] Present on a text field.
 * @property {boolean} [seatless] It takes input, and a big screen may give it.
 * @property {[width: number, lines: number]} [wrap]
 * @property {number} [corner]
 * @property {number[]} [pose]
 * @property {number[][]} [glides]
 * @property {[x: number, y: number, unit: number]} [origin]
 *
 * @typedef {object} Custom A node that squish has no class for. Its `numbers` are empty.
 * @property {string} [kind]
 * @property {Record<string, any>} [fields]
 * @property {Record<string, any>} [words] What players read.
 * @property {Uint8Array} [data]
 *
 * @typedef {SquishNode & Extras & Custom & {order: string, flags: number}} Entry
 */

import { PoseTrack, REST } from "./poses.js";
import { ascii, readNode, SubType } from "./squish.js";

const [HAS_CAMERA, HAS_REMOVALS, HAS_HEAD] = [1, 2, 4];
export const Flag = { WORLD: 1, CLICK: 2, HOVER: 4, SMOOTH: 8, ANNOUNCE: 16, LOOP: 32, EFFECT: 64 };

const utf8 = new TextDecoder();

/** @param {DataView} payload @param {Uint8Array} bytes @param {number} at @returns {[SquishNode, number]} */
function readCustom(payload, bytes, at) {
  const end = at + 4 + payload.getUint32(at, true);
  const node = JSON.parse(utf8.decode(bytes.subarray(at + 4, end)));
  const data = Uint8Array.from(atob(node.data ?? ""), (letter) => letter.charCodeAt(0));
  return [{ fields: {}, words: {}, ...node, data, subType: 0, numbers: [] }, end];
}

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
  control = new Uint8Array();
  /** Those of the newest frame. */
  effects = new Uint8Array();
  /** @type {Entry[] | null} Null once a node has come, gone or changed places. */
  #ordered = null;
  #version;

  /** @param {string} version */
  constructor(version) {
    this.#version = version;
  }

  /**
   * @param {Pick<Frame, "payload" | "keyframe" | "step" | "previous">} frame
   * @returns {{entry: Entry, old: Entry | undefined}[]} The nodes that are new or changed.
   */
  apply(frame) {
    const { payload, keyframe, step } = frame;
    if (keyframe) this.poses.clear();
    const bytes = new Uint8Array(payload.buffer, payload.byteOffset, payload.byteLength);
    const before = this.entries;
    if (keyframe) this.entries = new Map();
    if (keyframe || bytes[0] & HAS_REMOVALS) this.#ordered = null;
    let at = 1;
    const next = () => (at += 4) - 4;
    if (bytes[0] & HAS_CAMERA) this.camera = [0, 1, 2].map(() => payload.getFloat32(next(), true));
    if (bytes[0] & HAS_REMOVALS) {
      for (let left = payload.getUint32(next(), true); left; left--)
        this.entries.delete(payload.getUint32(next(), true));
    }
    this.step = step;
    if (bytes[0] & HAS_HEAD) {
      const length = payload.getUint32(next(), true);
      const head = JSON.parse(utf8.decode(bytes.subarray(at, (at += length))));
      [this.control, this.effects] = [head[1], head[2]].map((text) =>
        Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)),
      );
      this.tick = head[0];
      this.following = head[3] && { id: head[3][0], world: head[3][1] };
    }
    const changes = [];
    while (at < bytes.length) {
      let entry;
      [entry, at] = this.#readEntry(payload, bytes, at);
      const old = before.get(entry.id);
      if (this.#ordered && old?.order === entry.order) this.#ordered[this.#indexOf(old)] = entry;
      else this.#ordered = null;
      this.entries.set(entry.id, entry);
      changes.push({ entry, old });
      if (!entry.pose && !this.poses.has(entry.id)) continue;
      const track = this.poses.get(entry.id) ?? new PoseTrack();
      /** @type {(Glide | null)[]} */
      const glides = REST.map(() => null);
      for (const [channel, start, end, from, to, ease] of entry.glides ?? [])
        glides[channel] = { start: step + start, end: step + end, from, to, ease };
      track.push(frame, entry.pose ?? REST, glides, Boolean(entry.flags & Flag.SMOOTH));
      this.poses.set(entry.id, track);
      this.movingUntil = Math.max(this.movingUntil, track.movingUntil);
    }
    for (const id of this.poses.keys()) if (!this.entries.has(id)) this.poses.delete(id);
    return changes;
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

  /** @param {DataView} payload @param {Uint8Array} bytes @param {number} start @returns {[Entry, number]} */
  #readEntry(payload, bytes, start) {
    const extrasAt = start + 6 + bytes[start + 1];
    const nodesAt = extrasAt + payload.getUint16(start + 2, true);
    const count = payload.getUint16(start + 4, true);
    const [node, end] = count
      ? readNode(bytes, nodesAt, this.#version)
      : readCustom(payload, bytes, nodesAt);
    let at = end;
    for (let left = count - 1; left > 0; left--) {
      let piece;
      [piece, at] = readNode(bytes, at, this.#version);
      if (node.text) node.text.text += piece.text?.text;
      else node.numbers.push(...piece.numbers);
    }
    /** @type {Entry} */
    const entry = Object.assign(node, {
      flags: bytes[start],
      order: ascii(bytes.subarray(start + 6, extrasAt)),
    });
    if (nodesAt > extrasAt)
      Object.assign(entry, JSON.parse(utf8.decode(bytes.subarray(extrasAt, nodesAt))));
    if (entry.origin) {
      const [x, y, unit] = entry.origin;
      const outline = node.subType === SubType.POLYGON || node.subType === SubType.LINE;
      node.numbers = node.numbers.map(
        (number, index) => number * unit + ([x, y][outline ? index % 2 : index] ?? 0),
      );
    }
    return [entry, at];
  }
}
