/**
 * Draws an interpolated arena, for the game and for the kill cam. It holds no game logic.
 *
 * @import {Shell} from "../contract.js"
 * @import {Camera} from "./camera.js"
 * @import {DrawnCell, Interpolation} from "./interpolation.js"
 * @import {Style} from "./shapes.js"
 * @import {Surface} from "../../render/surface.js"
 */

import { figure, markedName } from "../../ui/wording.js";
import { reducedMotion } from "../../render/surface.js";
import { CARD, EDGE, FIELD, NIGHT, TEXT, lookOf } from "./palette.js";
import { SWALLOW_STEPS } from "./interpolation.js";
import { Orbs } from "./orbs.js";
import { NAME_FITS, circle, drawBody, drawShield, drawVirus, outline } from "./shapes.js";
import { Sprites } from "./sprites.js";
import { PLAYER, VIRUS, isProtected, kindOf, teamOf } from "./view.js";

const GRID = 100; // pixels of the world
const CROWD = 50; // with more cells than this, small ones are drawn from sprites: faster, less smooth
const LARGEST_COPIED = 48; // radius; this and the next are in CSS pixels
const [SMALLEST_NAME, LARGEST_NAME] = [12, 44];

export class Painter {
  /** @type {Map<number, string>} The emote over each player's largest cell. */
  emotes = new Map();
  /** @type {number[] | null} The only players to name, where there is no room for more. */
  named = null;
  #shell;
  #surface;
  #context;
  #camera;
  #orbs;
  #sprites = new Sprites();

  /** @param {Shell} shell @param {Surface} surface @param {Camera} camera */
  constructor(shell, surface, camera) {
    this.#shell = shell;
    this.#surface = surface;
    this.#context = surface.context;
    this.#camera = camera;
    this.#orbs = new Orbs(shell.rules, surface, camera);
  }

  /** @param {Interpolation} interpolation */
  paint(interpolation) {
    this.#background();
    this.#orbs.draw(interpolation);
    /** @type {Map<number, DrawnCell>} */
    const largest = new Map();
    for (const each of interpolation.drawnCells)
      if (kindOf(each.cell) === PLAYER) largest.set(each.cell.player, each);
    const subject = largest.get(interpolation.view.subject);
    for (const drawn of interpolation.drawnCells)
      this.#cell(interpolation, drawn, subject, largest.get(drawn.cell.player) === drawn);
    // The subject's outline shows through a team mate or a virus that covers them.
    for (const { cell, x, y, radius, until } of interpolation.drawnCells) {
      if (!interpolation.view.owns(cell) || interpolation.step >= until) continue;
      circle(this.#context, ...this.#camera.toScreen([x, y]), radius * this.#camera.scale - 1);
      outline(this.#context, TEXT, 2);
    }
  }

  #background() {
    const camera = this.#camera;
    const context = this.#surface.begin(FIELD);
    const { width, height, scale } = camera;
    const [left, top] = camera.toScreen([0, 0]);
    const [side, gap] = [this.#shell.rules.worldSize * scale, Math.max(GRID * scale, 8)];
    context.fillStyle = CARD;
    for (let x = left % gap; x < width; x += gap) context.fillRect(x, 0, 1.5, height);
    for (let y = top % gap; y < height; y += gap) context.fillRect(0, y, width, 1.5);
    context.fillStyle = NIGHT;
    if (left > 0) context.fillRect(0, 0, left, height);
    if (top > 0) context.fillRect(0, 0, width, top);
    context.fillRect(left + side, 0, width, height);
    context.fillRect(0, top + side, width, height);
    context.fillStyle = EDGE;
    for (const at of [-3, side]) {
      context.fillRect(left + at, top - 3, 3, side + 6);
      context.fillRect(left - 3, top + at, side + 6, 3);
    }
  }

  /**
   * @param {Interpolation} interpolation @param {DrawnCell} drawn
   * @param {DrawnCell | undefined} subject
   * @param {boolean} isLargest
   */
  #cell({ step, view, drawnCells }, drawn, subject, isLargest) {
    const [camera, context] = [this.#camera, this.#context];
    const { cell, eater = drawn } = drawn;
    const eaten = Math.max((step - drawn.until) / SWALLOW_STEPS, 0);
    const pull = reducedMotion() ? 0 : eaten * 0.7;
    const x = camera.screenX(drawn.x + (eater.x - drawn.x) * pull);
    const y = camera.screenY(drawn.y + (eater.y - drawn.y) * pull);
    const radius = drawn.radius * camera.scale * (1 - eaten * eaten);
    if (radius < 1 || !camera.shows(x, y, radius + 100)) return;
    if (kindOf(cell) === VIRUS) return drawVirus(context, x, y, radius);

    const player = this.#shell.players.get(cell.player);
    const threat = subject && this.#threatens(drawn, subject);
    /** @type {Style} */
    const style = {
      look: lookOf(this.#shell, cell.player, teamOf(cell)),
      rim: view.owns(cell) ? "own" : threat ? "threat" : "plain",
      patterned: kindOf(cell) === PLAYER,
    };
    const copied =
      drawnCells.length > CROWD && radius < LARGEST_COPIED && style.rim !== "own" && !eaten;
    context.globalAlpha = isProtected(cell) || player?.away ? 0.65 : 1;
    if (copied) this.#surface.blit(this.#sprites.body(style, radius, this.#surface.density), x, y);
    else drawBody(context, style, x, y, radius);
    context.globalAlpha = 1;
    if (kindOf(cell) !== PLAYER || eaten) return;
    if (isProtected(cell)) drawShield(context, x, y, radius, reducedMotion() ? 0 : step / 2);
    const inside = radius >= NAME_FITS;
    if (player && (isLargest || inside) && (this.named?.includes(player.id) ?? true)) {
      const name = markedName(player);
      const fitted = (radius * 3) / Math.max(name.length, 8);
      const smallest = SMALLEST_NAME * this.#surface.textScale;
      const size = Math.max(Math.min(fitted, LARGEST_NAME), smallest);
      const below = radius + (isProtected(cell) ? 20 : 11);
      this.#text(name, x, y + (inside ? -size * 0.3 : below), size);
      if (inside) this.#text(figure(cell.mass), x, y + size * 0.8, Math.max(size * 0.7, smallest));
    }
    const emote = isLargest && this.emotes.get(cell.player);
    if (emote) this.#text(emote, x, y - radius - 24, 28);
  }

  /** @param {DrawnCell} drawn @param {DrawnCell} subject */
  #threatens({ cell }, { cell: mine }) {
    const friendly = kindOf(cell) !== PLAYER || (teamOf(cell) > 0 && teamOf(cell) === teamOf(mine));
    return !friendly && cell.mass * 100 > mine.mass * (100 + this.#shell.rules.eatMargin);
  }

  /** @param {string} text @param {number} x @param {number} y @param {number} size */
  #text(text, x, y, size) {
    this.#surface.blit(this.#sprites.text(text, size, this.#surface.density), x, y);
  }
}
