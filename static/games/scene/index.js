/**
 * The one renderer of every scene game. It draws what it is sent, and only when that has changed.
 *
 * @import {Dragging} from "./dragging/index.js"
 * @import {Frame, Message, Moment, Renderer, Shell} from "../contract.js"
 * @import {Motion} from "./motion/index.js"
 */

import { Surface } from "../../render/surface.js";
import { announce } from "../../ui/announcer.js";
import { element, setText } from "../../ui/dom.js";
import { gameCatalogues, gameText } from "../../ui/language.js";
import { sound } from "../../ui/sound.js";
import { Bundle } from "./bundle.js";
import { Effects } from "./effects.js";
import { Layout } from "./layout/index.js";
import { Overlay } from "./overlay.js";
import { Input } from "./input.js";
import { Viewport } from "./viewport.js";
import { Painter } from "./painter.js";
import { fetchCatalogue } from "./phrases.js";
import { Placements } from "./placements.js";
import { Resizing } from "./resizing.js";
import { Shots } from "./shots.js";
import { Flag, SceneView } from "./view.js";
import { Sounds } from "./sounds.js";

const TRANSCRIPT_LINES = 200; // keeps the DOM small when a scene has very many texts

/** @implements {Renderer} */
class Scene {
  #shell;
  #view;
  #bundle;
  #surface;
  #viewport;
  #painter;
  #placements;
  #sounds;
  #effects;
  #shots;
  #resizing;
  #layout;
  /** @type {Dragging | null | undefined} Null while its code is on its way. */
  #dragging;
  /** @type {Overlay | null} */
  #overlay = null;
  /** @type {Input | null} */
  #input = null;
  /** @type {Motion | null} Loaded when the player first has a body. */
  #motion = null;
  /** @type {Promise<Motion | null> | null} */
  #loadingMotion = null;
  /** @type {Frame | null} */
  #newest = null;
  /** The scene's words, for screen readers. They hold names, and must match the canvas. */
  #transcript = element("div", { className: "scene-transcript visually-hidden", translate: false });
  #changed = false;
  #paintedFor = "";

