/**
 * The lobby's steps on this device's clock: which step to draw, and which input a frame reflects.
 *
 * The drawn step only moves forwards, and never passes the newest frame. It trails by one snapshot
 * plus the jitter seen lately, and gets there by running a little fast or slow.
 */

const FLOOR_WINDOW_MS = 750; // longer than a stall, yet short enough to follow a server that skips
const JITTER_WINDOW_MS = 4000;
const JITTER_COVERED = 0.9; // the share of frames that should arrive before they are drawn
const MARGIN_MS = 10;
const MAX_JITTER_MS = 250; // a longer delay would make other players lag visibly
const CATCH_UP_MS = 400; // this far behind, drawing runs at its top speed of 2×
const SLOWEST = 0.7;
const SKIP_MS = 1500; // further behind than this, as after a hidden tab, drawing jumps ahead
const SILENCE_MS = 5000; // a quiet lobby still sends a stamp every 3 s or so
const MAX_CLOCK_HOLD_MS = 500; // the clock waits out jitter, and goes back only after a real pause
const LATENCY_SAMPLES = 15;
const MAX_QUEUEING_MS = 80; // the longest that an input waits to be sent and applied, beyond the ping

/** @param {number[]} values @param {number} part */
const percentile = (values, part) =>
  [...values].sort((a, b) => a - b)[Math.floor(values.length * part)];

export class Timeline {
  /** How far the drawing aims to trail the quickest frames, in milliseconds. */
  delay = 0;
  /** The newest step, unwrapped. It never goes back, even when the server's count does. */
  newest = 0;
  #drawn = -Infinity;
  #stepMs;
  #snapshotMs;
  /** @type {number | null} */
  #count = null;
  /** When step 0 would have arrived, had it been as quick as the quickest recent frame. */
  #floor = 0;
  /** The floor as of the last new step. A quiet lobby's stamps repeat an old one. */
  #clockZero = 0;
  #clockMs = 0;
  /** @type {{at: number, zero: number, late: number}[]} */
  #arrivals = [];
  /** @type {number[]} Milliseconds from an input to a frame that reflects it. */
  #latencies = [];

  /** @param {{stepRate: number, snapshotRate: number}} rules */
  constructor({ stepRate, snapshotRate }) {
    this.#stepMs = 1000 / stepRate;
    this.#snapshotMs = 1000 / snapshotRate;
  }

  /** @param {number} count A frame's 16-bit step count. @param {number} now */
  arrive(count, now) {
    const ahead = ((count - (this.#count ?? count)) << 16) >> 16;
    const isNewStep = count !== this.#count;
    this.newest += ahead < 0 ? 1 : ahead;
    this.#count = count;
    const zero = now - this.newest * this.#stepMs;
    const arrivals = this.#arrivals;
    while (arrivals[0]?.at < now - JITTER_WINDOW_MS) arrivals.shift();
    this.#floor = zero;
    for (const each of arrivals) {
      if (each.at > now - FLOOR_WINDOW_MS) this.#floor = Math.min(this.#floor, each.zero);
    }
    if (isNewStep) this.#clockZero = this.#floor;
    arrivals.push({ at: now, zero, late: zero - this.#floor });
    const jitter = percentile(
      arrivals.map(({ late }) => late),
      JITTER_COVERED,
    );
    this.delay = this.#snapshotMs + MARGIN_MS + Math.min(jitter, MAX_JITTER_MS);
  }

  /** @param {number} madeAt The time of the input that the newest frame acknowledges. */
  acknowledge(madeAt) {
    const inForce = (this.#snapshotMs + this.#stepMs) / 2; // how long it has applied, on average
    this.#latencies.push(this.#due() - madeAt - inForce);
    if (this.#latencies.length > LATENCY_SAMPLES) this.#latencies.shift();
  }

  /**
   * The time up to which the newest frame includes this player's input.
   * @param {number} roundTrip In milliseconds. It is the estimate until an input is acknowledged.
   *   After that it caps the measured latency, which a page that was still loading can inflate.
   */
  asOf(roundTrip) {
    const latency = percentile(this.#latencies, 0.5) ?? roundTrip - this.#stepMs / 2;
    return this.#due() - Math.min(latency, roundTrip + MAX_QUEUEING_MS);
  }

  /** The step to draw. @param {number} now @param {number} dt Seconds since the last call. */
  advance(now, dt) {
    const wanted = now - this.#floor - this.delay;
    const behind = wanted - this.#drawn * this.#stepMs - dt * 1000;
    const speed = Math.min(Math.max(1 + behind / CATCH_UP_MS, SLOWEST), 2);
    const next = behind > SKIP_MS ? wanted : this.#drawn * this.#stepMs + dt * 1000 * speed;
    return (this.#drawn = Math.min(next / this.#stepMs, this.newest));
  }

  /** The lobby's step by now, which runs on between frames. @param {number} now */
  clock(now) {
    const heardAt = this.#arrivals.at(-1)?.at ?? -Infinity;
    const ms = Math.max(Math.min(now, heardAt + SILENCE_MS) - this.#clockZero, 0);
    if (ms > this.#clockMs || ms < this.#clockMs - MAX_CLOCK_HOLD_MS) this.#clockMs = ms;
    return this.#clockMs / this.#stepMs;
  }

  #due() {
    return this.#floor + this.newest * this.#stepMs;
  }
}
