/**
 * The kill cam: it keeps the frames of a life's last seconds, and plays them in a loop.
 *
 * @import {Frame, Shell} from "../contract.js"
 */

import { Surface } from "../../render/surface.js";
import { element } from "../../ui/dom.js";
import { Camera } from "./camera.js";
import { Painter } from "./painter.js";
import { Interpolation } from "./interpolation.js";
import { ArenaView } from "./view.js";
import { t } from "../../ui/language.js";

const KEPT_SECONDS = 4;
const AFTERMATH_STEPS = 30;
const SLOW = { steps: 45, speed: 0.35 }; // round the moment of death
const CLOSENESS = 1.5;

export class KillCam {
  box = element(
    "div",
    { className: "arena-kill-cam" },
    element("span", { className: "badge" }, t("Replay")),
  );
  #shell;
  #surface;
  /** The view as it was just before the first of `#frames`. */
  #before = new ArenaView();
  /** @type {Frame[]} */
  #frames = [];
  #diedAt = -Infinity;
  #alive = false;
  /** @type {{interpolation: Interpolation, camera: Camera, painter: Painter, step: number, next: number} | null} */
  #showing = null;

  /** @param {Shell} shell */
  constructor(shell) {
    this.#shell = shell;
    this.#surface = new Surface(
      { root: this.box, signal: shell.signal },
      t("The last seconds before you were eaten"),
    );
  }

  /** False after a reload, when the death was not seen. */
  get hasDeath() {
    return this.#diedAt > -Infinity;
  }

  /** @param {Frame} frame @param {ArenaView} view After the frame. */
  record(frame, view) {
    const alive = view.subject === this.#shell.me && view.mass > 0;
    if (alive && !this.#alive) {
      [this.#before, this.#frames, this.#diedAt, this.#showing] = [
        view.copy(),
        [],
        -Infinity,
        null,
      ];
    } else if (this.#alive || frame.step <= this.#diedAt + AFTERMATH_STEPS) {
      if (this.#alive && !alive) this.#diedAt = frame.step;
      this.#frames.push(frame);
      const oldest = frame.step - KEPT_SECONDS * this.#shell.rules.stepRate;
      while (alive && this.#frames[0].step < oldest)
        this.#before.apply(/** @type {Frame} */ (this.#frames.shift()).payload);
    }
    this.#alive = alive;
  }

  /** @param {number} dt @param {number} killer */
  draw(dt, killer) {
    const { rules } = this.#shell;
    const frames = this.#frames;
    if (!this.#showing || this.#showing.step > this.#diedAt + AFTERMATH_STEPS) {
      const camera = new Camera(rules, CLOSENESS);
      const painter = new Painter(this.#shell, this.#surface, camera);
      painter.named = [this.#shell.me ?? 0, killer];
      this.#showing = {
        interpolation: new Interpolation(rules, this.#before.copy()),
        camera,
        painter,
        step: frames[0].step,
        next: 0,
      };
    }
    const showing = this.#showing;
    const { interpolation, camera, painter } = showing;
    showing.step +=
      dt * rules.stepRate * (showing.step > this.#diedAt - SLOW.steps ? SLOW.speed : 1);
    while (frames[showing.next]?.previous <= showing.step)
      interpolation.add(frames[showing.next++]);
    interpolation.seek(showing.step);
    camera.aim(this.#surface, interpolation, dt);
    painter.paint(interpolation);
  }
}
