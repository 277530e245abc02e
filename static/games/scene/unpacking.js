/**
 * Applies the records of a packed section: the twin of engine/scene/runtime/unpacking.py, with the
 * constants of packing.py. Bad records throw.
 *
 * @import {Entry, Patch, readFrame} from "./frame-format.js"
 * @import {Glide} from "./poses.js"
 *
 * @typedef {{entry: Entry, numbers: number[]}} Described Its numbers are hundredths from its anchor.
 * @typedef {object} Shown A node that the client has a handle for.
 * @property {Entry} entry As it is now.
 * @property {Described} described
 * @property {number[]} values By channel, in the wire's steps; for one that glides, where it will end.
 * @property {number[]} moves
 * @property {(Glide | null)[]} glides In ticks and the wire's steps.
 */

import { EASES, REST } from "./poses.js";
import { moved } from "./squish.js";

const [ANCHOR_X, ANCHOR_Y] = [5, 6];
export const STEPS = [100, 100, 4, 1000, 100, 100, 100];
const AT_REST = [0, 0, 0, 1000, 100, 0, 0];
const CAMERA_STEPS = 100;
const [HIDE, SHOW] = [0, 1];
const [MOVED, TURNED, SHIFTED, PATCHED, SCALED, FADED, RESTATED] = [1, 2, 4, 8, 16, 32, 64];
const CHANGE_OF = [MOVED, MOVED, TURNED, SCALED, FADED, SHIFTED, SHIFTED];
const REMEMBERED = 1024;
const [VALUE_ORDER, ID_ORDER, REFERENCE_ORDER] = [10, 3, 3];

