/**
 * The rounded boxes of a set of nodes, from the entries that this viewer has: the twin of
 * engine/scene/motion/shapes.py. What the viewer was not sent, it cannot foresee.
 *
 * @import {Point} from "../../contract.js"
 * @import {TileMap, TileMaps} from "./tile-maps.js"
 * @import {Entry, SceneView} from "../view.js"
 * @import {RoundedBox, Shape} from "./sweeps.js"
 *
 * @typedef {RoundedBox & {id?: number}} Solid A tile has no id.
 */

import { SubType } from "../squish.js";
import { MISS, sweep } from "./sweeps.js";

const EDGE = 1000; // the thickness of the walls round the world

/** @param {number[]} world @returns {RoundedBox[]} */
export const worldEdges = ([width, height]) =>
  [
    [-EDGE, -EDGE, 0, height + EDGE],
    [width, -EDGE, width + EDGE, height + EDGE],
    [-EDGE, -EDGE, width + EDGE, 0],
    [-EDGE, height, width + EDGE, height + EDGE],
  ].map(([left, top, right, bottom]) => ({ left, top, right, bottom, radius: 0 }));

/** A node's `order`, which an event gives in hexadecimal. @param {string} hex */
export const orderOf = (hex) => hex.replace(/../g, (it) => String.fromCharCode(+`0x${it}`));

export class NodeSet {
  #view;
  #tileMaps;
  #roots;
  #lengths;
  #skipped;
  /** @type {Entry[] | null} The view's list that `#members` was made from. */
  #listed = null;
  /** @type {number[]} */
  #members = [];
  /** @type {{step: number, frame: number, boxes: Solid[]} | null} */
  #placed = null;

  /**
   * @param {SceneView} view @param {TileMaps} tileMaps
   * @param {string[]} roots The `order` of each node that the game named, in hexadecimal.
   * @param {number} skipped The id of the player's own node.
   */
  constructor(view, tileMaps, roots, skipped) {
    this.#view = view;
    this.#tileMaps = tileMaps;
    this.#skipped = skipped;
    const orders = roots.map(orderOf);
    this.#roots = new Set(orders);
    this.#lengths = [...new Set(orders.map(({ length }) => length))];
  }

  /**
   * Those within `reach` of a point, across and down.
   * @param {number} x @param {number} y @param {number} reach @param {number} step
   * @returns {Solid[]}
   */
  near(x, y, reach, step) {
    /** @type {Solid[]} */
    const found = this.#boxes(step).filter(
      ({ left, top, right, bottom, radius }) =>
        Math.max(left - x, x - right, top - y, y - bottom) <= reach + radius,
    );
    for (const id of this.#members) {
      const map = this.#tileMaps.get(id);
      if (map) addTiles(found, map, x, y, reach);
    }
    return found;
  }

  /**
   * The share of its way that a circle goes before it meets one of them, or `MISS`.
   * @param {Point} from @param {Point} to @param {number} radius @param {number} step
   * @param {number} own The circle's id, which may be among them.
   */
  sweep([x, y], to, radius, step, own) {
    const [dx, dy] = [to[0] - x, to[1] - y];
    const near = this.near(x, y, Math.hypot(dx, dy) + radius, step).filter(({ id }) => id !== own);
    return Math.min(MISS, ...near.map((box) => sweep(x, y, dx, dy, [0, 0, radius], box)[0]));
  }

  /** The middle of a node, unless it has gone. @param {number} id @param {number} step @returns {Point | null} */
  place(id, step) {
    const entry = this.#view.entries.get(id);
    if (!entry) return null;
    const [[x, y], pose] = [middle(entry), this.#view.poses.get(id)?.at(step)];
    return [x + (pose?.x ?? 0), y + (pose?.y ?? 0)];
  }

  /** @param {number} step */
  #boxes(step) {
    const view = this.#view;
    if (view.ordered !== this.#listed) this.#list();
    if (this.#placed?.step === step && this.#placed.frame === view.step) return this.#placed.boxes;
    const boxes = this.#members.flatMap((id) => {
      const entry = /** @type {Entry} */ (view.entries.get(id));
      const shape = outline(entry, view);
      if (!shape) return [];
      const [x, y] = /** @type {Point} */ (this.place(id, step));
      const scale = view.poses.get(id)?.at(step).scale ?? 1;
      const [across, down, radius] = shape.map((each) => each * scale);
      return [{ left: x - across, top: y - down, right: x + across, bottom: y + down, radius, id }];
    });
    this.#placed = { step, frame: view.step, boxes };
    return boxes;
  }

  /** A node that is drawn stands for itself, and a plain one for its children. A gun's shell is in no set. */
  #list() {
    [this.#listed, this.#members, this.#placed] = [this.#view.ordered, [], null];
    let taken = null;
    for (const { id, kind, order, fields } of this.#listed) {
      if (kind === "node" || (taken !== null && order.startsWith(taken))) continue;
      if (!this.#lengths.some((length) => this.#roots.has(order.slice(0, length)))) continue;
      taken = order;
      if (id !== this.#skipped && !fields?.shot) this.#members.push(id);
    }
  }
}

/** @param {Entry} entry @param {SceneView} view @returns {Shape | undefined} */
export function outline(entry, view) {
  const { kind, fields, subType, numbers } = entry;
  if (kind === "sprite") {
    const half = fields?.size / 2;
    return fields?.collider === "box" ? [half, half, 0] : [0, 0, half];
  }
  if (kind === "group") {
    const [, first] = view.subtree(entry);
    return first && outline(first, view);
  }
  if (kind || subType === SubType.TEXT || !numbers.length) return;
  if (subType === SubType.CIRCLE) return [0, 0, numbers[2]];
  const [[left, right], [top, bottom]] = spans(entry);
  return [(right - left) / 2, (bottom - top) / 2, 0];
}

/** Before its pose is applied. @param {Entry} entry */
function middle(entry) {
  if (entry.kind) return [0, 0];
  if (entry.subType === SubType.CIRCLE) return entry.numbers.slice(0, 2);
  return spans(entry).map(([low, high]) => (low + high) / 2);
}

/** The least and the most of a shape or an image, across and down. @param {Entry} entry */
function spans({ subType, numbers }) {
  return [0, 1].map((axis) => {
    if (subType === SubType.ASSET) return [numbers[axis], numbers[axis] + numbers[axis + 2]];
    const along = numbers.filter((_, index) => index % 2 === axis);
    return [Math.min(...along), Math.max(...along)];
  });
}

/** @param {RoundedBox[]} found @param {TileMap} map @param {number} x @param {number} y @param {number} reach */
function addTiles(found, map, x, y, reach) {
  const { tileSize: size, columns, rows, solid } = map;
  /** @param {number} at @param {number} count */
  const between = (at, count) => [
    Math.max(Math.floor((at - reach) / size), 0),
    Math.min(Math.floor((at + reach) / size) + 1, count),
  ];
  const [firstColumn, endColumn] = between(x - map.x, columns);
  const [firstRow, endRow] = between(y - map.y, rows);
  for (let row = firstRow; row < endRow; row++) {
    const [top, bottom] = [map.y + row * size, map.y + (row + 1) * size];
    for (let column = firstColumn; column < endColumn; column++) {
      const [left, right] = [map.x + column * size, map.x + (column + 1) * size];
      if (solid[row * columns + column]) found.push({ left, top, right, bottom, radius: 0 });
    }
  }
}
