/**
 * The nodes that this viewer has, rebuilt from frames: the twin of engine/scene/runtime/view.py.
 *
 * @import {SquishNode} from "./squish.js"
 *
 * @typedef {object} Extras What squish has no field for.
 * @property {string} [label]
 * @property {number} [maxLength] Present on a text field.
 * @property {boolean} [seatless] It takes input, and a big screen may give it.
 * @property {[width: number, lines: number]} [wrap]
 * @property {number} [corner]
 * @property {[x: number, y: number, unit: number]} [origin]
 *
 * @typedef {SquishNode & Extras & {order: string, flags: number}} Entry
 */

import { ascii, readNode, SubType } from "./squish.js";

const [HAS_CAMERA, HAS_REMOVALS] = [1, 2];
export const Flag = { WORLD: 1, CLICK: 2, HOVER: 4, SMOOTH: 8, ANNOUNCE: 16, LOOP: 32, EFFECT: 64 };

const utf8 = new TextDecoder();

export class SceneView {
  /** @type {Map<number, Entry>} */
  entries = new Map();
  /** The world's x, y and width that fill the screen. */
  camera = [0, 0, 100];
  /** @type {Entry[] | null} Null once a node has come, gone or changed places. */
  #ordered = null;
  #version;

  /** @param {string} version */
  constructor(version) {
    this.#version = version;
  }

  /**
   * @param {DataView} payload
   * @param {boolean} keyframe
   * @returns {{entry: Entry, old: Entry | undefined}[]} The nodes that are new or changed.
   */
  apply(payload, keyframe) {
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
    const changes = [];
    while (at < bytes.length) {
      let entry;
      [entry, at] = this.#readEntry(payload, bytes, at);
      const old = before.get(entry.id);
      if (this.#ordered && old?.order === entry.order) this.#ordered[this.#indexOf(old)] = entry;
      else this.#ordered = null;
      this.entries.set(entry.id, entry);
      changes.push({ entry, old });
    }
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
    const [node, end] = readNode(bytes, nodesAt, this.#version);
    let at = end;
    for (let left = payload.getUint16(start + 4, true) - 1; left; left--) {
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