class BitReader {
  #at = 0;
  #bytes;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  /** Numbers pass 32 bits, so they are not shifted. @param {number} count */
  bits(count, number = 0) {
    if (this.#at + count > 8 * this.#bytes.length) throw new RangeError("The frame is cut short.");
    for (; count; count--, this.#at++)
      number = 2 * number + ((this.#bytes[this.#at >> 3] >> (~this.#at & 7)) & 1);
    return number;
  }

  unsigned(order = 0) {
    let zeros = 0;
    while (!this.bits(1)) zeros++;
    return this.bits(zeros + order, 1) - 2 ** order;
  }

  signed(order = 0) {
    const number = this.unsigned(order);
    return number % 2 ? (number + 1) / 2 : 0 - number / 2;
  }
}

/** @template T @param {T | undefined} thing @returns {T} */
function known(thing) {
  if (thing === undefined) throw new RangeError("The frame refers to something that was not sent.");
  return thing;
}

export class Unpacker {
  tick = 0;
  #camera = [0, 0, 0];
  /** @type {Map<number, Shown>} */
  #handles = new Map();
  /** @type {Described[]} */
  #remembered = [];
  #lastId = 0;
  #lastOrder = "";

  /**
   * @param {ReturnType<typeof readFrame>} frame
   * @param {Uint8Array} packed
   * @returns {{camera: number[] | null, hidden: number[], changed: Shown[]}} A node may be in both.
   */
  apply({ reset, entries, patches }, packed) {
    if (reset) {
      [this.tick, this.#camera, this.#lastId, this.#lastOrder] = [0, [0, 0, 0], 0, ""];
      for (const { moves } of this.#handles.values()) moves.fill(0);
    }
    const bits = new BitReader(packed);
    this.tick += bits.unsigned(1);
    let camera = null;
    if (bits.bits(1)) {
      this.#camera = this.#camera.map((number) => number + bits.signed());
      camera = this.#camera.map((number) => number / CAMERA_STEPS);
    }
    /** @type {[number[], Shown[]]} */
    const [hidden, changed] = [[], []];
    const [nextEntry, nextPatch] = [entries.values(), patches.values()];
    for (let [left, handle] = [bits.unsigned(), -1]; left; left--) {
      handle += 1 + bits.unsigned();
      const code = bits.unsigned();
      let shown = this.#handles.get(handle);
      if (shown && code <= SHOW) hidden.push(shown.entry.id);
      if (code === HIDE) {
        const { described } = known(shown);
        if (bits.bits(1)) this.#remembered.push(described);
        this.#handles.delete(handle);
        continue;
      }
      if (code === SHOW) this.#handles.set(handle, (shown = this.#show(bits, nextEntry)));
      else this.#change(bits, known(shown), code - SHOW, nextPatch);
      changed.push(known(shown));
    }
    if (this.#remembered.length > 2 * REMEMBERED)
      this.#remembered = this.#remembered.slice(-REMEMBERED);
    return { camera, hidden, changed };
  }

  /** @param {BitReader} bits @param {Iterator<Entry>} entries @returns {Shown} */
  #show(bits, entries) {
    const back = bits.unsigned(REFERENCE_ORDER);
    let described, pose;
    if (back) {
      described = known(this.#remembered.at(-back));
      this.#lastId += bits.signed(ID_ORDER);
      this.#lastOrder = this.#lastOrder.slice(0, this.#lastOrder.length - bits.unsigned());
      for (let left = bits.unsigned(); left; left--)
        this.#lastOrder += String.fromCharCode(bits.bits(8));
      pose = this.#pose(bits);
    } else {
      const entry = known(entries.next().value);
      [this.#lastId, this.#lastOrder] = [entry.id, entry.order];
      pose = this.#pose(bits);
      const hundredths = entry.numbers.map((/** @type {number} */ each) => Math.round(each * 100));
      const numbers = moved(entry, hundredths, -pose.values[ANCHOR_X], -pose.values[ANCHOR_Y]);
      this.#remembered.push((described = { entry, numbers }));
    }
    const entry = placed(described, this.#lastId, this.#lastOrder, pose.values);
    return { entry, described, ...pose };
  }

  /** @param {BitReader} bits @param {Shown} shown @param {number} changed @param {Iterator<Patch>} patches */
  #change(bits, shown, changed, patches) {
    const [x, y] = shown.values.slice(ANCHOR_X);
    if (changed & RESTATED) Object.assign(shown, this.#pose(bits));
    else
      CHANGE_OF.forEach((change, channel) => {
        if (changed & change) shown.values[channel] += shown.moves[channel] += bits.signed();
      });
    if (changed & PATCHED) shown.described = patched(shown.described, known(patches.next().value));
    if (changed & PATCHED || x !== shown.values[ANCHOR_X] || y !== shown.values[ANCHOR_Y])
      shown.entry = placed(shown.described, shown.entry.id, shown.entry.order, shown.values);
  }

  /** @param {BitReader} bits */
  #pose(bits) {
    const values = AT_REST.map((rest) => rest + (bits.bits(1) && bits.signed(VALUE_ORDER)));
    const gliding = bits.unsigned();
    let [elapsed, left, ease] = [0, 0, 0];
    const glides = REST.map((_, channel) => {
      if (!((gliding >> channel) & 1)) return null;
      if (bits.bits(1)) [elapsed, left, ease] = [bits.unsigned(), bits.unsigned(), bits.unsigned()];
      known(left ? EASES[ease] : undefined);
      const to = values[channel];
      const from = to - bits.signed(VALUE_ORDER);
      return { start: this.tick - elapsed, end: this.tick + left, from, to, ease };
    });
    return { values, glides, moves: AT_REST.map(() => 0) };
  }
}

/** @param {Described} described @param {number} id @param {string} order @param {number[]} values */
function placed({ entry, numbers }, id, order, values) {
  const hundredths = moved(entry, numbers, values[ANCHOR_X], values[ANCHOR_Y]);
  return { ...entry, id, order, numbers: hundredths.map((number) => number / 100) };
}

/** @param {Described} described @param {Patch} patch @returns {Described} */
function patched({ entry, numbers }, { edits, splice, fill, color }) {
  const [words, fields, goneWords, goneFields] = edits;
  entry = { ...entry };
  if (entry.kind) {
    entry.words = edited(entry.words, words, goneWords);
    entry.fields = edited(entry.fields, fields, goneFields);
    if (splice) entry.data = spliced(known(entry.data), splice);
    return { entry, numbers };
  }
  if (entry.text) entry.text = { ...entry.text, ...words };
  if (fill) entry.fill = fill;
  if (color) entry.color = color;
  if (splice) {
    const bytes = spliced(new Uint8Array(Int16Array.from(numbers).buffer), splice);
    numbers = [...new Int16Array(bytes.buffer)];
  }
  return { entry, numbers };
}

/** The same object if nothing in it changes. @param {any} old @param {object} [changes] @param {string[]} [gone] */
function edited(old, changes = {}, gone = []) {
  if (!Object.keys(changes).length && !gone.length) return old;
  const next = { ...old, ...changes };
  for (const key of gone) delete next[key];
  return next;
}

/** @param {Uint8Array} data @param {{dropped: number, added: Uint8Array}} splice */
function spliced(data, { dropped, added }) {
  const kept = data.subarray(0, data.length - dropped);
  const joined = new Uint8Array(kept.length + added.length);
  joined.set(kept);
  joined.set(added, kept.length);
  return joined;
}
