/**
 * The orb race's renderer.
 *
 * The player is drawn in the present and everyone else a moment in the past, so an orb goes at
 * once when the player takes it, and otherwise when its taker is drawn reaching it.
 *
 * @import {Frame, Message, Moment, Point, Renderer, Shell} from "../contract.js"
 * @import {DrawnRacer} from "./painter.js"
 */

import { Controls } from "../../input/controls.js";
import { decodeDirection, encodeDirection } from "../../input/direction.js";
import { Predictor } from "../../render/predictor.js";
import { reducedMotion } from "../../render/surface.js";
import { Track } from "../../render/track.js";
import { EMOTES } from "../../ui/emotes.js";
import { sound } from "../../ui/sound.js";
import { Hud } from "./hud.js";
import { Camera } from "./camera.js";
import { move } from "./movement.js";
import { Painter } from "./painter.js";
import { RaceView } from "./view.js";
import { t } from "../../ui/language.js";

const BURST_SECONDS = 0.45;
const GROW_IN_SECONDS = 0.3;
const SPOTLIGHT_SECONDS = 0.8;
const EMOTE_SECONDS = 2.5;
const TOUCH_SECONDS = 0.6; // a touched orb stays small this long, until the server confirms it
const STREAK_SECONDS = 2; // orbs taken within this of each other sound a note higher
const TRAIL = { points: 7, seconds: 0.025, racers: 30 };
const MOUSE_REACH = 36; // course pixels; any shorter and a racer would overshoot and jitter
const HINTS = {
  keys: t("Move with the mouse, arrow keys or WASD. Grab the most orbs!"),
  touch: t("Drag anywhere to move. Grab the most orbs!"),
  gamepad: t("Move with the left stick. Grab the most orbs!"),
};

/** @implements {Renderer} */
class Race {
  #shell;
  #view = new RaceView();
  #camera;
  #painter;
  #hud;
  #predictor;
  /** @type {Controls | null} */
  #controls = null;
  /** @type {Map<number, {track: Track, at: Point, trail: Point[], scoredAt: number}>} */
  #drawn = new Map();
  /** @type {{at: Point, by: number, step: number, since: number | null}[]} Taken orbs, still animating. */
  #taken = [];
  /** @type {Map<number, number>} When the player was first drawn touching an orb. */
  #touched = new Map();
  /** @type {Map<number, {emoji: string, until: number}>} */
  #emotes = new Map();
  /** @type {number[]} Those in first place, once someone has scored. */
  #leaders = [];
  /** Whom a camera follows when nobody was chosen. */
  #foremost = 0;
  #rankedFor = "";
  #step = 0;
  /** @type {number | null} The lobby's step at which time runs out. */
  #endsAt = null;
  #finishedAt = Infinity;
  /** Seconds of animation so far. It stands still in a paused replay. */
  #clock = 0;
  #startedAt = -Infinity;
  #trailedAt = 0;
  #streak = 0;

