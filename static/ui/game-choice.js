/**
 * The home page's tiles, one for each game, and what it says of the chosen one.
 * @import {Preset} from "./presets.js"
 */

import { byId, setText } from "./dom.js";
import { t } from "./language.js";
import { presets } from "./presets.js";
import { lastPreset } from "./visitor.js";

export class GameChoice {
  /** @type {Preset | undefined} None if the admin offers no game. */
  preset;
  #variant = byId("variant", HTMLSelectElement);
  #onChoose;

  /** @param {(preset: Preset) => void} onChoose */
  constructor(onChoose) {
    this.#onChoose = onChoose;
    const tiles = [...byId("quick").querySelectorAll("input")].filter(
      ({ type }) => type === "radio",
    );
    const firstOf = (/** @type {string | undefined} */ game) =>
      presets.find(({ mode }) => mode === game);
    for (const tile of tiles) tile.onchange = () => this.#choose(firstOf(tile.value));
    this.#variant.onchange = () =>
      this.#choose(presets.find(({ preset }) => preset === this.#variant.value));
    // A tile may have been pressed before this script had loaded.
    const pressed = tiles.slice(1).find(({ checked }) => checked);
    const remembered = presets.find(({ preset }) => preset === lastPreset.value);
    const isRemembered = remembered && (!pressed || pressed.value === remembered.mode);
    this.#choose(isRemembered ? remembered : (firstOf(pressed?.value) ?? presets[0]));
    const tile = tiles.find(({ value }) => value === this.preset?.mode);
    if (!tile) return;
    tile.checked = true;
    const strip = byId("tiles"); // which scrolls sideways on a phone
    const { x, width } = tile.getBoundingClientRect();
    strip.scrollBy(x + width / 2 - innerWidth / 2, 0);
  }

  /** @param {Preset | undefined} preset */
  #choose(preset) {
    if (!preset) return;
    const { mode, blurb, howToPlay, author } = preset;
    const variants = presets.filter((each) => each.mode === mode);
    if (mode !== this.preset?.mode)
      this.#variant.replaceChildren(...variants.map((each) => new Option(each.title, each.preset)));
    this.preset = preset;
    lastPreset.value = this.#variant.value = preset.preset;
    this.#variant.hidden = variants.length < 2;
    setText(byId("chosen-title"), variants[0].title);
    setText(byId("blurb"), blurb);
    setText(byId("how-to-play"), howToPlay);
    setText(byId("author"), author && t("By {author}", { author }));
    byId("how").classList.toggle("empty", !howToPlay);
    this.#onChoose(preset);
  }
}
