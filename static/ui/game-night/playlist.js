/**
 * The playlist in the lobby panel. It stays folded until it has something in it.
 *
 * @import {Entry} from "../../games/contract.js"
 * @import {UiState} from "../game.js"
 * @import {Actions} from "./index.js"
 */

import { byId, element, setText, showList } from "../dom.js";
import { plural, t } from "../language.js";
import { contenders } from "../participants.js";
import { presets, titleOf } from "../presets.js";
import { button, keepingFocus } from "./controls.js";

const CONFIRM_MS = 4000;

/** @param {Entry} entry */
export const entryTitle = (entry) => (entry.vote ? t("The room votes") : titleOf(entry));

/** The settings that the host chose, as the form calls them. @param {Entry} entry */
function chosenIn({ preset, settings = {} }) {
  const fields = presets.find((each) => each.preset === preset)?.settings ?? [];
  return fields
    .filter(({ key, value }) => key in settings && settings[key] !== value)
    .map(({ key, label, choices }) => {
      const value = settings[key];
      const word = typeof value === "boolean" ? (value ? t("on") : t("off")) : String(value);
      const shown = choices.find(([choice]) => choice === value)?.[1] ?? word;
      return t("{setting}: {value}", { setting: label, value: shown });
    });
}

export class Playlist {
  #summary = element("summary", {}, t("Playlist"));
  #list = element("ol");
  #help = element(
    "p",
    { className: "muted" },
    t("Choose a game and its settings above, then add it. The last game crowns a champion."),
  );
  #dom = element("details", { id: "playlist" }, this.#summary, this.#list, this.#help);
  #add;
  #adding;
  #ending;
  #crown;
  #reset;
  #confirming = 0;
  #length = 0;
  /** @type {UiState | null} */
  #state = null;
  #send;

  /** @param {Actions} actions */
  constructor({ send, settled }) {
    this.#send = send;
    this.#add = button("", async () => {
      if (!(await settled()) || !this.#state) return;
      const { mode, preset, settings } = this.#state.lobby;
      send({ type: "queue", games: [{ mode, preset, settings }] });
    });
    const vote = button(t("Add a vote"), () => send({ type: "queue" }));
    this.#crown = button(t("Crown the champion now"), () => send({ type: "crown" }));
    this.#reset = button(t("Reset tonight’s score"), () => this.#resetScore());
    this.#adding = element("div", { className: "row" }, this.#add, vote);
    this.#ending = element("div", { className: "row" }, this.#crown, this.#reset);
    this.#dom.append(this.#adding, this.#ending);
  }

  /** It cannot be undone, so it takes a second press, which a double click is not. */
  #resetScore() {
    const now = performance.now();
    const since = now - this.#confirming;
    if (this.#confirming && since < CONFIRM_MS) {
      if (since > CONFIRM_MS / 8) this.#send({ type: "resetscore" });
      return;
    }
    this.#confirming = now;
    setText(this.#reset, t("Press again to reset it"));
    setTimeout(() => setText(this.#reset, t("Reset tonight’s score")), CONFIRM_MS);
  }

  /** @param {UiState | null} state */
  show(state) {
    this.#state = state;
    const playlist = state?.lobby.playlist;
    const length = playlist?.entries.length ?? 0;
    this.#dom.hidden = !(length || state?.hosting);
    if (!state || (length && !this.#length)) this.#dom.open = length > 0;
    this.#length = length;
    if (!state || !playlist) return;
    const { lobby, hosting } = state;
    const above = byId(hosting ? "match-config" : "evening-part");
    if (above.nextElementSibling !== this.#dom) above.after(this.#dom);
    const playing = lobby.phase === "ACTIVE";
    this.#help.hidden = !hosting || length > 0 || playing;
    this.#adding.hidden = !hosting;
    this.#add.hidden = playing;
    this.#ending.hidden = !hosting || playing || !lobby.evening?.length;
    this.#reset.hidden = !state.owning;
    this.#crown.hidden = playlist.champion;
    setText(this.#add, t("Add {game}", { game: titleOf(lobby) }));
    const people = contenders(state).length;
    const fixed = playing && playlist.setUp ? 1 : 0;
    const rows = playlist.entries.map((entry, place) => ({
      entry,
      place,
      number: playlist.played + place + 1,
      current: place === 0 && Boolean(playlist.setUp || playlist.vote),
      tooFew: people < (entry.minPlayers ?? 0),
      movable: hosting && place > fixed,
      removable: hosting && place >= fixed,
    }));
    keepingFocus(this.#list, () => showList(this.#list, rows, this.#row), this.#summary);
  }

  /**
   * @param {{entry: Entry, place: number, number: number} &
   *   Record<"current" | "tooFew" | "movable" | "removable", boolean>} row
   */
  #row = ({ entry, place, number, current, tooFew, movable, removable }) => {
    const { id, withdrawn, minPlayers = 0 } = entry;
    const game = entryTitle(entry);
    const warning = withdrawn
      ? t("No longer offered, so it will be skipped")
      : tooFew && plural("Needs {count} player", "Needs {count} players", minPlayers);
    return element(
      "li",
      { className: current ? "you" : "", ariaCurrent: current ? "step" : null },
      element("span", { className: "place" }, String(number)),
      element(
        "div",
        {},
        element("b", {}, game),
        element("small", {}, chosenIn(entry).join(" · ")),
        warning && element("small", { className: "errorlist" }, warning),
      ),
      movable &&
        button("↑", () => this.#send({ type: "reorder", id, to: place - 1 }), {
          id: `earlier-${id}`,
          className: "quiet",
          ariaLabel: t("Play {game} earlier", { game }),
        }),
      removable &&
        button("×", () => this.#send({ type: "unqueue", id }), {
          id: `unqueue-${id}`,
          className: "quiet",
          ariaLabel: t("Remove {game} from the playlist", { game }),
        }),
    );
  };
}
