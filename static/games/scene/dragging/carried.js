/**
 * Nodes that this device shows away from their places: held, dropped and waiting for the lobby's
 * answer, or gliding to wherever the game then has them.
 *
 * @import {Point} from "../../contract.js"
 * @import {Placed} from "../placements.js"
 * @import {Handles} from "./handles.js"
 *
 * @typedef {object} Load
 * @property {Point} middle Where it is shown, in the page's pixels, wherever its place has moved to.
 * @property {number} [releasedAt]
 * @property {Point} [offset] From its place.
 */

import { reducedMotion } from "../../../render/surface.js";
import { middleOf } from "./handles.js";

const GLIDE_MS = 180;

export class Carried {
  /** @type {Map<number, Load>} */
  #loads = new Map();
  #handles;

  /** @param {Handles} handles */
  constructor(handles) {
    this.#handles = handles;
  }

  get isMoving() {
    return this.#loads.size > 0;
  }

  /** @param {number} id @param {Point} middle @returns {() => void} Lets it go. */
  hold(id, middle) {
    /** @type {Load} */
    const load = { middle };
    this.#loads.set(id, load);
    return () => (load.releasedAt = performance.now());
  }

  /** Move the handles. Call it once they are in their places. @param {number} now */
  place(now) {
    for (const [id, load] of this.#loads) {
      const handle = this.#handles.of(id);
      const glided = Math.max(now - (load.releasedAt ?? now), 0) / GLIDE_MS;
      const isHome = glided >= 1 || Boolean(load.releasedAt && reducedMotion());
      handle?.style.removeProperty("translate");
      handle?.classList.toggle("scene-carried", !isHome);
      if (!handle || isHome) {
        this.#loads.delete(id);
        continue;
      }
      const [x, y] = middleOf(handle).map(
        (at, axis) => (load.middle[axis] - at) * (1 - glided) ** 2,
      );
      handle.style.translate = `${x}px ${y}px`;
      load.offset = [x, y];
    }
  }

  /** The same drawn nodes, with those that are carried moved and in front. @param {Placed[]} nodes */
  lift(nodes) {
    for (const [id, { offset: [x, y] = [0, 0] }] of this.#loads) {
      const order = nodes.find(({ entry }) => entry.id === id)?.entry.order;
      const isUnder = (/** @type {Placed} */ { entry }) => order && entry.order.startsWith(order);
      const moved = nodes.filter(isUnder).map(({ placement, ...node }) => ({
        ...node,
        placement: { ...placement, dx: placement.dx + x, dy: placement.dy + y },
      }));
      nodes = [...nodes.filter((each) => !isUnder(each)), ...moved];
    }
    return nodes;
  }
}