  /** @param {Shell} shell */
  constructor(shell) {
    const { rules } = shell;
    const { mode, title } = shell.lobby;
    this.#shell = shell;
    this.framed = Boolean(rules.aspect);
    this.ownsKeys = rules.hearsKeys;
    this.#view = new SceneView(rules.squish, gameCatalogues.get(mode));
    // A bundle is fetched once, however many matches use it.
    this.#bundle = (shell.persistent.bundles ??= {})[rules.bundle] ??= new Bundle(rules.bundle);
    this.#surface = new Surface(shell, gameText(title, mode));
    this.#viewport = new Viewport(rules, this.#view);
    this.#placements = new Placements(this.#view, this.#viewport);
    this.#painter = new Painter(this.#surface, this.#viewport, this.#bundle, this.#placements);
    this.#sounds = new Sounds(shell, this.#bundle);
    this.#effects = new Effects(shell, this.#viewport, this.#sounds);
    this.#shots = new Shots(this.#view);
    this.#resizing = new Resizing(shell);
    shell.root.append(this.#transcript);
    this.#layout = new Layout(shell, this.#view, this.#bundle);
    if (shell.me === null && !shell.hasRole) return;
    this.#overlay = new Overlay(shell, this.#viewport, this.#painter);
    this.#input = new Input(shell, this.#viewport, this.#overlay);
    if (shell.hasRole) return;
    sound.addEventListener("mutechange", () => this.#tellMute(), { signal: shell.signal });
    const { keys, touch } = rules.hint;
    if (keys) shell.hint({ keys: gameText(keys, mode), touch: gameText(touch, mode) });
  }

  /** @param {Frame} frame */
  frame(frame) {
    const changes = this.#view.apply(frame);
    this.#viewport.follow(frame, changes);
    this.#placements.follow(frame, changes);
    const played = this.#motion?.follow(frame, changes) ?? [];
    this.#newest = frame;
    const shots = this.#shots.follow(frame, changes).filter(({ id }) => !played.includes(id));
    this.#effects.addShots(frame.step, shots);
    this.#effects.follow(frame, this.#view.effects);
    this.#layout.follow(changes);
    if (this.#dragging === undefined && changes.some(({ entry }) => entry.drag))
      this.#loadDragging();
    this.#dragging?.follow();
    this.#sounds.follow(this.#view, changes, frame.keyframe);
    for (const { entry, old } of changes) {
      const words = entry.flags & Flag.ANNOUNCE && entry.text?.text;
      if (words && words !== old?.text?.text) announce(words);
    }
    this.#changed = true;
  }

  /** @param {Message} message */
  hear(message) {
    const { type } = message;
    if (type === "control" || (type === "state" && this.#loadingMotion)) this.#tellMotion(message);
    if (type !== "state") return;
    this.#resizing.forget();
    if (this.#shell.me !== null) this.#tellMute();
  }

  /** @param {Moment} moment */
  draw(moment) {
    const { step, now, dt } = moment;
    this.#layout.draw(moment);
    const surface = this.#surface;
    const { pictures } = this.#painter;
    pictures.seconds += dt * this.#shell.speed;
    const isPredicted = this.#motion?.advance(moment);
    const hasLeft = this.#placements.advance(step);
    this.#effects.addShots(step, this.#motion?.takePlayed() ?? []);
    const hasEffects = this.#effects.advance(moment);
    const target = this.#placements.origin(this.#view.following?.id ?? 0);
    const hasMoved = this.#viewport.aim(surface, step, target, this.#effects.shake);
    const moved = hasLeft || isPredicted || hasEffects || hasMoved || pictures.isPlaying;
    const paintedFor = `${surface.width} ${surface.height} ${surface.nextDensity} ${this.#bundle.size}`;
    if (this.#changed) {
      this.#overlay?.update(this.#view);
      this.#transcribe();
    }
    const carried = this.#dragging?.carried;
    if (this.#changed || moved || carried?.isMoving || paintedFor !== this.#paintedFor) {
      this.#painter.place();
      this.#overlay?.place();
      carried?.place(now);
      const nodes = carried?.lift(this.#placements.all) ?? this.#placements.all;
      this.#painter.paint(nodes, (context) => this.#effects.paint(context));
    }
    this.#changed = false;
    this.#paintedFor = paintedFor;
    this.#sounds.play();
    this.#resizing.tell(surface, now);
    this.#input?.send();
  }

  async #loadDragging() {
    this.#dragging = null;
    const { Dragging } = await import("./dragging/index.js");
    this.#dragging = new Dragging(this.#shell, this.#view);
  }

  /** @param {Message} message */
  #tellMotion(message) {
    const [shell, input] = [this.#shell, this.#input];
    if (!input) return;
    this.#loadingMotion ??= import("./motion/index.js").then(({ Motion }) => {
      if (shell.signal.aborted) return null;
      const parts = { view: this.#view, viewport: this.#viewport, input };
      return (this.#placements.ahead = this.#motion = new Motion(shell, parts));
    });
    this.#loadingMotion.then(
      (motion) => shell.signal.aborted || motion?.hear(message, this.#newest),
      () => dispatchEvent(new Event("loadfailed")), // templates/lobbies/startup.html reloads the page
    );
  }

  #transcribe() {
    const rows = this.#transcript.children;
    let count = 0;
    for (const { text } of this.#view.ordered) {
      if (!text?.text) continue;
      setText(rows[count] ?? this.#transcript.appendChild(element("p")), text.text);
      if (++count === TRANSCRIPT_LINES) break;
    }
    while (rows.length > count) rows[count].remove();
  }

  #tellMute() {
    const { act, lobby, rules } = this.#shell;
    if (rules.bundle && lobby.phase !== "FINISHED") act({ do: "mute", muted: sound.muted });
  }
}

/** @param {Shell} shell */
export const create = (shell) => new Scene(shell);
export const prepare = fetchCatalogue;
