/**
 * Draws a reel as it stands, for the game and for the death card's replay. It decides nothing.
 *
 * @import {Stage} from "../contract.js"
 * @import {Camera} from "./camera.js"
 * @import {Figure, Morsel, Reel} from "./reel.js"
 * @import {Style} from "./shapes.js"
 * @import {Surface} from "../../render/surface.js"
 */

import { LOOKS } from "../../render/looks.js";
import { reducedMotion } from "../../render/surface.js";
import { CARD, EDGE, FIELD, NIGHT, TEXT, lookOf } from "./palette.js";
import { SWALLOW_STEPS } from "./reel.js";
import { NAME_FITS, circle, drawBody, drawShield, drawVirus, outline } from "./shapes.js";
import { bodySprite, textSprite } from "./sprites.js";
import { PLAYER, VIRUS, isProtected, kindOf, teamOf } from "./view.js";

const GRID = 100; // pixels of the world
const SPROUT_STEPS = 15;
const CROWD = 50; // cells, above which small ones are copied: far quicker, and a little less smooth
const LARGEST_COPIED = 48; // radius; this and the next are in CSS pixels
const [SMALLEST_NAME, LARGEST_NAME] = [12, 44];

export class Painter {
  /** @type {Map<number, string>} The emote over each player's largest cell. */
  emotes = new Map();
  /** @type {number[] | null} The only players to name, where there is no room for more. */
  named = null;
  #stage;
  #surface;
  #pen;
  #camera;

  /** @param {Stage} stage @param {Surface} surface @param {Camera} camera */
  constructor(stage, surface, camera) {
    this.#stage = stage;
    this.#surface = surface;
    this.#pen = surface.pen;
    this.#camera = camera;
  }

