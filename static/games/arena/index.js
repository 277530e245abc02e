/**
 * The arena's renderer, for all three modes: the rules say which buttons there are.
 *
 * @import {Frame, Message, Moment, Renderer, Shell} from "../contract.js"
 * @import {Button} from "../../input/controls.js"
 * @import {Sentence} from "../../ui/dom.js"
 */

import { Controls } from "../../input/controls.js";
import { decodeDirection, encodeDirection } from "../../input/direction.js";
import { Surface } from "../../render/surface.js";
import { element, setSentence } from "../../ui/dom.js";
import { EMOTES } from "../../ui/emotes.js";
import { sound } from "../../ui/sound.js";
import { DeathScreen } from "./death-screen.js";
import { Camera } from "./camera.js";
import { Hud, nameOf } from "./hud.js";
import { Minimap } from "./minimap.js";
import { Prediction } from "./prediction.js";
import { Painter } from "./painter.js";
import { Interpolation } from "./interpolation.js";
import { PELLET, kindOf } from "./view.js";
import { sentence, t } from "../../ui/language.js";

const MOUSE_REACH = 70; // CSS pixels from the player at which the mouse means full speed
const EJECT_GAP_MS = 125; // while the button is held
const EMOTE_STEPS = 150;
const HUD_GAP_MS = 100;

/** @implements {Renderer} */
class Arena {
  #shell;
  #interpolation;
  #surface;
  #camera;
  #painter;
  #minimap;
  #hud;
  #notice = element("p", { className: "hud arena-notice", hidden: true });
  /** @type {{controls: Controls, prediction: Prediction, deathScreen: DeathScreen} | null} Null for a spectator. */
  #seat = null;
  /** @type {Map<number, number>} The step at which each player's emote ends. */
  #emotesEnd = new Map();
  #newest = 0;
  #hudShownAt = -Infinity;
  #ejecting = false;
  #ejectedAt = -Infinity;

  /** @param {Shell} shell */
  constructor(shell) {
    const { rules } = shell;
    this.#shell = shell;
    this.#interpolation = new Interpolation(rules);
    this.#surface = new Surface(shell, t("The arena"));
    this.#camera = new Camera(rules);
    this.#painter = new Painter(shell, this.#surface, this.#camera);
    this.#minimap = new Minimap(shell);
    this.#hud = new Hud(shell, this.#minimap.box);
    shell.root.append(this.#notice);
    if (shell.me === null) return;
    const controls = new Controls(shell, {
      onRelease: () => shell.steer([0, 0]),
      buttons: this.#buttons(),
    });
    this.#seat = {
      controls,
      prediction: new Prediction(rules),
      deathScreen: new DeathScreen(shell),
    };
    /** @param {string} move @param {string[]} keys Those that split and eject. */
    const hint = (move, ...keys) =>
      [
        move,
        keys[0] && rules.maxCells > 1 && t("{key} splits.", { key: keys[0] }),
        keys[1] && rules.eject && t("{key} ejects.", { key: keys[1] }),
        t("Eat anything smaller than you!"),
      ]
        .filter(Boolean)
        .join(" ");
    shell.hint({
      keys: hint(t("Move with the mouse, arrow keys or WASD."), t("Space"), "E"),
      touch: hint(t("Drag anywhere to move.")),
      gamepad: hint(t("Move with the left stick."), "A", "X"),
    });
  }

