/** A player's own shots in the browser, as tests/js/test_shooting.py calls them. */

import { Shooting } from "../../static/games/scene/motion/shooting.js";
import { NodeSet } from "../../static/games/scene/motion/solids.js";
import { TileMaps } from "../../static/games/scene/motion/tile-maps.js";
import { Shots } from "../../static/games/scene/shots.js";
import { SceneView } from "../../static/games/scene/view.js";

const REST = { x: 0, y: 0, angle: 0, scale: 1, opacity: 1 };

/**
 * What is drawn and played at each tick, with frames that come `delay` ticks late.
 * @param {{frame: string, control: any, held: boolean, presses: number, aim: number}[]} ticks
 *   The first has a keyframe. Each has the player's input, and what the server then sent.
 * @param {number} rate @param {number} delay
 */
export function play(ticks, rate, delay) {
  const view = new SceneView("1.4");
  const [shooting, shots] = [new Shooting(view, rate), new Shots(view)];

  /** @param {number} step */
  function receive(step) {
    const { frame: hex, control } = ticks[step];
    const [solids, targets] = [control?.shells.solid, control?.shells.hits].map(
      (roots) => new NodeSet(view, new TileMaps(), roots ?? [], control?.node),
    );
    shooting.shooter = control && { ...control, ...control.shells, obstacles: { solids, targets } };
    if (!hex) return [];
    const payload = new DataView(Uint8Array.from(Buffer.from(hex, "hex")).buffer);
    const asOf = (step * 1000) / rate;
    const frame = /** @type {any} */ ({ payload, keyframe: !step, step, previous: step - 1, asOf });
    const changes = view.apply(frame);
    const played = shooting.follow(frame, changes, [], null);
    return shots.follow(frame, changes).filter(({ id }) => !played.includes(id));
  }

  receive(0);
  return ticks.slice(1).map((tick, index) => {
    const step = index + 1;
    // A little late, so that rounding does not decide whether a shell has gone its reach.
    const now = (step * 1000) / rate + step * 1e-6;
    const played = step > delay ? receive(step - delay) : [];
    const body = view.poses.get(shooting.shooter?.node ?? 0)?.at(view.step);
    const moment = { now, dt: 1 / rate, step: view.step, clock: 0 };
    shooting.advance(moment, tick, body ? { ...body, aim: tick.aim } : null);
    const shells = [...view.ordered, ...shooting.entries].filter(({ fields }) => fields?.shot);
    const poses = shells.map(({ id }) =>
      shooting.override(id, view.poses.get(id)?.at(view.step) ?? REST),
    );
    const places = poses.filter(({ opacity }) => opacity).map(({ x, y }) => [x, y]);
    return { places, played: [...played, ...shooting.takePlayed()] };
  });
}
