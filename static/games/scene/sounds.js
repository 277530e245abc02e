/**
 * Plays a scene's sounds. A node's stops when its node is removed; an effect plays to its end.
 *
 * @import {Shell} from "../contract.js"
 * @import {Bundle} from "./bundle.js"
 * @import {Entry, SceneView} from "./view.js"
 */

import { sound } from "../../ui/sound.js";
import { AUDIO } from "./bundle.js";
import { SOUNDS, synthesise } from "./synth.js";
import { Flag } from "./view.js";

const MAX_EFFECTS = 12; // at once: any more would only clip

export class Sounds {
  #shell;
  #bundle;
  /** @type {Map<number, {entry: Entry, voice: AudioBufferSourceNode | null}>} Not effects. */
  #lasting = new Map();
  /** @type {Set<AudioBufferSourceNode>} */
  #effects = new Set();

  /** @param {Shell} shell @param {Bundle} bundle */
  constructor(shell, bundle) {
    this.#shell = shell;
    this.#bundle = bundle;
    sound.addEventListener("mutechange", () => sound.muted && this.#silence(), {
      signal: shell.signal,
    });
    shell.signal.addEventListener("abort", () => this.#silence());
  }

  /** @param {SceneView} view @param {ReturnType<SceneView["apply"]>} changes @param {boolean} keyframe */
  follow(view, changes, keyframe) {
    for (const [id, { entry, voice }] of this.#lasting) {
      const now = view.entries.get(id);
      if (now && soundKey(now) === soundKey(entry)) continue;
      voice?.stop();
      this.#lasting.delete(id);
    }
    for (const { entry, old } of changes) {
      if (!entry.asset || this.#bundle.images.has(entry.asset.key)) continue;
      if (entry.flags & Flag.EFFECT) {
        if (!keyframe && !old && !document.hidden) this.#playOut(this.#start(entry));
      } else if (!this.#lasting.has(entry.id)) {
        this.#lasting.set(entry.id, { entry, voice: null });
      }
    }
  }

  /** Start the sounds that were waiting for their file, a first gesture or a replay to be unpaused. */
  play() {
    if (!this.#shell.speed) return this.#silence();
    for (const [id, playing] of this.#lasting) {
      // Until the bundle has come, an image cannot be told from a sound.
      if (this.#bundle.images.has(playing.entry.asset?.key ?? "")) this.#lasting.delete(id);
      else playing.voice ??= this.#start(playing.entry);
    }
  }

  /**
   * Play one of the game's own sounds, or else a built-in one.
   * @param {string} key
   * @param {number[]} [offset] From the screen's middle, where 1 is its edge.
   */
  playEffect(key, [x, y] = [0, 0]) {
    const out = sound.output();
    if (!out || this.#effects.size >= MAX_EFFECTS) return;
    const isBuiltIn = key in SOUNDS && this.#bundle.lacks(AUDIO, key);
    const buffer = isBuiltIn
      ? ((this.#shell.persistent.builtInSounds ??= {})[key] ??= synthesise(SOUNDS[key]))
      : this.#bundle.sounds.get(key);
    if (!buffer) return;
    const voice = new AudioBufferSourceNode(out, { buffer });
    voice
      .connect(new GainNode(out, { gain: 1 / (1 + 2 * (x * x + y * y)) }))
      .connect(new StereoPannerNode(out, { pan: Math.min(Math.max(x * 0.7, -1), 1) }))
      .connect(out.destination);
    voice.start();
    this.#playOut(voice);
  }

  /** @param {AudioBufferSourceNode | null} voice */
  #playOut(voice) {
    if (!voice) return;
    this.#effects.add(voice);
    voice.onended = () => this.#effects.delete(voice);
  }

  /** @param {Entry} entry */
  #start({ asset, numbers, flags }) {
    const buffer = this.#bundle.sounds.get(asset?.key ?? "");
    const out = buffer && sound.output();
    if (!out) return null;
    const voice = new AudioBufferSourceNode(out, { buffer, loop: Boolean(flags & Flag.LOOP) });
    voice.connect(out.destination);
    voice.start(0, numbers[4]);
    return voice;
  }

  #silence() {
    for (const voice of this.#effects) voice.stop();
    for (const playing of this.#lasting.values()) {
      playing.voice?.stop();
      if (playing.entry.flags & Flag.LOOP) playing.voice = null;
    }
  }
}

/** @param {Entry} entry @returns {string} A sound restarts when this changes. */
const soundKey = ({ asset, numbers, flags }) => `${asset?.key} ${numbers[4]} ${flags & Flag.LOOP}`;
