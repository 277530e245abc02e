/**
 * The arena's renderer, for all three modes: the rules say which buttons there are.
 *
 * @import {Frame, Message, Moment, Renderer, Stage} from "../contract.js"
 * @import {Button} from "../../input/controls.js"
 */

import { Controls } from "../../input/controls.js";
import { decodeDirection, encodeDirection } from "../../input/direction.js";
import { Surface } from "../../render/surface.js";
import { element, loadStyles, setText } from "../../ui/dom.js";
import { EMOTES } from "../../ui/emotes.js";
import { isHushed, play } from "../../ui/sound.js";
import { Afterlife } from "./afterlife.js";
import { Camera } from "./camera.js";
import { Hud, nameOf } from "./hud.js";
import { Minimap } from "./minimap.js";
import { Own } from "./own.js";
import { Painter } from "./painter.js";
import { Reel } from "./reel.js";
import { PELLET, kindOf } from "./view.js";

await loadStyles(new URL("arena.css", import.meta.url));

const MOUSE_REACH = 70; // CSS pixels from the player at which the mouse means full speed
const EJECT_GAP_MS = 125; // while the button is held
const EMOTE_STEPS = 150;
const HUD_GAP_MS = 100;

/** @implements {Renderer} */
class Arena {
  #stage;
  #reel;
  #surface;
  #camera;
  #painter;
  #minimap;
  #hud;
  #notice = element("p", { className: "hud arena-notice", hidden: true });
  /** @type {{controls: Controls, own: Own, afterlife: Afterlife} | null} Only for someone with a seat. */
  #seat = null;
  /** @type {Map<number, number>} The step at which each player's emote ends. */
  #emotesEnd = new Map();
  #newest = 0;
  #hudShownAt = -Infinity;
  #ejecting = false;
  #ejectedAt = -Infinity;

