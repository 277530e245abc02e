/** The browser's movement and prediction, as tests/js/test_motion_twins.py calls them. */

import { move, reach } from "../../static/games/scene/motion/movement.js";
import { Prediction } from "../../static/games/scene/motion/prediction.js";
import { Riding } from "../../static/games/scene/motion/riding.js";
import { NodeSet, worldEdges } from "../../static/games/scene/motion/solids.js";
import { TileMaps } from "../../static/games/scene/motion/tile-maps.js";
import { SceneView } from "../../static/games/scene/view.js";
import { Stream } from "../../static/net/stream.js";
import { DRAW_MS, header, link } from "./network.js";

/** For each scene, the body after each of its steps, among the solids that its keyframe has. */
export function steps(scenes) {
  return scenes.map(({ keyframe, control, seconds, vectors }) => {
    const [view, maps] = [new SceneView("1.4"), new TileMaps()];
    const payload = new DataView(Uint8Array.from(Buffer.from(keyframe, "hex")).buffer);
    maps.follow(view, view.apply({ payload, keyframe: true, step: 1, previous: 0 }));
    const solids = new NodeSet(view, maps, control.solid, control.node);
    return vectors.map(({ state, input }) => {
      const body = { ...control, ...state };
      const near = solids.near(body.x, body.y, reach(body, seconds), 1);
      move(body, ...input, [...near, ...worldEdges(control.world)], seconds);
      return Object.fromEntries(Object.keys(state).map((name) => [name, body[name]]));
    });
  });
}

/**
 * A body in an empty world of 60 by 60, played by a modelled server and drawn by the prediction.
 * `script` has, from a time in milliseconds, the heading and whether Jump is held.
 */
export function play({ settings, script, delays, seconds }) {
  const [rate, edges] = [25, worldEdges([60, 60])];
  const { up, down, deliver, clock } = link(delays, []);
  const rest = { vx: 0, vy: 0, coyote: 0, buffer: 0, onGround: false, rising: false };
  const body = { shape: [0, 0, 3], x: 10, y: 56.99, ...rest, ...settings };
  const server = { heard: 0, steering: [0, 0, 0, 0], jumps: 0 };
  const take = ([, , heard, ...rest]) =>
    Object.assign(server, { heard, steering: [...Int8Array.from(rest)] });
  const stream = new Stream({ send: (bytes) => up(() => take(bytes)), roundTrip: 2 * delays[0] });
  stream.restart({ stepRate: rate, snapshotRate: rate });
  const [prediction, drawn] = [new Prediction(rate), []];
  let intent = { heading: [0, 0], jumping: false, jumps: 0 };
  for (const now of clock(seconds)) {
    if (now % (1000 / rate) === 0) {
      const [x, y, held, jumps] = server.steering;
      move(body, x, y, held, jumps !== server.jumps, edges, 1 / rate);
      server.jumps = jumps;
      const [step, sent] = [(now * rate) / 1000, { ...body }];
      const data = header({ keyframe: !now, number: step, step, heard: server.heard });
      down((arrival) => prediction.confirm(stream.receive(data, arrival), sent));
    }
    deliver();
    if (now % DRAW_MS) continue;
    const [, heading, jumping] = script.findLast(([from]) => from <= now);
    intent = { heading, jumping, jumps: intent.jumps + (jumping && !intent.jumping) };
    stream.steer([...heading, +jumping, intent.jumps], now - DRAW_MS);
    const moment = { now, dt: DRAW_MS / 1000 };
    prediction.note(moment, intent);
    const at = prediction.advance(moment, () => edges);
    if (at) drawn.push({ now, at, ...intent });
  }
  return { drawn, server: [body.x, body.y] };
}

/** Where a body that the server carries is drawn, from its floor as that is drawn two steps late. */
export function ride({ velocity: [vx, vy], frames }) {
  const [rate, prediction, riding] = [25, new Prediction(25), new Riding()];
  const rest = { vx: 0, vy: 0, coyote: 0.1, buffer: 0, onGround: true, rising: false };
  const body = { shape: [2, 2, 1], speed: 30, gravity: 300, jump: 20, ...rest };
  const place = (id, step) => (id ? [(vx * step) / rate, (vy * step) / rate] : null);
  const near = (_x, _y, _reach, step) => {
    const [x, y] = place(1, step);
    return [{ left: x - 10, top: y, right: x + 10, bottom: y + 2, radius: 0, id: 1 }];
  };
  let newest = -1;
  return Array.from({ length: frames }, (_, frame) => {
    const now = frame * DRAW_MS;
    const moment = { now, dt: DRAW_MS / 1000, step: (now * rate) / 1000 - 2 };
    const step = Math.floor((now * rate) / 1000);
    if (step > newest) {
      const [x, y] = place(1, step);
      const sent = { asOf: now, heard: 0, step, previous: newest };
      prediction.confirm(sent, { ...body, x, y: y - 3.001 });
      newest = step;
    }
    prediction.carry(riding.moved({ place }, step));
    const at = prediction.advance(moment, (...area) => near(...area, step));
    const floor = place(1, moment.step);
    return riding.stand(at, body, { near, place }, step, moment).map((it, n) => it - floor[n]);
  });
}
