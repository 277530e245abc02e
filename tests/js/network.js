/** The browser's stream, timeline and predictor against a modelled server, on a made-up clock. */

import { mock } from "node:test";

import { move } from "../../static/games/race/movement.js";
import { decodeDirection, encodeDirection } from "../../static/input/direction.js";
import { Stream } from "../../static/net/stream.js";
import { Predictor } from "../../static/render/predictor.js";
import { Track } from "../../static/render/track.js";

const RULES = {
  speed: 260,
  stepRate: 20,
  snapshotRate: 20,
  playerRadius: 18,
  width: 1e6,
  height: 1e6,
};
const STEP_MS = 50;
export const DRAW_MS = 16;

let now = 0;
globalThis.document = { hidden: false };
mock.method(performance, "now", () => now);
mock.timers.enable({ apis: ["setTimeout"] });

export function header({ keyframe = false, number, step = 0, heard = 0, stamp = 0, bytes = 1 }) {
  const data = new DataView(new ArrayBuffer(6 + bytes));
  data.setUint8(0, (keyframe ? 0x80 : 0) | (number & 0x7f));
  data.setUint16(1, step, true);
  data.setUint8(3, heard);
  data.setUint16(4, stamp, true);
  return data;
}

/** Which of these frames are passed on, and what is sent back. No timer runs, as in a hidden tab. */
export function receive(frames) {
  const sent = [];
  const stream = new Stream({
    send: (message) => sent.push(message.type ?? [...message]),
    roundTrip: 0,
  });
  stream.restart(RULES);
  return {
    steps: frames.map((frame) => stream.receive(header(frame), (now += STEP_MS))?.step ?? null),
    sent,
  };
}

/**
 * `delays` are one-way times in milliseconds, used in turn; nothing gets through during `stalls`.
 * `clock` gives each millisecond, and `deliver` calls what has arrived in it.
 */
export function link(delays, stalls) {
  const due = new Map();
  const pipe = () => {
    let [last, sent] = [0, 0];
    return (deliver) => {
      const arrival = now + 1 + delays[sent++ % delays.length];
      last = Math.max(
        last,
        arrival,
        stalls.find(([from, to]) => arrival >= from && arrival < to)?.[1] ?? 0,
      );
      due.set(last, [...(due.get(last) ?? []), deliver]);
    };
  };
  function* clock(seconds) {
    for (now = 0; now < seconds * 1000; now++, mock.timers.tick(1)) yield now;
  }
  const deliver = () => due.get(now)?.forEach((arrived) => arrived(now));
  return { up: pipe(), down: pipe(), deliver, clock };
}

/** The player turns a quarter every 700 ms and stops for the last 3 s, while another runs straight. */
export function play({ delays, stalls = [], seconds = 20 }) {
  const { up, down, deliver, clock } = link(delays, stalls);
  const server = { step: 65500, at: [5e5, 5e5], heading: [0, 0], heard: 0 };
  const take = ([, , heard, x, y]) =>
    Object.assign(server, { heard, heading: decodeDirection([...Int8Array.of(x, y)]) });
  const stream = new Stream({ send: (bytes) => up(() => take(bytes)), roundTrip: 2 * delays[0] });
  stream.restart(RULES);
  const own = new Predictor(RULES.stepRate, (from, heading, part) =>
    move(from, heading, RULES, part),
  );
  const other = new Track();
  const drawn = [];
  let seen = false;
  for (const now of clock(seconds)) {
    if (now % STEP_MS === 0) {
      const at = (server.at = move(server.at, server.heading, RULES));
      const data = header({
        keyframe: now === 0,
        number: server.step,
        step: server.step++ & 0xffff,
        heard: server.heard,
      });
      const run = (now / 1000) * RULES.speed;
      down((arrival) => {
        const frame = stream.receive(data, arrival);
        own.confirm(frame, at);
        other.push(frame, [run]);
        seen = true;
      });
    }
    deliver();
    if (now % DRAW_MS || !seen) continue;
    const moving = now > 1000 && now < (seconds - 3) * 1000;
    const steering = encodeDirection(
      moving
        ? [
            [1, 0],
            [0, 1],
            [-1, 0],
            [0, -1],
          ][Math.floor(now / 700) % 4]
        : [0, 0],
    );
    stream.steer(steering, now - DRAW_MS);
    const [dt, heading] = [DRAW_MS / 1000, decodeDirection(steering)];
    const [run] = other.at(stream.timeline.advance(now, dt));
    drawn.push({
      now,
      heading,
      own: own.advance({ now, dt }, heading, RULES.speed),
      other: run,
      delay: stream.timeline.delay,
    });
  }
  return { drawn, server: server.at, stride: (RULES.speed * DRAW_MS) / 1000 };
}
