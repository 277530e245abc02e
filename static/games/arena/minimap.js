/**
 * Where in the world the view is. It can show only the cells in that view, as no others are sent.
 *
 * @import {Shell} from "../contract.js"
 * @import {Camera} from "./camera.js"
 * @import {Interpolation} from "./interpolation.js"
 */

import { LOOKS } from "../../render/looks.js";
import { Surface } from "../../render/surface.js";
import { element } from "../../ui/dom.js";
import { CARD, EDGE, NIGHT, TEXT, lookOf } from "./palette.js";
import { circle } from "./shapes.js";
import { PLAYER, kindOf, teamOf } from "./view.js";
import { t } from "../../ui/language.js";

const SECTORS = 4; // a side
const DRAWN_EVERY = 6; // steps: at this scale nothing moves a pixel any sooner

export class Minimap {
  box = element("div", { className: "arena-map" });
  #shell;
  #surface;
  #drawnAt = -Infinity;

  /** @param {Shell} shell */
  constructor(shell) {
    this.#shell = shell;
    this.#surface = new Surface({ root: this.box, signal: shell.signal }, t("Map of the arena"));
  }

  /** @param {Interpolation} interpolation @param {Camera} camera */
  draw({ drawnCells, view, step }, camera) {
    const side = this.#surface.width;
    if (!side || Math.abs(step - this.#drawnAt) < DRAWN_EVERY) return;
    this.#drawnAt = step;
    const context = this.#surface.begin(NIGHT);
    const scale = side / this.#shell.rules.worldSize;
    context.fillStyle = CARD;
    for (let line = 1; line < SECTORS; line++) {
      context.fillRect((side * line) / SECTORS, 0, 1, side);
      context.fillRect(0, (side * line) / SECTORS, side, 1);
    }
    const [width, height] = [camera.width, camera.height].map(
      (length) => (length / camera.scale) * scale,
    );
    context.strokeStyle = EDGE;
    context.strokeRect(camera.x * scale - width / 2, camera.y * scale - height / 2, width, height);
    for (const { cell, x, y, radius } of drawnCells) {
      if (kindOf(cell) !== PLAYER) continue;
      const own = view.owns(cell);
      circle(context, x * scale, y * scale, Math.max(radius * scale, own ? 2.5 : 1.2));
      context.fillStyle = own ? TEXT : LOOKS[lookOf(this.#shell, cell.player, teamOf(cell))].colour;
      context.fill();
    }
  }
}
