/**
 * Which tiles are solid, in the chunks that this viewer has been sent.
 *
 * @import {Entry, SceneView} from "../view.js"
 *
 * @typedef {object} TileMap
 * @property {number} x @property {number} y @property {number} tileSize
 * @property {number} columns @property {number} rows
 * @property {Uint8Array} solid 1 for a wall, row by row. A chunk that was never sent is open.
 */

import { CHUNK } from "../frame-format.js";

export class TileMaps {
  /** @type {Map<number, TileMap>} */
  #maps = new Map();

  /** @param {number} id */
  get(id) {
    return this.#maps.get(id);
  }

  /** @param {SceneView} view @param {{entry: Entry}[]} changes */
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
