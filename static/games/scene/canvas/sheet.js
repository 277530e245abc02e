/**
 * One canvas's bytes on this device: the server's, and then whatever its artist has added here.
 *
 * Each message says where its bytes belong, so the server takes none twice and none after a gap.
 * What the server does not send back in time is sent again, which also mends a crash's rollback.
 */

import { lengthOf, MAX_BYTES } from "./ink.js";

export const SEND_MS = 100; // a viewer pays a frame's headers for each message
const RESEND_MS = 1000;
const MESSAGE_BYTES = 2000; // in base64, well inside a socket's limit

export class Sheet {
  /** @type {number[]} Replaced when it changes in any way but growing. */
  bytes = [];
  /** Which canvas this is, and which sheet of it. Wiping a canvas gives it a new one. */
  #which = { node: 0, sheet: 0 };
  #confirmed = 0;
  #sent = 0;
  #waited = 0; // since the server last confirmed any
  #timer = 0;
  #send;

  /** @param {(ink: {node: number, sheet: number, at: number, ink: string}) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /**
   * @param {{node: number, sheet: number}} which
   * @param {ArrayLike<number>} theirs All that the server has.
   * @param {boolean} isArtist
   */
  follow(which, theirs, isArtist) {
    const isKept =
      which.node === this.#which.node &&
      which.sheet === this.#which.sheet &&
      (isArtist || theirs.length >= this.bytes.length) &&
      this.bytes.every((byte, at) => at >= theirs.length || byte === theirs[at]);
    if (!isKept) [this.bytes, this.#which, this.#sent] = [[], which, 0];
    for (let at = this.bytes.length; at < theirs.length; at++) this.bytes.push(theirs[at]);
    if (theirs.length !== this.#confirmed) this.#waited = 0;
    this.#confirmed = theirs.length;
    this.#sent = Math.max(this.#sent, theirs.length);
    if (!this.#timer) this.#flush();
  }

  /** @param {number[]} ops @returns {boolean} False if the drawing has no room for them. */
  add(ops) {
    if (this.bytes.length + ops.length > MAX_BYTES) return false;
    this.bytes.push(...ops);
    if (!this.#timer) this.#flush();
    return true;
  }

  close() {
    clearTimeout(this.#timer);
  }

  #flush() {
    const { bytes } = this;
    this.#timer = 0;
    if (this.#confirmed === bytes.length) return;
    if ((this.#waited += SEND_MS) > RESEND_MS) [this.#sent, this.#waited] = [this.#confirmed, 0];
    const at = this.#sent;
    while (this.#sent < Math.min(bytes.length, at + MESSAGE_BYTES))
      this.#sent += lengthOf(bytes[this.#sent]);
    const ink = btoa(String.fromCharCode(...bytes.slice(at, this.#sent)));
    this.#timer = setTimeout(() => this.#flush(), SEND_MS);
    if (ink) this.#send({ ...this.#which, at, ink });
  }
}
