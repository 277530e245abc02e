/**
 * Draws the race. It holds no game logic: positions come in as arguments, in course pixels.
 *
 * @import {Player, Point, Shell} from "../contract.js"
 * @import {Camera} from "./camera.js"
 * @typedef {{player: Player, at: Point, marked: boolean, leads: boolean, swell: number, emote?: string}} DrawnRacer
 */

import { LOOKS, drawLook } from "../../render/looks.js";
import { markedName } from "../../ui/wording.js";
import { FONT, Surface, colour, directionOf, reducedMotion } from "../../render/surface.js";
import { t } from "../../ui/language.js";
import { NamePlaces } from "./name-places.js";

const [NIGHT, FIELD, CARD, LINE, TEXT, GOLD] = [
  "night",
  "field",
  "card",
  "line",
  "text",
  "gold",
].map(colour);
const TURN = 2 * Math.PI;
const GRID = 100; // course pixels
const GLOW = 2.6; // times an orb's radius
const POINTERS = 4; // to the nearest orbs that are off screen
const POINTER_INSET = 16; // CSS pixels
const SPARKS = 9;
const SMALL_NAMES_BELOW = 0.4; // the camera's scale
const WIDEST_NAME = 180; // CSS pixels
const SMALLEST_ON_BIG_SCREEN = 7; // a racer's radius, in CSS pixels before the text's scale
const ARROW = new Path2D("M7 0l-12 6l3-6l-3-6z");
const CROWN = new Path2D("M-7 0l-2-10l5 4l4-7l4 7l5-4l-2 10z");

const ORB = (() => {
  const size = 128;
  const sprite = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const context = /** @type {CanvasRenderingContext2D} */ (sprite.getContext("2d"));
  context.setTransform(size / 2 / GLOW, 0, 0, size / 2 / GLOW, size / 2, size / 2);
  const halo = context.createRadialGradient(0, 0, 0.8, 0, 0, GLOW);
  halo.addColorStop(0, `${GOLD}55`);
  halo.addColorStop(0.45, `${GOLD}14`);
  halo.addColorStop(1, `${GOLD}00`);
  disc(context, 0, 0, GLOW, halo);
  disc(context, 0, 0, 1, GOLD);
  disc(context, -0.32, -0.36, 0.3, "#fff6d6");
  return sprite;
})();

/**
 * @param {CanvasRenderingContext2D} context @param {number} x @param {number} y
 * @param {number} radius @param {string | CanvasGradient} fill
 */
function disc(context, x, y, radius, fill) {
  context.beginPath();
  context.arc(x, y, radius, 0, TURN);
  context.fillStyle = fill;
  context.fill();
}

export class Painter {
  #rules;
  #camera;
  #context;
  #smallestRacer;

  /** @param {Shell} shell @param {Camera} camera */
  constructor(shell, camera) {
    this.surface = new Surface(shell, t("The race course"));
    this.#context = this.surface.context;
    this.#rules = shell.rules;
    this.#camera = camera;
    this.#smallestRacer = shell.screen ? SMALLEST_ON_BIG_SCREEN : 0;
  }

