/**
 * The connection to one lobby. It opens a new socket whenever one fails.
 *
 * Once it has a token it resumes after any break. It ends only when the player leaves or the server
 * unseats them, so a tab whose seat was taken over by another never takes it back.
 *
 * @import {Message} from "../games/contract.js"
 *
 * @typedef {object} Listener
 * @property {(message: Message) => void} hear
 * @property {(frame: DataView) => void} receive
 * @property {(error: Message) => void} end The last call that the listener gets.
 */

import { t } from "../ui/language.js";

const PING_MS = 2000;
const UNANSWERED_PINGS = 3; // in a row, with no other message either, mean a dead socket
const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 3000;
const FIRST_TRIES = 3; // before giving up, while there is no seat to resume
export const TEMPORARY_REFUSALS = ["TRY_AGAIN", "RATE_LIMITED"]; // worth another try
const UNREACHABLE = {
  type: "error",
  reason: "UNREACHABLE",
  message: t("The server cannot be reached. Check your connection and try again."),
};

export class Connection {
  /** @type {number[]} */
  #roundTrips = [];
  #request;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #joined = false;
  #failures = 0;
  #unanswered = 0;
  /** @type {number[]} */
  #pings = [];
  #retry = 0;
  #ending = new AbortController();
  ended = this.#ending.signal;

  /** @param {Message} request The first message. @param {Listener} listener */
  constructor(request, listener) {
    this.#request = request;
    this.#listener = listener;
    const signal = this.ended;
    const pinging = setInterval(() => this.#ping(), PING_MS);
    signal.addEventListener("abort", () => clearInterval(pinging));
    const wake = () => this.#socket || this.#connect();
    addEventListener("online", wake, { signal });
    document.addEventListener("visibilitychange", wake, { signal });
    this.#connect();
  }

  /** In milliseconds, and 0 until known. The lower of the last two: a busy page delays one. */
  get roundTrip() {
    return this.#roundTrips.length && Math.min(...this.#roundTrips);
  }

  /** @returns {"up" | "silent" | "down"} Silent: a ping has gone unanswered for PING_MS. */
  get health() {
    return !this.#joined ? "down" : this.#unanswered > 1 ? "silent" : "up";
  }

  /** Dropped unless the player is in the lobby. @param {Message | Uint8Array} message */
  send(message) {
    if (this.#joined) this.#write(message);
  }

  /** The seat is held, unless `leave` was sent first. */
  close() {
    this.#closeSocket();
    clearTimeout(this.#retry);
    this.#ending.abort();
  }

  /** @param {Message | Uint8Array} message */
  #write(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(message instanceof Uint8Array ? message : JSON.stringify(message));
  }

  #connect() {
    clearTimeout(this.#retry);
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws/play`);
    this.#socket = socket;
    this.#unanswered = 0;
    this.#pings = [];
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#ping();
      this.#write(this.#request);
    };
    socket.onclose = () => this.#reconnect();
    socket.onmessage = ({ data }) => {
      this.#unanswered = 0;
      if (typeof data === "string") this.#hear(JSON.parse(data));
      else this.#listener.receive(new DataView(data));
    };
  }

  /** @param {Message} message */
  #hear(message) {
    if (message.type === "pong") {
      // Safari and Firefox count whole milliseconds, and 0 would read as "not known".
      const roundTrip = Math.max(performance.now() - (this.#pings.shift() ?? 0), 1);
      this.#roundTrips = [...this.#roundTrips.slice(-1), roundTrip];
    } else if (message.type === "joined") {
      this.#request = { type: "resume", token: message.token };
      this.#joined = true;
      this.#failures = 0;
    } else if (message.type === "error" && (message.unseated || !this.#joined)) {
      const resuming = this.#request.type === "resume" && !message.unseated;
      return resuming && TEMPORARY_REFUSALS.includes(message.reason)
        ? this.#reconnect()
        : this.#end(message);
    }
    this.#listener.hear(message);
  }

  /** Counting pings, not seconds, keeps a hidden tab's slowed timers from dropping a good socket. */
  #ping() {
    if (!this.#socket) return;
    if (this.#unanswered++ >= UNANSWERED_PINGS) return this.#reconnect();
    if (this.#socket.readyState === WebSocket.OPEN) this.#pings.push(performance.now());
    this.#write({ type: "ping" });
  }

  #reconnect() {
    this.#closeSocket();
    if (++this.#failures >= FIRST_TRIES && this.#request.type !== "resume")
      return this.#end(UNREACHABLE);
    // Randomised, so that a restarted server does not get everyone at once.
    const wait = Math.min(FIRST_RETRY_MS * 2 ** (this.#failures - 1), LAST_RETRY_MS);
    this.#retry = setTimeout(() => this.#connect(), wait * (0.5 + Math.random() / 2));
  }

  /** @param {Message} error */
  #end(error) {
    this.close();
    this.#listener.end(error);
  }

  #closeSocket() {
    if (this.#socket)
      Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close();
    this.#socket = null;
    this.#joined = false;
  }
}
