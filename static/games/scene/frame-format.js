/**
 * Reads a frame's sections, entries and patches: the twin of engine/scene/runtime/frame_format.py.
 * Bytes that are no frame throw.
 *
 * @import {SquishNode} from "./squish.js"
 *
 * @typedef {object} Extras What squish has no field for.
 * @property {string} [label]
 * @property {number} [maxLength] Present on a text field.
 * @property {boolean} [seatless]
 * @property {[width: number, lines: number]} [wrap]
 * @property {number[]} [drag] The players who may drag it.
 * @property {boolean} [drop]
 * @property {number} [corner]
 * @property {[x: number, y: number, unit: number]} [origin]
 *
 * @typedef {object} Custom A node that squish has no class for. Its `numbers` are empty.
 * @property {string} [kind]
 * @property {Record<string, any>} [fields]
 * @property {Record<string, any>} [words] What players read.
 * @property {Uint8Array} [data]
 *
 * @typedef {SquishNode & Extras & Custom & {order: string, flags: number}} Entry
 *
 * @typedef {object} Patch
 * @property {[words?: object, fields?: object, goneWords?: string[], goneFields?: string[]]} edits
 * @property {{dropped: number, added: Uint8Array} | null} splice
 * @property {string | null} fill
 * @property {string | null} color
 */

import { ascii, moved, readNode, rgba } from "./squish.js";

export const CHUNK = 8; // tiles along each side of a tile map's chunk
const [HAS_CAMERA, HAS_REMOVALS, HAS_FOLLOWING, HAS_CONTROL] = [1, 2, 4, 8];
const [HAS_EFFECTS, HAS_PACKED, RESET] = [16, 32, 64];
const [PATCH, EDITS, SPLICE, FILL, COLOR] = [128, 1, 2, 4, 8];

const utf8 = new TextDecoder();

/** @param {Uint8Array} bytes */
const json = (bytes) => JSON.parse(utf8.decode(bytes));

class Reader {
  at = 0;

  /** @param {DataView} payload */
  constructor(payload) {
    this.payload = payload;
    this.bytes = new Uint8Array(payload.buffer, payload.byteOffset, payload.byteLength);
  }

  byte = () => this.payload.getUint8(this.at++);
  u16 = () => this.payload.getUint16((this.at += 2) - 2, true);
  u32 = () => this.payload.getUint32((this.at += 4) - 4, true);
  f32 = () => this.payload.getFloat32((this.at += 4) - 4, true);
  sized = () => this.take(this.varint());

  /** @param {number} count */
  take(count) {
    if (!(this.at + count <= this.bytes.length)) throw new RangeError("The frame is cut short.");
    return this.bytes.subarray(this.at, (this.at += count));
  }

  varint() {
    for (let [number, unit] = [0, 1]; ; unit *= 128) {
      const byte = this.byte();
      number += (byte % 128) * unit;
      if (byte < 128) return number;
    }
  }
}

/** @param {DataView} payload @param {string} version */
export function readFrame(payload, version) {
  const reader = new Reader(payload);
  const flags = reader.byte();
  const camera = flags & HAS_CAMERA ? [0, 1, 2].map(reader.f32) : null;
  const removed = [];
  for (let left = flags & HAS_REMOVALS && reader.u32(); left; left--) removed.push(reader.u32());
  const [following, control, effects, packed] = [
    HAS_FOLLOWING,
    HAS_CONTROL,
    HAS_EFFECTS,
    HAS_PACKED,
  ].map((flag) => (flags & flag ? reader.sized() : null));
  /** @type {[Entry[], Patch[]]} */
  const [entries, patches] = [[], []];
  while (reader.at < payload.byteLength) {
    const first = reader.byte();
    if (first & PATCH) patches.push(readPatch(reader, first));
    else entries.push(readEntry(reader, first, version));
  }
  return {
    reset: Boolean(flags & RESET),
    camera,
    removed,
    /** @type {[target: number, world: number[]] | null} */
    following: following && json(following),
    control,
    effects,
    packed,
    entries,
    patches,
  };
}

/** @param {Reader} reader @param {number} flags @param {string} version @returns {Entry} */
function readEntry(reader, flags, version) {
  const [orderBytes, extrasBytes, count] = [reader.byte(), reader.u16(), reader.u16()];
  const order = ascii(reader.take(orderBytes));
  const extras = extrasBytes ? json(reader.take(extrasBytes)) : {};
  if (!count) {
    const [id, kind, fields, words] = json(reader.sized());
    const data = reader.sized();
    return { ...extras, id, kind, fields, words, data, subType: 0, numbers: [], flags, order };
  }
  let node, piece;
  [node, reader.at] = readNode(reader.bytes, reader.at, version);
  for (let left = count - 1; left; left--) {
    [piece, reader.at] = readNode(reader.bytes, reader.at, version);
    if (node.text) node.text.text += piece.text?.text;
    else node.numbers.push(...piece.numbers);
  }
  if (extras.origin) {
    const [x, y, unit] = extras.origin;
    const scaled = node.numbers.map((number) => number * unit);
    node.numbers = moved(node, scaled, x, y);
  }
  return { ...extras, ...node, flags, order };
}

/** @param {Reader} reader @param {number} flags @returns {Patch} */
function readPatch(reader, flags) {
  return {
    edits: flags & EDITS ? json(reader.sized()) : [],
    splice: flags & SPLICE ? { dropped: reader.varint(), added: reader.sized() } : null,
    fill: flags & FILL ? rgba(reader.take(4)) : null,
    color: flags & COLOR ? rgba(reader.take(4)) : null,
  };
}
