/**
 * What only a private lobby has: teams to pick, turns, the playlist, its votes and its champion.
 * Only such a lobby loads this, and css/game-night.css.
 *
 * @import {Send, UiState} from "../game.js"
 * @typedef {object} Actions
 * @property {Send} send
 * @property {() => void} openPanel
 * @property {() => Promise<boolean>} settled Whether the server has the host's settings.
 */

import { loadStyles } from "../../games/loader.js";
import { byId } from "../dom.js";
import { Champion } from "./champion.js";
import { Playlist } from "./playlist.js";
import { TeamPicker } from "./teams.js";
import { Turns } from "./turns.js";
import { Vote } from "./vote.js";

export class GameNight {
  #parts;

  /** @param {Actions} actions */
  static async load(actions) {
    await loadStyles(byId("game").dataset.gameNightStyles ?? "");
    return new GameNight(actions);
  }

  /** @param {Actions} actions */
  constructor(actions) {
    this.#parts = [TeamPicker, Turns, Playlist, Vote, Champion].map((Part) => new Part(actions));
  }

  /** @param {UiState | null} state Null outside a private lobby. */
  show(state) {
    for (const part of this.#parts) part.show(state);
  }
}
