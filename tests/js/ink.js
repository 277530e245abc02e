/** The browser's drawing code, with no page. */

import { createHash } from "node:crypto";
import { mock } from "node:test";

import * as ink from "../../static/games/scene/canvas/ink.js";
import { Picture } from "../../static/games/scene/canvas/picture.js";
import { SEND_MS, Sheet } from "../../static/games/scene/canvas/sheet.js";

mock.timers.enable({ apis: ["setTimeout"] });

export const constants = () => [ink.WIDTH, ink.HEIGHT, ink.MAX_BYTES, ink.COLORS, ink.WIDTHS];

export const stroke = (color, size, points) => [
  ...ink.stroke(color, size, points[0]),
  ...points.slice(1).flatMap((point, index) => ink.steps(points[index], point)),
];

/** Paints each drawing `step` bytes at a time, and runs out of time after every few points. */
export function paint(drawings, places) {
  return drawings.map(([bytes, step]) => {
    const picture = new Picture();
    const shown = new Uint8Array(4 * ink.WIDTH * ink.HEIGHT);
    let points = 0;
    for (let end = step; end < bytes.length + step; end += step) {
      while (!picture.paint(bytes, Math.min(end, bytes.length), () => ++points % 7));
      const { x, y, width, data = [] } = picture.raster.take() ?? {};
      for (let row = 0; row * 4 * width < data.length; row++) {
        const line = data.subarray(row * 4 * width, (row + 1) * 4 * width);
        shown.set(line, 4 * ((y + row) * ink.WIDTH + x));
      }
    }
    const at = ([x, y]) => [...shown.subarray(4 * (y * ink.WIDTH + x)).subarray(0, 3)];
    return { hash: createHash("sha1").update(shown).digest("hex"), colors: places.map(at) };
  });
}

/**
 * An artist adds one operation each display frame, over a network with `faults`: "down"
 * drops what is sent and what comes back, and "crash" also takes the server back by half.
 */
export function drawThrough(operations, faults) {
  const which = { node: 1, sheet: 0 };
  const messages = [];
  let [server, fault, replaced] = [[], "", 0];
  const sheet = new Sheet(({ at, ink: text }) => {
    messages.push(text.length);
    const bytes = [...Buffer.from(text, "base64")];
    if (!fault && at <= server.length) server.push(...bytes.slice(server.length - at));
  });
  sheet.follow(which, server, true);
  const own = sheet.bytes;
  for (let frame = 0; frame < operations.length + 300; frame++) {
    fault = faults[frame] ?? fault;
    if (faults[frame] === "crash")
      server = server.slice(0, operations.slice(0, frame / 2).flat().length);
    if (operations[frame]) sheet.add(operations[frame]);
    mock.timers.tick(SEND_MS / 6);
    if (!fault) sheet.follow(which, server, true);
    replaced += sheet.bytes !== own;
  }
  return { server, replaced, messages };
}

/** What is shown after the artist adds `own` to `theirs`, and the server then says `next`. */
function follow(theirs, own, next, sheetNumber, isArtist) {
  const sheet = new Sheet(() => {});
  sheet.follow({ node: 1, sheet: 0 }, theirs, true);
  sheet.add(own);
  sheet.follow({ node: 1, sheet: sheetNumber }, next, isArtist);
  return sheet.bytes;
}

export const followEach = (cases) => cases.map((each) => follow(...each));
