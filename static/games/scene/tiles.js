/**
 * Tile maps: the twin of engine/scene/tiles.py. A map's entry says what its kinds of tile are, and
 * each chunk's says which kind is where.
 *
 * @import {Pictures} from "./pictures.js"
 * @import {Entry, SceneView} from "./view.js"
 *
 * @typedef {object} TileMap
 * @property {number} x @property {number} y @property {number} tileSize
 * @property {number} columns @property {number} rows
 * @property {Uint8Array} solid 1 for a wall, row by row. A chunk that was never sent is open.
 */

import { cssColor } from "./pictures.js";

const CHUNK = 8;

/** What a prediction collides with. */
export class TileMaps {
  /** @type {Map<number, TileMap>} */
  #maps = new Map();

  /** @param {number} id */
  get(id) {
    return this.#maps.get(id);
  }

  /** @param {SceneView} view @param {ReturnType<SceneView["apply"]>} changes */
  follow(view, changes) {
    for (const id of this.#maps.keys()) if (!view.entries.has(id)) this.#maps.delete(id);
    for (const { entry } of changes) {
      const { kind, fields: { map: id, at } = {}, data = [] } = entry;
      const fields = kind === "tiles" && view.entries.get(id)?.fields;
      if (!fields) continue;
      const [[x, y], [columns, rows], { tileSize }] = [fields.at, fields.size, fields];
      if (!this.#maps.has(id))
        this.#maps.set(id, {
          x,
          y,
          tileSize,
          columns,
          rows,
          solid: new Uint8Array(columns * rows),
        });
      const { solid } = /** @type {TileMap} */ (this.#maps.get(id));
      for (let index = 0; index < CHUNK * CHUNK; index++) {
        const [column, row] = [at[0] + (index % CHUNK), at[1] + Math.floor(index / CHUNK)];
        if (column < columns) solid[row * columns + column] = fields.solid[data[index] - 1] ?? 0;
      }
    }
  }
}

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
