/** A game's images, sounds and fonts. */

import { ascii } from "./squish.js";

export const [IMAGE, AUDIO, FONT] = [1, 2, 3];
const [HEADER_BYTES, KEY_BYTES] = [44, 32];
const RETRY_MS = 2000;
const DECODING_RATE = 48000; // samples a second; playback converts to the device's own

/** Fills as its assets are decoded. One that a browser cannot decode is left out. */
export class Bundle {
  /** @type {Map<string, HTMLImageElement>} */
  images = new Map();
  /** @type {Map<string, AudioBuffer>} */
  sounds = new Map();
  /** @type {Map<string, string>} Each font's family. */
  fonts = new Map();
  /** @type {Set<string> | null} Each with its kind; null until the bundle has come. */
  #keys = null;

  /** @param {string | null} url */
  constructor(url) {
    if (url) this.#load(url);
    else this.#keys = new Set();
  }

  /** Grows whenever there is more to draw with. */
  get size() {
    return this.images.size + this.sounds.size + this.fonts.size + (this.#keys ? 1 : 0);
  }

  /**
   * Whether the game is known to have no such asset, so that a built-in one applies.
   * @param {number} kind @param {string} key
   */
  lacks(kind, key) {
    return this.#keys?.has(`${kind} ${key}`) === false;
  }

  /** @param {string} url */
  async #load(url) {
    let data;
    try {
      const response = await fetch(url);
      if (response.status === 404) return;
      if (!response.ok) throw new Error(response.statusText);
      data = await response.arrayBuffer();
    } catch {
      setTimeout(() => this.#load(url), RETRY_MS);
      return;
    }
    const bytes = new Uint8Array(data);
    this.#keys = new Set();
    for (let at = 0; at < bytes.length;) {
      const kind = bytes[at + 1];
      const length = parseInt(ascii(bytes.subarray(at + 2, at + 12)), 36) - KEY_BYTES;
      const key = ascii(bytes.subarray(at + 12, at + HEADER_BYTES)).replace(/\0+$/, "");
      this.#keys.add(`${kind} ${key}`);
      const file = data.slice(at + HEADER_BYTES, (at += HEADER_BYTES + length));
      this.#decode(kind, key, file).catch((cause) =>
        console.warn(`The asset "${key}" is unreadable.`, cause),
      );
    }
  }

  /** @param {number} kind @param {string} key @param {ArrayBuffer} file */
  async #decode(kind, key, file) {
    if (kind === IMAGE) {
      // Browsers tell every kind of image by its bytes, except SVG.
      const isSvg = new TextDecoder().decode(file.slice(0, 64)).trimStart().startsWith("<");
      const image = new Image();
      image.src = URL.createObjectURL(new Blob([file], { type: isSvg ? "image/svg+xml" : "" }));
      await image.decode();
      this.images.set(key, image);
    } else if (kind === AUDIO) {
      this.sounds.set(
        key,
        await new OfflineAudioContext(1, 1, DECODING_RATE).decodeAudioData(file),
      );
    } else if (kind === FONT) {
      // Numbered, since two games may use one key for different fonts.
      const font = new FontFace(`scene-font-${document.fonts.size}`, file);
      document.fonts.add(font);
      await font.load();
      this.fonts.set(key, font.family);
    }
  }
}
