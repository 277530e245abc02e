/** Runs the race's browser twins on vectors from the engine. */

import { move } from "../../static/games/race/movement.js";
import { NamePlaces } from "../../static/games/race/name-places.js";
import { RaceView } from "../../static/games/race/view.js";
import { decodeDirection, encodeDirection } from "../../static/input/direction.js";
import { readReplay } from "../../static/net/replay.js";

export const encode = (headings) => headings.map((heading) => encodeDirection(heading.map(Number)));

export const step = (cases) =>
  cases.map(({ from, steering, rules }) => move(from, decodeDirection(steering), rules));

export function placeNames(racers, radius, height) {
  const places = new NamePlaces(racers, radius);
  return racers.map(({ x, y, width }) => places.take(x, y, width, height, false) ?? null);
}

/** The view after each frame of a replay. */
export function decode(file) {
  const view = new RaceView();
  const views = [];
  for (const record of readReplay(Uint8Array.from(Buffer.from(file, "hex")).buffer)) {
    if (record.message) {
      view.hear(record.message, record.step);
      continue;
    }
    view.apply(new DataView(record.payload), record.keyframe);
    views.push({
      racers: [...view.racers].map(([id, { x, y, score }]) => [id, x, y, score]),
      orbs: [...view.orbs].map(([id, at]) => [id, ...at]),
    });
  }
  return views;
}

/** The live board, as [id, score, place], of a viewer who got these texts and payloads. */
export function board(received) {
  const view = new RaceView();
  for (const [step, { message, payload, keyframe }] of received.entries()) {
    if (message) view.hear(message, step);
    else view.apply(new DataView(Uint8Array.from(payload).buffer), keyframe);
  }
  return view.standings().map(({ id, score, place }) => [id, score, place]);
}
