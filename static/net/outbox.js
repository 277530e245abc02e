/**
 * Actions that must not be lost, such as typed text. They go one at a time, and each is repeated
 * until the lobby answers `acted`. The lobby knows a repeat by its id, and applies it once.
 *
 * @import {Message} from "../games/contract.js"
 */

import { TEMPORARY_REFUSALS } from "./connection.js";

export class Outbox {
  /** @type {{message: Message, onAnswer?: (isApplied: boolean) => void}[]} */
  #waiting = [];
  #send;

  /** @param {(message: Message) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {object} action @param {(isApplied: boolean) => void} [onAnswer] */
  add(action, onAnswer) {
    const [id] = crypto.getRandomValues(new Uint32Array(1)); // a count would restart on a reload
    const message = { type: "act", action, id };
    if (this.#waiting.push({ message, onAnswer }) === 1) this.#sendFirst();
  }

  /** For when the game that they were meant for is over. */
  clear() {
    this.#waiting = [];
  }

  /** @param {Message} message */
  hear({ type, id, reason }) {
    const isFirst = id === this.#waiting[0]?.message.id;
    // An action that cannot even be read is refused with no id.
    const aboutFirst = id === undefined ? reason === "BAD_MESSAGE" : isFirst;
    const refused = type === "error" && aboutFirst && !TEMPORARY_REFUSALS.includes(reason);
    const answered = refused || (type === "acted" && isFirst);
    if (answered) this.#waiting.shift()?.onAnswer?.(!refused);
    // `state` follows every reconnection, and `pong` comes every few seconds.
    if (answered || type === "state" || type === "pong") this.#sendFirst();
  }

  #sendFirst() {
    if (this.#waiting.length) this.#send(this.#waiting[0].message);
  }
}