  course() {
    const context = this.surface.begin(NIGHT);
    const { x, y, scale } = this.#camera;
    const [width, height] = [this.#rules.width * scale, this.#rules.height * scale];
    context.fillStyle = FIELD;
    context.fillRect(x, y, width, height);
    context.fillStyle = CARD;
    for (let at = GRID * scale; at < width - 1; at += GRID * scale)
      context.fillRect(x + at, y, 1.5, height);
    for (let at = GRID * scale; at < height - 1; at += GRID * scale)
      context.fillRect(x, y + at, width, 1.5);
    context.strokeStyle = LINE;
    context.lineWidth = 3;
    context.lineJoin = "round";
    context.strokeRect(x - 1, y - 1, width + 2, height + 2);
  }

  /** @param {Point} point @param {number} size 1 is its true size. */
  orb(point, size) {
    const [x, y] = this.#camera.toScreen(point);
    const radius = this.#rules.orbRadius * this.#camera.scale * GLOW * size;
    if (this.#shows(x, y, radius))
      this.#context.drawImage(ORB, x - radius, y - radius, 2 * radius, 2 * radius);
  }

  /** @param {Point} point @param {number} look Of whoever took the orb. @param {number} age 0 to 1. */
  burst(point, look, age) {
    const context = this.#context;
    const [x, y] = this.#camera.toScreen(point);
    const reach = (16 + (reducedMotion() ? 8 : 46 * (1 - (1 - age) ** 3))) * this.#camera.scale;
    context.globalAlpha = 1 - age;
    this.#ring(x, y, reach * 0.8, LOOKS[look].colour);
    for (let spark = 0; spark < SPARKS && !reducedMotion(); spark++) {
      const angle = point[0] + (spark * TURN) / SPARKS;
      disc(
        context,
        x + Math.cos(angle) * reach,
        y + Math.sin(angle) * reach,
        3.5 * (1 - age),
        GOLD,
      );
    }
    context.globalAlpha = 1;
  }

  /** Shows where the player starts. @param {Point} point @param {number} age 0 to 1. */
  spotlight(point, age) {
    if (age >= 1) return;
    const wide = reducedMotion() ? 40 : 240 * (1 - age) ** 2;
    for (const part of [0.6, 1]) {
      const radius = (this.#rules.playerRadius + wide * part) * this.#camera.scale + 4;
      this.#ring(...this.#camera.toScreen(point), radius, TEXT);
    }
  }

  /** @param {Point[]} points Oldest first. @param {number} look */
  trail(points, look) {
    const context = this.#context;
    const radius = this.#rules.playerRadius * this.#camera.scale;
    context.globalAlpha = 0.1;
    for (const [index, point] of points.entries()) {
      const size = 0.35 + (0.6 * index) / points.length;
      disc(context, ...this.#camera.toScreen(point), radius * size, LOOKS[look].colour);
    }
    context.globalAlpha = 1;
  }

  /** @param {DrawnRacer} racer */
  racer({ player, at, marked, leads, swell, emote }) {
    const context = this.#context;
    const [x, y] = this.#camera.toScreen(at);
    const radius = this.#racerRadius() * swell;
    if (!this.#shows(x, y, 100)) return;
    context.globalAlpha = player.away ? 0.45 : 1;
    drawLook(context, player.look, x, y, radius);
    context.globalAlpha = 1;
    if (marked) this.#ring(x, y, radius + 4, TEXT);
    if (leads) this.#crown(x, y - radius - (marked ? 8 : 4));
    if (!emote) return;
    this.#setFont(`28px ${FONT}`);
    this.#write(emote, x, y - radius - 36);
  }

  /** @param {DrawnRacer[]} racers The first get the best places. */
  names(racers) {
    const context = this.#context;
    const { textScale } = this.surface;
    const size = (this.#camera.scale < SMALL_NAMES_BELOW && textScale <= 1 ? 10 : 13) * textScale;
    const shown = racers.flatMap(({ player, at, marked }) => {
      const [x, y] = this.#camera.toScreen(at);
      return this.#shows(x, y, WIDEST_NAME / 2) ? [{ x, y, marked, text: markedName(player) }] : [];
    });
    const places = new NamePlaces(shown, this.#racerRadius());
    let font = "";
    for (const { x, y, marked, text } of shown) {
      const wanted = `${marked ? 700 : 400} ${size}px ${FONT}`;
      if (wanted !== font) this.#setFont((font = wanted));
      const width = Math.min(context.measureText(text).width, WIDEST_NAME * textScale);
      const place = places.take(x, y, width, size, marked);
      if (place) this.#write(text, place.x, place.y);
    }
  }

  /** Arrows at the screen's edge. @param {Point} from @param {Point[]} orbs */
  pointers(from, orbs) {
    const context = this.#context;
    const { width, height } = this.surface;
    const [fromX, fromY] = this.#camera.toScreen(from);
    const hidden = orbs
      .map((orb) => this.#camera.toScreen(orb))
      .filter(([x, y]) => !this.#shows(x, y, 0))
      .map(([x, y]) => ({ x, y, far: (x - fromX) ** 2 + (y - fromY) ** 2 }));
    context.fillStyle = GOLD;
    for (const { x, y } of hidden.sort((a, b) => a.far - b.far).slice(0, POINTERS)) {
      context.save();
      context.translate(
        Math.min(Math.max(x, POINTER_INSET), width - POINTER_INSET),
        Math.min(Math.max(y, POINTER_INSET), height - POINTER_INSET),
      );
      context.rotate(Math.atan2(y - fromY, x - fromX));
      context.fill(ARROW);
      context.restore();
    }
  }

  #racerRadius() {
    const trueSize = this.#rules.playerRadius * this.#camera.scale;
    return Math.max(trueSize, this.#smallestRacer * this.surface.textScale);
  }

  /** @param {string} font */
  #setFont(font) {
    const style = { font, fillStyle: TEXT, textAlign: "center", textBaseline: "middle" };
    Object.assign(this.#context, style);
  }

  /** @param {string} text @param {number} x @param {number} y */
  #write(text, x, y) {
    this.#context.direction = directionOf(text);
    this.#context.fillText(text, x, y, WIDEST_NAME * this.surface.textScale);
  }

  /** @param {number} x @param {number} y @param {number} radius @param {string} stroke */
  #ring(x, y, radius, stroke) {
    const context = this.#context;
    context.beginPath();
    context.arc(x, y, radius, 0, TURN);
    context.strokeStyle = stroke;
    context.lineWidth = 2;
    context.stroke();
  }

  /** @param {number} x @param {number} y */
  #crown(x, y) {
    const context = this.#context;
    context.translate(x, y);
    context.fillStyle = GOLD;
    context.fill(CROWN);
    context.translate(-x, -y);
  }

  /** @param {number} x @param {number} y @param {number} margin */
  #shows(x, y, margin) {
    return (
      x > -margin &&
      y > -margin &&
      x < this.surface.width + margin &&
      y < this.surface.height + margin
    );
  }
}