  /** @param {Shell} shell */
  constructor(shell) {
    this.#shell = shell;
    this.#camera = new Camera(shell.rules);
    this.#painter = new Painter(shell, this.#camera);
    this.#hud = new Hud(shell);
    this.#predictor = new Predictor(shell.rules.stepRate, (from, heading, part) =>
      move(from, heading, shell.rules, part),
    );
    if (shell.me === null) return;
    this.#controls = new Controls(shell, { onRelease: () => shell.steer([0, 0]) });
    shell.hint(HINTS);
  }

  /** @param {Frame} frame */
  frame(frame) {
    const view = this.#view;
    view.apply(frame.payload, frame.keyframe);
    this.#step = frame.step;
    if (frame.keyframe) {
      if (view.stepsLeft && this.#endsAt === null) this.#start();
      this.#endsAt = view.stepsLeft ? frame.step + view.stepsLeft : null;
      this.#taken = [];
    }
    if (frame.keyframe || view.racers.size !== this.#drawn.size) this.#rankedFor = "";
    for (const id of this.#drawn.keys()) if (!view.racers.has(id)) this.#drawn.delete(id);
    for (const [id, { x, y }] of view.racers) {
      if (!this.#drawn.has(id))
        this.#drawn.set(id, { track: new Track(), at: [x, y], trail: [], scoredAt: -Infinity });
      if (id === this.#shell.me) this.#predictor.confirm(frame, [x, y]);
      else this.#drawn.get(id)?.track.push(frame, [x, y]);
    }
  }

  /** @param {Message} message */
  hear(message) {
    const { rules } = this.#shell;
    const seen = !sound.seeking && !document.hidden;
    const at = message.type === "orb" && this.#view.orbs.get(message.id);
    if (at && seen) this.#taken.push({ at, by: message.by, step: this.#step + 1, since: null });
    if (message.type === "emote" && seen) {
      this.#emotes.set(message.playerId, {
        emoji: EMOTES[message.emote].emoji,
        until: this.#clock + EMOTE_SECONDS,
      });
    }
    if (this.#shell.lobby.phase === "FINISHED")
      this.#finishedAt = Math.min(this.#finishedAt, this.#step + 1);
    this.#view.hear(
      message,
      rules.timeLimit * rules.stepRate - ((this.#endsAt ?? 0) - this.#step - 1),
    );
    this.#rankedFor = "";
  }

  /** @param {Moment} moment */
  draw(moment) {
    const { me, following, speed } = this.#shell;
    const painter = this.#painter;
    this.#clock += moment.dt * speed;
    this.#place(moment);
    this.#showHud(moment.step);
    const focus = this.#drawn.get(me ?? following ?? this.#foremost)?.at ?? [0, 0];
    const role = me !== null ? "playing" : following !== null ? "following" : "watching";
    this.#camera.aim(painter.surface, focus, role, moment.dt);
    painter.course();
    this.#drawOrbs();
    this.#drawTaken(moment.step);
    this.#drawRacers();
    if (me === null) return;
    painter.pointers(focus, [...this.#view.orbs.values()]);
    painter.spotlight(focus, (this.#clock - this.#startedAt) / SPOTLIGHT_SECONDS);
  }

  /** The start of a match teleports everyone, which must not be interpolated. */
  #start() {
    this.#drawn.clear();
    this.#predictor.reset();
    if (!sound.seeking && !this.#shell.replay) this.#startedAt = this.#clock;
  }

  /** @param {Moment} moment */
  #place(moment) {
    const shell = this.#shell;
    const trails = this.#clock - this.#trailedAt >= TRAIL.seconds;
    if (trails) this.#trailedAt = this.#clock;
    for (const [id, racer] of this.#drawn) {
      if (trails) racer.trail = [...racer.trail.slice(1 - TRAIL.points), racer.at];
      if (id === shell.me && this.#controls) {
        const held = this.#controls.heading(
          this.#camera.toScreen(racer.at),
          MOUSE_REACH * this.#camera.scale,
        );
        const steering = encodeDirection(shell.lobby.phase === "FINISHED" ? [0, 0] : held);
        shell.steer(steering);
        racer.at = this.#predictor.advance(moment, decodeDirection(steering), shell.rules.speed);
      } else {
        racer.at = /** @type {Point} */ (racer.track.at(moment.step));
      }
    }
  }

  /** @param {number} step */
  #showHud(step) {
    const { rules, lobby, following } = this.#shell;
    const { surface } = this.#painter;
    const stepsLeft =
      (this.#endsAt ?? (lobby.phase === "WAITING" ? Infinity : 0)) -
      Math.min(step, this.#finishedAt);
    this.#hud.showTime(Math.min(stepsLeft / rules.stepRate, rules.timeLimit));
    const rankedFor = `${surface.width} ${surface.height} ${following}`;
    if (rankedFor === this.#rankedFor) return;
    this.#rankedFor = rankedFor;
    const standings = this.#view.standings(this.#shell.leavers);
    const present = standings.filter(({ id }) => this.#view.racers.has(id));
    this.#foremost = present[0]?.id ?? 0;
    this.#leaders = present.filter(({ place, score }) => place === 1 && score).map(({ id }) => id);
    this.#hud.showStandings(this.#view, standings, surface);
  }

  #drawOrbs() {
    const { me, rules, lobby } = this.#shell;
    const own = lobby.phase === "ACTIVE" && this.#drawn.get(me ?? 0)?.at;
    const grown = Math.min((this.#clock - this.#startedAt) / GROW_IN_SECONDS, 1);
    for (const [id, at] of this.#view.orbs) {
      if (own && Math.hypot(at[0] - own[0], at[1] - own[1]) <= rules.reach)
        this.#touched.set(id, this.#clock);
      const touched = this.#clock - (this.#touched.get(id) ?? -Infinity) < TOUCH_SECONDS;
      const pulse = reducedMotion() ? 1 : grown * (1 + 0.08 * Math.sin(this.#clock * 4 + id));
      this.#painter.orb(at, touched ? 0.45 : pulse);
    }
  }

  /** @param {number} step */
  #drawTaken(step) {
    const { me, following, players } = this.#shell;
    this.#taken = this.#taken.filter(
      ({ since }) => since === null || this.#clock - since < BURST_SECONDS,
    );
    for (const orb of this.#taken) {
      const taker = this.#drawn.get(orb.by);
      if (orb.since === null && (orb.by === me || step >= Math.min(orb.step, this.#step))) {
        orb.since = this.#clock;
        if (orb.by === (me ?? following ?? orb.by)) {
          this.#streak =
            this.#clock - (taker?.scoredAt ?? 0) < STREAK_SECONDS
              ? Math.min(this.#streak + 1, 7)
              : 0;
          sound.play("collect", { pitch: 2 ** (this.#streak / 12) });
        }
        if (taker) taker.scoredAt = this.#clock;
      }
      if (orb.since === null) this.#painter.orb(orb.at, 1);
      else
        this.#painter.burst(
          orb.at,
          players.get(orb.by)?.look ?? 0,
          (this.#clock - orb.since) / BURST_SECONDS,
        );
    }
  }

  #drawRacers() {
    const { me, following, players } = this.#shell;
    const reduced = reducedMotion();
    const marked = me ?? following;
    /** @type {DrawnRacer[]} From front to back, so that nobody covers the marked racer. */
    const racers = [];
    for (const [id, { at, trail, scoredAt }] of this.#drawn) {
      const player = players.get(id);
      if (!player) continue;
      if (!reduced && (id === marked || this.#drawn.size <= TRAIL.racers))
        this.#painter.trail(trail, player.look);
      const emote = this.#emotes.get(id);
      racers[id === marked ? "unshift" : "push"]({
        player,
        at,
        marked: id === marked,
        leads: this.#leaders.includes(id),
        swell: reduced
          ? 1
          : 1 + 0.3 * Math.max(1 - (this.#clock - scoredAt) / BURST_SECONDS, 0) ** 2,
        emote: emote && this.#clock < emote.until ? emote.emoji : undefined,
      });
    }
    this.#painter.names(racers);
    for (const racer of racers.reverse()) this.#painter.racer(racer);
  }
}

/** @param {Shell} shell */
export const create = (shell) => new Race(shell);
