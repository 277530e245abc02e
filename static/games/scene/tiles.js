/**
 * Tile maps: the twin of engine/scene/tiles.py. A map's entry says what its kinds of tile are, and
 * each chunk's says which kind is where.
 *
 * @import {Pictures} from "./pictures.js"
 * @import {Entry} from "./view.js"
 * @import {Box} from "./viewport.js"
 */

import { CHUNK } from "./frame-format.js";
import { cssColor } from "./pictures.js";

const ROUNDING = 2; // device pixels by which a tile may reach past its exact place
const LARGEST_JOINED = 80; // device pixels; like tiles up to this size are faster to copy as one

/**
 * Tiles begin and end on whole device pixels, so that they have no seams and are plain copies.
 * @param {CanvasRenderingContext2D} context It draws in device pixels, from the layer's origin.
 * @param {Entry} chunk
 * @param {Entry} map
 * @param {number[]} scale Device pixels to a unit, across and down.
 * @param {Box} seen What the canvas shows, in the context's coordinates.
 * @param {Pictures} pictures
 */
export function paintChunk(context, chunk, map, [scaleX, scaleY], seen, pictures) {
  const { at, tileSize, looks } = map.fields ?? {};
  const { data = [], fields } = chunk;
  const [across, down] = [tileSize * scaleX, tileSize * scaleY];
  const columns = span(at[0] * scaleX, across, fields?.at[0], seen.x, seen.width);
  const rows = span(at[1] * scaleY, down, fields?.at[1], seen.y, seen.height);
  const [width, height] = [Math.ceil(across), Math.ceil(down)];
  const start = columns.edge(0);
  const lefts = Array.from({ length: CHUNK }, (_, column) => columns.edge(column) - start);
  const joins = width > 0 && height > 0 && Math.max(width, height) <= LARGEST_JOINED;
  /** @type {(HTMLCanvasElement | undefined)[][]} By kind: one tile, and a whole row of them. */
  const [tiles, strips] = [[], []];
  for (let row = rows.from; row < rows.to; row++) {
    const top = rows.edge(row);
    for (let column = columns.from; column < columns.to; column++) {
      const kind = data[row * CHUNK + column];
      const look = looks[kind - 1];
      if (!look) continue;
      const left = columns.edge(column);
      if (look.color || joins)
        while (column + 1 < columns.to && data[row * CHUNK + column + 1] === kind) column++;
      if (look.color) {
        context.fillStyle = cssColor(look.color);
        context.fillRect(left, top, columns.edge(column + 1) - left, rows.edge(row + 1) - top);
        continue;
      }
      const tile = (tiles[kind] ??= pictures.get(look, width));
      if (!tile) continue;
      const length = columns.edge(column) + width - left;
      if (length === width) {
        context.drawImage(tile, left, top, width, height);
      } else {
        const strip = (strips[kind] ??= pictures.row(tile, lefts, height));
        context.drawImage(strip, left - start, 0, length, height, left, top, length, height);
      }
    }
  }
}

/**
 * Along one axis: which of a chunk's tiles may be seen, and where each begins.
 * @param {number} origin The map's. @param {number} size A tile's. @param {number} first The chunk's first tile.
 * @param {number} start @param {number} length Of what is seen.
 */
const span = (origin, size, first, start, length) => ({
  from: Math.max(Math.floor((start - origin - ROUNDING) / size) - first, 0),
  to: Math.min(Math.ceil((start + length - origin + ROUNDING) / size) - first, CHUNK),
  edge: (/** @type {number} */ tile) => Math.round(origin) + Math.round((first + tile) * size),
});