  /** @param {Reel} reel */
  paint(reel) {
    this.#ground();
    this.#orbs(reel);
    /** @type {Map<number, Figure>} */
    const largest = new Map();
    for (const each of reel.figures)
      if (kindOf(each.cell) === PLAYER) largest.set(each.cell.player, each);
    const subject = largest.get(reel.view.subject);
    for (const figure of reel.figures)
      this.#figure(reel, figure, subject, largest.get(figure.cell.player) === figure);
    // The subject's outline shows through a team mate or a virus that covers them.
    for (const { cell, x, y, radius, until } of reel.figures) {
      if (!reel.view.owns(cell) || reel.step >= until) continue;
      circle(this.#pen, ...this.#camera.toScreen([x, y]), radius * this.#camera.scale - 1);
      outline(this.#pen, TEXT, 2);
    }
  }

  #ground() {
    const camera = this.#camera;
    const pen = this.#surface.begin(FIELD);
    const { width, height, scale } = camera;
    const [left, top] = camera.toScreen([0, 0]);
    const [side, gap] = [this.#stage.rules.worldSize * scale, Math.max(GRID * scale, 8)];
    pen.fillStyle = CARD;
    for (let x = left % gap; x < width; x += gap) pen.fillRect(x, 0, 1.5, height);
    for (let y = top % gap; y < height; y += gap) pen.fillRect(0, y, width, 1.5);
    pen.fillStyle = NIGHT;
    if (left > 0) pen.fillRect(0, 0, left, height);
    if (top > 0) pen.fillRect(0, 0, width, top);
    pen.fillRect(left + side, 0, width, height);
    pen.fillRect(0, top + side, width, height);
    pen.fillStyle = EDGE;
    for (const at of [-3, side]) {
      pen.fillRect(left + at, top - 3, 3, side + 6);
      pen.fillRect(left - 3, top + at, side + 6, 3);
    }
  }

  /** @param {Reel} reel */
  #orbs({ view, crumbs, step }) {
    const [camera, pen, calm] = [this.#camera, this.#pen, reducedMotion()];
    const full = Math.max(this.#stage.rules.orbRadius * camera.scale, 2);
    /** @type {number[][]} The x, y and radius of each orb, by colour. */
    const batches = LOOKS.map(() => []);
    const place = (/** @type {Morsel} */ { x, y, from = -Infinity, until = Infinity, eater }) => {
      const eaten = Math.max((step - until) / SWALLOW_STEPS, 0);
      const radius =
        full * Math.min(calm ? +(step >= from) : (step - from) / SPROUT_STEPS, 1 - eaten);
      const pull = eater && !calm ? eaten : 0;
      const across = camera.across(x + ((eater?.x ?? x) - x) * pull);
      const down = camera.down(y + ((eater?.y ?? y) - y) * pull);
      // An orb's place is random, and so its colour is too.
      if (radius > 0 && camera.shows(across, down, radius))
        batches[(x + 5 * y) % LOOKS.length].push(across, down, radius);
    };
    view.orbs.forEach(place);
    crumbs.forEach(place);
    for (const [look, batch] of batches.entries()) {
      pen.fillStyle = LOOKS[look].colour;
      for (let at = 0; at < batch.length; at += 3) {
        circle(pen, batch[at], batch[at + 1], batch[at + 2]);
        pen.fill();
      }
    }
  }

  /** @param {Reel} reel @param {Figure} figure @param {Figure | undefined} subject @param {boolean} isLargest */
  #figure({ step, view, figures }, figure, subject, isLargest) {
    const [camera, pen] = [this.#camera, this.#pen];
    const { cell, eater = figure } = figure;
    const eaten = Math.max((step - figure.until) / SWALLOW_STEPS, 0);
    const pull = reducedMotion() ? 0 : eaten * 0.7;
    const x = camera.across(figure.x + (eater.x - figure.x) * pull);
    const y = camera.down(figure.y + (eater.y - figure.y) * pull);
    const radius = figure.radius * camera.scale * (1 - eaten * eaten);
    if (radius < 1 || !camera.shows(x, y, radius + 100)) return;
    if (kindOf(cell) === VIRUS) return drawVirus(pen, x, y, radius);

    const player = this.#stage.players.get(cell.player);
    const threat = subject && this.#threatens(figure, subject);
    /** @type {Style} */
    const style = {
      look: lookOf(player, teamOf(cell)),
      rim: view.owns(cell) ? "own" : threat ? "threat" : "plain",
      patterned: kindOf(cell) === PLAYER,
    };
    const copied =
      figures.length > CROWD && radius < LARGEST_COPIED && style.rim !== "own" && !eaten;
    pen.globalAlpha = isProtected(cell) || player?.away ? 0.65 : 1;
    if (copied) this.#stamp(bodySprite(style, radius, this.#surface.density), x, y);
    else drawBody(pen, style, x, y, radius);
    pen.globalAlpha = 1;
    if (kindOf(cell) !== PLAYER || eaten) return;
    if (isProtected(cell)) drawShield(pen, x, y, radius, reducedMotion() ? 0 : step / 2);
    const inside = radius >= NAME_FITS;
    if (player && (isLargest || inside) && (this.named?.includes(player.id) ?? true)) {
      const name = player.name + (player.bot ? " · bot" : player.away ? " · away" : "");
      const fitted = (radius * 3) / Math.max(name.length, 8);
      const size = Math.min(Math.max(fitted, SMALLEST_NAME), LARGEST_NAME);
      const below = radius + (isProtected(cell) ? 20 : 11);
      this.#text(name, x, y + (inside ? -size * 0.3 : below), size);
      if (inside)
        this.#text(`${cell.mass}`, x, y + size * 0.8, Math.max(size * 0.7, SMALLEST_NAME));
    }
    const emote = isLargest && this.emotes.get(cell.player);
    if (emote) this.#text(emote, x, y - radius - 24, 28);
  }

  /** @param {Figure} figure @param {Figure} subject */
  #threatens({ cell }, { cell: mine }) {
    const friendly = kindOf(cell) !== PLAYER || (teamOf(cell) > 0 && teamOf(cell) === teamOf(mine));
    return !friendly && cell.mass * 100 > mine.mass * (100 + this.#stage.rules.eatMargin);
  }

  /** @param {string} text @param {number} x @param {number} y @param {number} size */
  #text(text, x, y, size) {
    this.#stamp(textSprite(text, size, this.#surface.density), x, y);
  }

  /** On whole device pixels, or it would blur. @param {HTMLCanvasElement} sprite @param {number} x @param {number} y */
  #stamp(sprite, x, y) {
    const [{ density }, { width, height }] = [this.#surface, sprite];
    const [left, top] = [Math.round(x * density - width / 2), Math.round(y * density - height / 2)];
    this.#pen.drawImage(sprite, left / density, top / density, width / density, height / density);
  }
}
