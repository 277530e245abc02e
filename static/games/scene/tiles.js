/**
 * Tile maps: the twin of engine/scene/tiles.py. A map's entry says what its kinds of tile are, and
 * each chunk's says which kind is where.
 *
 * @import {Pictures} from "./pictures.js"
 * @import {Entry} from "./view.js"
 */

import { CHUNK } from "./frame-format.js";
import { cssColor } from "./pictures.js";

/**
 * Tiles begin and end on whole device pixels, so that they have no seams and are plain copies.
 * @param {CanvasRenderingContext2D} context It draws in device pixels, from the layer's origin.
 * @param {Entry} chunk
 * @param {Entry} map
 * @param {number[]} scale Device pixels to a unit, across and down.
 * @param {Pictures} pictures
 */
export function paintChunk(context, chunk, map, [scaleX, scaleY], pictures) {
  const { at, tileSize, looks } = map.fields ?? {};
  const { data = [], fields } = chunk;
  const [across, down] = [tileSize * scaleX, tileSize * scaleY];
  const [lefts, tops] = [
    edges(at[0] * scaleX, across, fields?.at[0]),
    edges(at[1] * scaleY, down, fields?.at[1]),
  ];
  const [width, height] = [Math.ceil(across), Math.ceil(down)];
  /** @type {(HTMLCanvasElement | undefined)[]} By kind. */
  const found = [];
  for (let index = 0; index < data.length; index++) {
    const [kind, column, row] = [data[index], index % CHUNK, Math.floor(index / CHUNK)];
    const [look, left, top] = [looks[kind - 1], lefts[column], tops[row]];
    if (look?.color) {
      let end = column + 1;
      for (; end < CHUNK && data[index + 1] === kind; end++) index++;
      context.fillStyle = cssColor(look.color);
      context.fillRect(left, top, lefts[end] - left, tops[row + 1] - top);
    } else if (look) {
      const picture = (found[kind] ??= pictures.get(look, width));
      if (picture) context.drawImage(picture, left, top, width, height);
    }
  }
}

/** @param {number} origin @param {number} size @param {number} first */
const edges = (origin, size, first) =>
  Array.from(
    { length: CHUNK + 1 },
    (_, at) => Math.round(origin) + Math.round((first + at) * size),
  );
