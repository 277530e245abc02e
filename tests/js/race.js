/** Runs the race's browser twins on vectors from the engine. */

import { move } from "../../static/games/race/movement.js";
import { RaceView } from "../../static/games/race/view.js";
import { decodeDirection, encodeDirection } from "../../static/input/direction.js";
import { readTape } from "../../static/net/tape.js";

export const encode = (headings) => headings.map((heading) => encodeDirection(heading.map(Number)));

export const step = (cases) =>
  cases.map(({ from, steering, rules }) => move(from, decodeDirection(steering), rules));

/** The picture after each frame of a replay. */
export function decode(tape) {
  const view = new RaceView();
  const pictures = [];
  for (const record of readTape(Uint8Array.from(Buffer.from(tape, "hex")).buffer)) {
    if (record.message) {
      view.hear(record.message, record.step);
      continue;
    }
    view.apply(new DataView(record.payload), record.keyframe);
    pictures.push({
      racers: [...view.racers].map(([id, { x, y, score }]) => [id, x, y, score]),
      orbs: [...view.orbs].map(([id, at]) => [id, ...at]),
    });
  }
  return pictures;
}
