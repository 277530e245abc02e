/**
 * Plays a scene's audio nodes. A sound plays while its node is there; an effect plays out.
 *
 * @import {Stage} from "../contract.js"
 * @import {Bundle} from "./bundle.js"
 * @import {Entry, Picture} from "./picture.js"
 */

import { audio, isMuted, onMuteChange } from "../../ui/sound.js";
import { Flag } from "./picture.js";

export class Sounds {
  #stage;
  #bundle;
  /** @type {Map<number, {entry: Entry, voice: AudioBufferSourceNode | null}>} Not effects. */
  #lasting = new Map();
  /** @type {Set<AudioBufferSourceNode>} */
  #effects = new Set();

  /** @param {Stage} stage @param {Bundle} bundle */
  constructor(stage, bundle) {
    this.#stage = stage;
    this.#bundle = bundle;
    onMuteChange(() => isMuted() && this.#silence(), stage.signal);
    stage.signal.addEventListener("abort", () => this.#silence());
  }

  /** @param {Picture} picture @param {ReturnType<Picture["apply"]>} brought @param {boolean} keyframe */
  follow(picture, brought, keyframe) {
    for (const [id, { entry, voice }] of this.#lasting) {
      const now = picture.entries.get(id);
      if (now && tune(now) === tune(entry)) continue;
      voice?.stop();
      this.#lasting.delete(id);
    }
    for (const { entry, old } of brought) {
      if (!entry.asset || this.#bundle.images.has(entry.asset.key)) continue;
      if (entry.flags & Flag.EFFECT) {
        const voice = !keyframe && !old && !document.hidden && this.#start(entry);
        if (!voice) continue;
        this.#effects.add(voice);
        voice.onended = () => this.#effects.delete(voice);
      } else if (!this.#lasting.has(entry.id)) {
        this.#lasting.set(entry.id, { entry, voice: null });
      }
    }
  }

  /** Start what could not be started before: its file, the player's consent or a replay was awaited. */
  play() {
    if (!this.#stage.speed) return this.#silence();
    for (const [id, sound] of this.#lasting) {
      // Until the bundle has come, an image cannot be told from a sound.
      if (this.#bundle.images.has(sound.entry.asset?.key ?? "")) this.#lasting.delete(id);
      else sound.voice ??= this.#start(sound.entry);
    }
  }

  /** @param {Entry} entry */
  #start({ asset, numbers, flags }) {
    const buffer = this.#bundle.sounds.get(asset?.key ?? "");
    const out = buffer && audio();
    if (!out) return null;
    const voice = new AudioBufferSourceNode(out, { buffer, loop: Boolean(flags & Flag.LOOP) });
    voice.connect(out.destination);
    voice.start(0, numbers[4]);
    return voice;
  }

  #silence() {
    for (const voice of this.#effects) voice.stop();
    for (const sound of this.#lasting.values()) {
      sound.voice?.stop();
      if (sound.entry.flags & Flag.LOOP) sound.voice = null;
    }
  }
}

/** @param {Entry} entry @returns {string} What, if it changes, restarts a sound. */
const tune = ({ asset, numbers, flags }) => `${asset?.key} ${numbers[4]} ${flags & Flag.LOOP}`;