  /** @param {Frame} frame */
  frame(frame) {
    const { view } = this.#interpolation;
    const before = { kills: view.kills, cells: view.own.length };
    const { cut, kills, cellsGone, orbsEaten } = this.#interpolation.add(frame);
    [this.#newest, this.#hudShownAt] = [frame.step, cut ? -Infinity : this.#hudShownAt];
    this.#seat?.prediction.confirm(frame, view, cut);
    this.#seat?.deathScreen.frame(frame, view);
    if (cut) return;
    if (view.kills > before.kills) this.#hud.addKill(view.subject, view.victim, frame.step);
    for (const [killer, victim] of kills) this.#hud.addKill(killer, victim, frame.step);
    for (const { cell, eater } of cellsGone) {
      if (eater && view.owns(eater))
        sound.play(kindOf(cell) === PELLET || view.owns(cell) ? "pop" : "eat");
    }
    if (view.own.length > before.cells) sound.play("split");
    if (!this.#isPlaying() && orbsEaten.some(({ eater }) => eater && view.owns(eater)))
      sound.play("nibble", { volume: 0.3 });
  }

  /** @param {Message} message */
  hear(message) {
    this.#seat?.deathScreen.hear(message);
    if (message.type !== "emote" || sound.seeking) return;
    this.#painter.emotes.set(message.playerId, EMOTES[message.emote].emoji);
    this.#emotesEnd.set(message.playerId, this.#newest + EMOTE_STEPS);
  }

  /** @param {Moment} moment */
  draw(moment) {
    const interpolation = this.#interpolation;
    this.#steer(moment);
    interpolation.seek(moment.step, this.#isOwnView() ? this.#seat?.prediction.lead : undefined);
    if (this.#isPlaying() && interpolation.predictEating())
      sound.play("nibble", { pitch: 0.85 + 0.3 * Math.random(), volume: 0.5 });
    this.#camera.aim(this.#surface, interpolation, moment.dt);
    for (const [player, ends] of this.#emotesEnd)
      if (moment.step > ends) this.#painter.emotes.delete(player);
    this.#painter.paint(interpolation);
    this.#minimap.draw(interpolation, this.#camera);
    this.#seat?.deathScreen.draw(moment, interpolation.view);
    if (moment.now < this.#hudShownAt + HUD_GAP_MS) return;
    this.#hudShownAt = moment.now;
    this.#hud.show(interpolation.view, this.#newest);
    const notice = this.#spectatorsNotice();
    this.#notice.hidden = !notice;
    if (notice) setSentence(this.#notice, notice);
  }

  #isOwnView() {
    const { subject } = this.#interpolation.view;
    return subject === this.#shell.me && !this.#seat?.deathScreen.isSpectating;
  }

  #isPlaying() {
    const { mass } = this.#interpolation.view;
    return this.#isOwnView() && mass > 0 && this.#shell.lobby.phase !== "FINISHED";
  }

  /** @param {Moment} moment */
  #steer(moment) {
    if (!this.#seat) return;
    const held = this.#seat.controls.heading(
      this.#camera.toScreen(this.#interpolation.centre),
      MOUSE_REACH,
    );
    const steering = encodeDirection(this.#isPlaying() ? held : [0, 0]);
    this.#shell.steer(steering);
    this.#seat.prediction.advance(moment, decodeDirection(steering));
    if (this.#ejecting) this.#eject();
  }

  #buttons() {
    const { rules } = this.#shell;
    /** @type {Button} */
    const split = {
      label: t("Split"),
      codes: ["Space"],
      pads: [0],
      onChange: (down) => down && this.#canSplitOrEject() && this.#shell.act({ do: "split" }),
    };
    /** @type {Button} */
    const eject = {
      label: t("Eject"),
      codes: ["KeyE"],
      pads: [2],
      onChange: (down) => (this.#ejecting = down) && this.#eject(),
    };
    return [...(rules.maxCells > 1 ? [split] : []), ...(rules.eject ? [eject] : [])];
  }

  #canSplitOrEject() {
    return (
      this.#isPlaying() &&
      this.#interpolation.view.own.some(({ mass }) => mass >= this.#shell.rules.splitMass)
    );
  }

  #eject() {
    if (performance.now() < this.#ejectedAt + EJECT_GAP_MS || !this.#canSplitOrEject()) return;
    this.#ejectedAt = performance.now();
    this.#shell.act({ do: "eject" });
    sound.play("eject");
  }

  /** Why a spectator is not yet seeing whom they chose. @returns {Sentence | null} */
  #spectatorsNotice() {
    const shell = this.#shell;
    const { view } = this.#interpolation;
    if (shell.me !== null || shell.replay || shell.lobby.phase !== "ACTIVE") return null;
    if (!view.halfWidth) return [t("Waiting for someone to watch…")];
    if (shell.following !== null && shell.following !== view.subject)
      return sentence("Switching to {name}…", nameOf(shell, shell.following));
    return view.mass ? null : sentence("{name} was eaten", nameOf(shell, view.subject));
  }
}

/** @param {Shell} shell */
export const create = (shell) => new Arena(shell);
