/**
 * Draws a reel as it stands, for the game and for the death card's replay. It decides nothing.
 *
 * @import {Stage} from "../contract.js"
 * @import {Camera} from "./camera.js"
 * @import {Figure, Morsel, Reel} from "./reel.js"
 * @import {Surface} from "../../render/surface.js"
 */

import { LOOKS, drawPattern } from "../../render/looks.js";
import { reducedMotion } from "../../render/surface.js";
import { label } from "./labels.js";
import {
  CARD,
  DANGER,
  EDGE,
  FIELD,
  NIGHT,
  TEXT,
  VIRUS_FILL,
  VIRUS_RIM,
  lookOf,
} from "./palette.js";
import { SWALLOW_STEPS } from "./reel.js";
import { PELLET, PLAYER, VIRUS, isProtected, kindOf, teamOf } from "./view.js";

const TURN = 2 * Math.PI;
const GRID = 100; // pixels of the world
const SPROUT_STEPS = 15;
const SPIKES = 22;
const FAINT_INK = "rgb(11 16 38 / 20%)"; // for a pattern that has a name on top of it
// These are in CSS pixels.
const [SMALLEST_NAME, LARGEST_NAME] = [12, 44];
const NAME_FITS = 34; // radius from which a name goes on its cell rather than below it
const NAMED_PIECE = 22; // radius from which each of a player's lesser cells is named too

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
      this.#ring(...this.#camera.toScreen([x, y]), radius * this.#camera.scale - 1, 2, TEXT);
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
        pen.beginPath();
        pen.arc(batch[at], batch[at + 1], batch[at + 2], 0, TURN);
        pen.fill();
      }
    }
  }

  /** @param {Reel} reel @param {Figure} figure @param {Figure | undefined} subject @param {boolean} isLargest */
  #figure({ step, view }, figure, subject, isLargest) {
    const [camera, pen] = [this.#camera, this.#pen];
    const { cell, eater = figure } = figure;
    const eaten = Math.max((step - figure.until) / SWALLOW_STEPS, 0);
    const pull = reducedMotion() ? 0 : eaten * 0.7;
    const x = camera.across(figure.x + (eater.x - figure.x) * pull);
    const y = camera.down(figure.y + (eater.y - figure.y) * pull);
    const radius = figure.radius * camera.scale * (1 - eaten * eaten);
    if (radius < 1 || !camera.shows(x, y, radius + 100)) return;
    if (kindOf(cell) === VIRUS) return this.#virus(x, y, radius);

    const player = this.#stage.players.get(cell.player);
    const look = lookOf(player, teamOf(cell));
    pen.globalAlpha = isProtected(cell) || player?.away ? 0.65 : 1;
    pen.beginPath();
    pen.arc(x, y, radius, 0, TURN);
    pen.fillStyle = LOOKS[look].colour;
    pen.fill();
    const [own, rim] = [view.owns(cell), Math.min(2 + radius / 25, 6)];
    if (own) this.#ring(x, y, radius - rim / 2, rim, TEXT);
    else if (subject && this.#threatens(figure, subject)) this.#threat(x, y, radius, rim);
    else this.#ring(x, y, radius - rim / 2, rim, FAINT_INK);
    if (kindOf(cell) !== PELLET)
      drawPattern(pen, look, x, y, radius, radius < NAME_FITS ? undefined : FAINT_INK);
    pen.globalAlpha = 1;
    if (kindOf(cell) === PELLET || eaten) return;
    if (isProtected(cell)) this.#shield(x, y, radius, step);

    if (
      player &&
      (this.named?.includes(player.id) ?? true) &&
      (isLargest || radius > NAMED_PIECE)
    ) {
      const name = player.name + (player.bot ? " · bot" : player.away ? " · away" : "");
      const size = Math.min(
        Math.max((radius * 3) / Math.max(name.length, 8), SMALLEST_NAME),
        LARGEST_NAME,
      );
      const inside = radius >= NAME_FITS;
      if (inside || isLargest)
        this.#text(
          name,
          x,
          inside ? y - size * 0.3 : y + radius + (isProtected(cell) ? 20 : 11),
          size,
        );
      if (inside)
        this.#text(String(cell.mass), x, y + size * 0.8, Math.max(size * 0.7, SMALLEST_NAME));
    }
    const emote = isLargest && this.emotes.get(cell.player);
    if (emote) this.#text(emote, x, y - radius - 24, 28);
  }

  /** @param {Figure} figure @param {Figure} subject */
  #threatens({ cell }, { cell: mine }) {
    const friendly = kindOf(cell) !== PLAYER || (teamOf(cell) > 0 && teamOf(cell) === teamOf(mine));
    return !friendly && cell.mass * 100 > mine.mass * (100 + this.#stage.rules.eatMargin);
  }

  /** A double rim, which reads without its colour. @param {number} x @param {number} y @param {number} radius @param {number} rim */
  #threat(x, y, radius, rim) {
    this.#ring(x, y, radius - rim, 2 * rim, NIGHT);
    this.#ring(x, y, radius - rim * 0.6, rim * 1.2, DANGER);
  }

  /** @param {number} x @param {number} y @param {number} radius @param {number} step */
  #shield(x, y, radius, step) {
    const [pen, dash] = [this.#pen, (TURN * (radius + 7)) / 24];
    pen.setLineDash([dash * 1.3, dash * 0.7]);
    pen.lineDashOffset = reducedMotion() ? 0 : -step / 2;
    this.#ring(x, y, radius + 7, 2.5, TEXT);
    pen.setLineDash([]);
  }

  /** @param {number} x @param {number} y @param {number} radius */
  #virus(x, y, radius) {
    const pen = this.#pen;
    pen.beginPath();
    for (let point = 0; point < 2 * SPIKES; point++) {
      const [angle, reach] = [(point * Math.PI) / SPIKES, radius * (point % 2 ? 0.92 : 1.06)];
      pen.lineTo(x + Math.cos(angle) * reach, y + Math.sin(angle) * reach);
    }
    pen.closePath();
    Object.assign(pen, { fillStyle: VIRUS_FILL, strokeStyle: VIRUS_RIM, lineWidth: 2 });
    pen.fill();
    pen.stroke();
  }

  /** @param {number} x @param {number} y @param {number} radius @param {number} width @param {string} stroke */
  #ring(x, y, radius, width, stroke) {
    const pen = this.#pen;
    pen.beginPath();
    pen.arc(x, y, Math.max(radius, 0), 0, TURN);
    pen.lineWidth = width;
    pen.strokeStyle = stroke;
    pen.stroke();
  }

  /** @param {string} text @param {number} x @param {number} y @param {number} size */
  #text(text, x, y, size) {
    const { density } = this.#surface;
    const sprite = label(text, size * density);
    // On whole device pixels, or it would blur.
    const [left, top] = [
      Math.round(x * density - sprite.width / 2),
      Math.round(y * density - sprite.height / 2),
    ];
    this.#pen.drawImage(
      sprite,
      left / density,
      top / density,
      sprite.width / density,
      sprite.height / density,
    );
  }
}