  /** @param {Stage} stage */
  constructor(stage) {
    const { rules } = stage;
    this.#stage = stage;
    this.#reel = new Reel(rules);
    this.#surface = new Surface(stage, "The arena");
    this.#camera = new Camera(rules);
    this.#painter = new Painter(stage, this.#surface, this.#camera);
    this.#minimap = new Minimap(stage);
    this.#hud = new Hud(stage, this.#minimap.box);
    stage.root.append(this.#notice);
    if (stage.me === null) return;
    const controls = new Controls(stage, {
      onRelease: () => stage.steer([0, 0]),
      buttons: this.#buttons(),
    });
    this.#seat = { controls, own: new Own(rules), afterlife: new Afterlife(stage) };
    const goal = "Eat anything smaller than you!";
    /** @param {string} split @param {string} eject */
    const extras = (split, eject) =>
      (rules.maxCells > 1 ? `${split} splits. ` : "") + (rules.eject ? `${eject} ejects. ` : "");
    stage.hint({
      keys: `Move with the mouse, arrow keys or WASD. ${extras("Space", "E")}${goal}`,
      touch: `Drag anywhere to move. ${goal}`,
      gamepad: `Move with the left stick. ${extras("A", "X")}${goal}`,
    });
  }

  /** @param {Frame} frame */
  frame(frame) {
    const { view } = this.#reel;
    const before = { kills: view.kills, cells: view.own.length };
    const { cut, kills, cellsGone, orbsEaten } = this.#reel.add(frame);
    [this.#newest, this.#hudShownAt] = [frame.step, cut ? -Infinity : this.#hudShownAt];
    this.#seat?.own.confirm(frame, view, cut);
    this.#seat?.afterlife.frame(frame, view);
    if (cut) return;
    if (view.kills > before.kills) this.#hud.addKill(view.subject, view.victim, frame.step);
    for (const [killer, victim] of kills) this.#hud.addKill(killer, victim, frame.step);
    for (const { cell, eater } of cellsGone) {
      if (eater && view.owns(eater))
        play(kindOf(cell) === PELLET || view.owns(cell) ? "pop" : "eat");
    }
    if (view.own.length > before.cells) play("split");
    if (!this.#isPlaying() && orbsEaten.some(({ eater }) => eater && view.owns(eater)))
      play("nibble", { volume: 0.3 });
  }

  /** @param {Message} message */
  hear(message) {
    this.#seat?.afterlife.hear(message);
    if (message.type !== "emote" || isHushed()) return;
    this.#painter.emotes.set(message.playerId, EMOTES[message.emote].picture);
    this.#emotesEnd.set(message.playerId, this.#newest + EMOTE_STEPS);
  }

  /** @param {Moment} moment */
  draw(moment) {
    const reel = this.#reel;
    this.#steer(moment);
    reel.seek(moment.step, reel.view.subject === this.#stage.me ? this.#seat?.own.lead : undefined);
    if (this.#isPlaying() && reel.graze())
      play("nibble", { pitch: 0.85 + 0.3 * Math.random(), volume: 0.5 });
    this.#camera.aim(this.#surface, reel, moment.dt);
    for (const [player, ends] of this.#emotesEnd)
      if (moment.step > ends) this.#painter.emotes.delete(player);
    this.#painter.paint(reel);
    this.#minimap.draw(reel, this.#camera);
    this.#seat?.afterlife.draw(moment, reel.view);
    if (moment.now < this.#hudShownAt + HUD_GAP_MS) return;
    this.#hudShownAt = moment.now;
    this.#hud.show(reel.view, this.#newest);
    const notice = this.#spectatorsNotice();
    this.#notice.hidden = !notice;
    setText(this.#notice, notice);
  }

  #isPlaying() {
    const { view } = this.#reel;
    return (
      view.subject === this.#stage.me && view.mass > 0 && this.#stage.lobby.phase !== "FINISHED"
    );
  }

  /** @param {Moment} moment */
  #steer(moment) {
    if (!this.#seat) return;
    const held = this.#seat.controls.heading(this.#camera.toScreen(this.#reel.centre), MOUSE_REACH);
    const steering = encodeDirection(this.#isPlaying() ? held : [0, 0]);
    this.#stage.steer(steering);
    this.#seat.own.advance(moment, decodeDirection(steering));
    if (this.#ejecting) this.#eject();
  }

  #buttons() {
    const { rules } = this.#stage;
    /** @type {Button} */
    const split = {
      label: "Split",
      codes: ["Space"],
      pad: 0,
      onChange: (down) => down && this.#canPart() && this.#stage.act({ do: "split" }),
    };
    /** @type {Button} */
    const eject = {
      label: "Eject",
      codes: ["KeyE"],
      pad: 2,
      onChange: (down) => (this.#ejecting = down) && this.#eject(),
    };
    return [...(rules.maxCells > 1 ? [split] : []), ...(rules.eject ? [eject] : [])];
  }

  #canPart() {
    return (
      this.#isPlaying() &&
      this.#reel.view.own.some(({ mass }) => mass >= this.#stage.rules.splitMass)
    );
  }

  #eject() {
    if (performance.now() < this.#ejectedAt + EJECT_GAP_MS || !this.#canPart()) return;
    this.#ejectedAt = performance.now();
    this.#stage.act({ do: "eject" });
    play("eject");
  }

  /** Why a spectator is not yet seeing whom they chose. */
  #spectatorsNotice() {
    const stage = this.#stage;
    const { view } = this.#reel;
    if (stage.me !== null || stage.replay || stage.lobby.phase !== "ACTIVE") return "";
    if (!view.halfWidth) return "Waiting for someone to watch…";
    if (stage.following !== null && stage.following !== view.subject)
      return `Switching to ${nameOf(stage, stage.following)}…`;
    return view.mass ? "" : `${nameOf(stage, view.subject)} was eaten`;
  }
}

/** @param {Stage} stage */
export const create = (stage) => new Arena(stage);
