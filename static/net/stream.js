/**
 * A live lobby's binary frames: snapshots down, steering and stamps up. See docs/protocol.md.
 *
 * Only an unbroken chain of frames is passed on. Stamps are echoed as frames arrive, never only
 * from a timer, because a hidden tab's timers all but stop.
 *
 * @import {Frame, Message, Rules} from "../games/contract.js"
 */

import { Timeline } from "./timeline.js";

const HEADER_BYTES = 6;
const STEERING_GAP_MS = 33;
const STEERING_LATELY_MS = 100; // if it changed this recently, the next change will carry the stamp

export class Stream {
  /** @type {Timeline | null} */
  timeline = null;
  #connection;
  #rates = "";
  /** @type {number | null} The next frame's number; null while waiting for a keyframe. */
  #expected = null;
  #stamp = 0;
  #echoed = true;
  /** @type {{bytes: Uint8Array, madeAt: number} | null} */
  #held = null;
  #number = 0;
  #sentAt = -Infinity;
  #timer = 0;
  #heard = -Infinity;
  /** @type {Map<number, number>} When each unacknowledged steering was made, by its number. */
  #unacknowledged = new Map();

  /** @param {{send(message: Message | Uint8Array): void, roundTrip: number}} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /**
   * Call it on each `state`. The server has then reset the player's steering, so it is sent again.
   * @param {Rules} rules
   */
  restart(rules) {
    const rates = `${rules.stepRate} ${rules.snapshotRate}`;
    if (rates !== this.#rates) this.timeline = new Timeline(rules);
    this.#rates = rates;
    this.#expected = null;
    this.#unacknowledged.clear();
    if (this.#held) this.#held.madeAt = performance.now();
    this.#flush();
  }

  /** Call it when the game changes: each game has its own steering format. */
  forgetSteering() {
    this.#held = null;
  }

  /** @param {DataView} data @param {number} now @returns {Frame | null} */
  receive(data, now) {
    this.#echo(data.getUint16(4, true), now);
    const { timeline } = this;
    if (!timeline) return null;
    const previous = timeline.newest;
    timeline.arrive(data.getUint16(1, true), now);
    if (data.byteLength === HEADER_BYTES) return null;

    const madeAt = this.#unacknowledged.get(data.getUint8(3));
    if (madeAt !== undefined) timeline.acknowledge((this.#heard = madeAt));
    this.#unacknowledged.delete(data.getUint8(3));

    const [keyframe, number] = [data.getUint8(0) > 0x7f, data.getUint8(0) & 0x7f];
    if (!keyframe && number !== this.#expected) {
      if (this.#expected !== null) this.#connection.send({ type: "resync" });
      return (this.#expected = null);
    }
    this.#expected = (number + 1) & 0x7f;
    const payload = new DataView(data.buffer.slice(HEADER_BYTES));
    return {
      payload,
      keyframe,
      step: timeline.newest,
      previous,
      asOf: timeline.asOf(this.#connection.roundTrip),
      heard: this.#heard,
      count: data.getUint16(1, true),
    };
  }

  /** @param {ArrayLike<number>} steering @param {number} madeAt */
  steer(steering, madeAt) {
    const bytes = Uint8Array.from(steering);
    if (bytes.join() === this.#held?.bytes.join()) return;
    this.#held = { bytes, madeAt };
    const wait = this.#sentAt + STEERING_GAP_MS - performance.now();
    if (wait <= 0 || document.hidden) this.#flush();
    else this.#timer ||= setTimeout(() => this.#flush(), wait);
  }

  #flush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!this.#held) return;
    this.#number = (this.#number % 255) + 1;
    this.#unacknowledged.set(this.#number, this.#held.madeAt);
    this.#sentAt = performance.now();
    this.#send(this.#number, ...this.#held.bytes);
  }

  /** @param {number} stamp @param {number} now */
  #echo(stamp, now) {
    if (stamp !== this.#stamp) this.#echoed = false;
    this.#stamp = stamp;
    if (this.#echoed) return;
    if (now - this.#sentAt > STEERING_LATELY_MS) this.#send();
    else setTimeout(() => this.#echoed || this.#send(), STEERING_LATELY_MS); // if no frame follows
  }

  /** @param {number[]} rest */
  #send(...rest) {
    this.#echoed = true;
    this.#connection.send(Uint8Array.of(this.#stamp, this.#stamp >> 8, ...rest));
  }
}
