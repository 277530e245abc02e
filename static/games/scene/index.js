/**
 * The one renderer of every scene game. It draws what it is sent, and only when that has changed.
 *
 * @import {Frame, Message, Moment, Renderer, Stage} from "../contract.js"
 */

import { Surface } from "../../render/surface.js";
import { announce } from "../../ui/announcer.js";
import { element, loadStyles, setText } from "../../ui/dom.js";
import { isMuted, onMuteChange } from "../../ui/sound.js";
import { Bundle } from "./bundle.js";
import { Handles } from "./handles.js";
import { Hands } from "./hands.js";
import { Lens } from "./lens.js";
import { Painter } from "./painter.js";
import { Flag, Picture } from "./picture.js";
import { Sounds } from "./sounds.js";

await loadStyles(new URL("scene.css", import.meta.url));

const TRANSCRIPT_LINES = 200; // more than anyone would listen to

/** @implements {Renderer} */
class Scene {
  framed = true;
  #stage;
  #picture;
  #bundle;
  #surface;
  #lens;
  #painter;
  #sounds;
  /** @type {Handles | null} */
  #handles = null;
  /** @type {Hands | null} */
  #hands = null;
  /** The scene's words, for screen readers. */
  #transcript = element("div", { className: "scene-transcript visually-hidden" });
  #changed = false;
  #paintedFor = "";

  /** @param {Stage} stage */
  constructor(stage) {
    const { rules } = stage;
    this.#stage = stage;
    this.ownsKeys = rules.hearsKeys;
    this.#picture = new Picture(rules.squish);
    this.#bundle = Bundle.at(rules.bundle);
    this.#surface = new Surface(stage, stage.lobby.title);
    this.#lens = new Lens(rules.aspect);
    this.#painter = new Painter(this.#surface, this.#lens, this.#bundle);
    this.#sounds = new Sounds(stage, this.#bundle);
    stage.root.append(this.#transcript);
    if (stage.me === null) return;
    this.#handles = new Handles(stage, this.#lens, this.#painter);
    this.#hands = new Hands(stage, this.#lens, this.#handles);
    onMuteChange(() => this.#tellMute(), stage.signal);
    if (rules.hint.keys) stage.hint(rules.hint);
  }

  /** @param {Frame} frame */
  frame(frame) {
    const brought = this.#picture.apply(frame.payload, frame.keyframe);
    this.#lens.follow(frame, this.#picture.camera, brought);
    this.#sounds.follow(this.#picture, brought, frame.keyframe);
    for (const { entry, old } of brought) {
      const words = entry.flags & Flag.ANNOUNCE && entry.text?.text;
      if (words && words !== old?.text?.text) announce(words);
    }
    this.#changed = true;
  }

  /** @param {Message} message */
  hear({ type }) {
    if (type === "state" && this.#hands) this.#tellMute();
  }

  /** @param {Moment} moment */
  draw({ step }) {
    const surface = this.#surface;
    const moved = this.#lens.aim(surface, step);
    const paintedFor = `${surface.width} ${surface.height} ${devicePixelRatio} ${this.#bundle.size}`;
    if (this.#changed) {
      this.#handles?.update(this.#picture);
      this.#transcribe();
    }
    if (this.#changed || moved || paintedFor !== this.#paintedFor) {
      this.#painter.paint(this.#picture.ordered);
      this.#handles?.place();
    }
    this.#changed = false;
    this.#paintedFor = paintedFor;
    this.#sounds.play();
    this.#hands?.send();
  }

  #transcribe() {
    const rows = this.#transcript.children;
    let count = 0;
    for (const { text } of this.#picture.ordered) {
      if (!text?.text) continue;
      setText(rows[count] ?? this.#transcript.appendChild(element("p")), text.text);
      if (++count === TRANSCRIPT_LINES) break;
    }
    while (rows.length > count) rows[count].remove();
  }

  #tellMute() {
    const { act, lobby, rules } = this.#stage;
    if (rules.bundle && lobby.phase !== "FINISHED") act({ do: "mute", muted: isMuted() });
  }
}

/** @param {Stage} stage */
export const create = (stage) => new Scene(stage);
