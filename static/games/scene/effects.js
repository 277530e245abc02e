/**
 * Sounds, bursts and shakes: the twin of engine/scene/effects.py. Each begins when its step is
 * drawn, so it keeps time with the nodes, and one that a replay or a hidden tab skipped is dropped.
 *
 * @import {Frame, Moment, Shell} from "../contract.js"
 * @import {Played} from "./shots.js"
 * @import {Sounds} from "./sounds.js"
 * @import {Viewport} from "./viewport.js"
 *
 * @typedef {{step: number, seconds: number, age: number}} Timing Its age is negative until it begins.
 * @typedef {{x: number, y: number, color: string, count: number, radius: number}} Burst
 * @typedef {Timing & {burst?: Burst, shake?: number, sound?: string, place?: number[]}} Effect
 */

import { reducedMotion } from "../../render/surface.js";
import { sound } from "../../ui/sound.js";

const [SOUND, SOUND_AT, BURST] = [0, 1, 2];
const PARTS = 4; // of a unit
const SPARKS = [5, 3]; // the count and radius of a shell's
const MAX_KEPT = 256;
const LATEST_SOUND_SECONDS = 0.3; // a sound that is any later would be taken for something else
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5)); // spreads any number of particles evenly

export class Effects {
  /** @type {Effect[]} */
  #effects = [];
  #shell;
  #viewport;
  #sounds;

  /** @param {Shell} shell @param {Viewport} viewport @param {Sounds} sounds */
  constructor(shell, viewport, sounds) {
    this.#shell = shell;
    this.#viewport = viewport;
    this.#sounds = sounds;
  }

  /** @param {Frame} frame @param {Uint8Array} data */
  follow({ step }, data) {
    let at = 0;
    const byte = () => data[at++];
    const short = () => byte() | (byte() << 8);
    /** @param {number} near */
    const coordinate = (near) => {
      const from = Math.round(near * PARTS);
      return (from + (((short() - from) << 16) >> 16)) / PARTS;
    };
    const place = () => this.#viewport.newestPlace.map(coordinate);
    while (at < data.length) {
      const kind = byte();
      if (kind === SOUND || kind === SOUND_AT) {
        const where = kind === SOUND_AT ? place() : undefined;
        this.#addSound(step, this.#shell.rules.sounds[short()], where);
      } else if (kind === BURST) {
        this.#addBurst(step, place(), [byte(), byte(), byte()], [byte(), byte()]);
      } else {
        this.#add({ step, shake: byte() / 10, seconds: byte() / 10 });
      }
    }
  }

  /** @param {number} step @param {Played[]} shots */
  addShots(step, shots) {
    for (const shot of shots) {
      if (shot.sound) this.#addSound(step, shot.sound, shot.place);
      if (shot.sparks) this.#addBurst(step, shot.place, shot.sparks, SPARKS);
    }
  }

  /** @param {number} step @param {string} key @param {number[]} [place] */
  #addSound(step, key, place) {
    if (!sound.seeking) this.#add({ step, seconds: LATEST_SOUND_SECONDS, sound: key, place });
  }

  /** @param {number} step @param {number[]} place @param {number[]} color @param {number[]} size */
  #addBurst(step, [x, y], [red, green, blue], [count, radius]) {
    const burst = { x, y, color: `rgb(${red} ${green} ${blue})`, count, radius };
    this.#add({ step, seconds: Math.min(0.3 + radius / 30, 1), burst });
  }

  /** @param {Omit<Effect, "age">} effect */
  #add(effect) {
    if (this.#effects.push({ age: -1, ...effect }) > MAX_KEPT) this.#effects.shift();
  }

  /** @param {Moment} moment @returns {boolean} Whether the picture has changed. */
  advance({ step, dt }) {
    const { speed, rules } = this.#shell;
    let changed = false;
    this.#effects = this.#effects.filter((effect) => {
      if (step < effect.step) return true;
      // Steps stop when the match does, and its last effects should still play out.
      const age = Math.max(effect.age + dt * speed, (step - effect.step) / rules.stepRate);
      const isOver = age >= effect.seconds;
      if (!effect.sound) changed ||= age !== effect.age;
      else if (speed && !isOver) this.#sounds.playEffect(effect.sound, this.#offset(effect));
      effect.age = age;
      return !isOver && !effect.sound;
    });
    return changed;
  }

  /** @param {Effect} effect */
  #offset({ place }) {
    if (!place) return;
    const { x, y, scaleX, scaleY } = this.#viewport.field;
    const onPlane = this.#viewport.toScene(x + place[0] * scaleX, y + place[1] * scaleY);
    return onPlane.map((each) => each / 50 - 1);
  }

  /** How far the world is shaken, in hundredths of the camera's width. */
  get shake() {
    let [x, y] = [0, 0];
    for (const { shake, age, seconds } of reducedMotion() ? [] : this.#effects) {
      if (!shake || age < 0) continue;
      const reach = shake * (1 - age / seconds) ** 2;
      x += Math.cos(age * 71) * reach;
      y += Math.sin(age * 89) * reach;
    }
    return [x, y];
  }

  /** With reduced motion a burst is only a spot that fades. @param {CanvasRenderingContext2D} context */
  paint(context) {
    const { x, y, scaleX, scaleY, unit } = this.#viewport.field;
    const isCalm = reducedMotion();
    for (const { burst, age, seconds, step } of this.#effects) {
      if (!burst || age < 0) continue;
      const [left, top, radius] = [x + burst.x * scaleX, y + burst.y * scaleY, burst.radius * unit];
      const remaining = 1 - age / seconds;
      const spread = isCalm ? 0.7 : 1 - remaining ** 3;
      context.fillStyle = burst.color;
      context.globalAlpha = 0.5 * remaining ** 3;
      disc(context, left, top, radius * (0.2 + 0.4 * spread));
      context.globalAlpha = 1;
      for (let index = 0; index < (isCalm ? 0 : burst.count); index++) {
        const [angle, luck] = [step + index * GOLDEN_ANGLE, ((index + step) * Math.SQRT2) % 1];
        const distance = radius * spread * (0.35 + 0.65 * luck);
        const size = Math.sqrt(burst.radius) * unit * (0.36 - 0.2 * luck) * remaining;
        disc(context, left + Math.cos(angle) * distance, top + Math.sin(angle) * distance, size);
      }
    }
  }
}

/** @param {CanvasRenderingContext2D} context @param {number} x @param {number} y @param {number} radius */
function disc(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}
