/**
 * Before a match: the banner that says what the lobby is waiting for, and the countdown.
 * @import {UiState} from "./game.js"
 */

import { announce } from "./announcer.js";
import { byId, element, setText } from "./dom.js";
import { plural, t } from "./language.js";
import { contenders } from "./participants.js";
import { sound } from "./sound.js";

const COUNTED_FROM = 3; // only the last seconds are heard and announced
const GO_MS = 700;

/** What the lobby is waiting for, if anything. @param {UiState} state */
export function waitingFor({ lobby, players, hosting, startsIn }) {
  const missing = lobby.minPlayers - contenders({ lobby, players }).length;
  if (lobby.phase === "ACTIVE") return "";
  if (startsIn !== null)
    return lobby.phase === "FINISHED"
      ? t("Next match in {seconds}", { seconds: startsIn })
      : t("Get ready…");
  if (missing > 0)
    return players.size
      ? plural("Waiting for {count} more player", "Waiting for {count} more players", missing)
      : plural("Waiting for {count} player", "Waiting for {count} players", missing);
  if (lobby.playlist?.vote) return t("Vote for the next game");
  if (lobby.public) return t("Waiting for the next match");
  return hosting ? t("Start when everyone is here") : t("Waiting for the host to start");
}

export class Countdown {
  #countdown = byId("countdown");
  /** @type {number | null} */
  #count = null;
  #timer = 0;

  reset() {
    this.#count = null;
    this.#flash("");
  }

  /** @param {UiState} state */
  show(state) {
    const { lobby, startsIn, warning } = state;
    setText(byId("banner"), warning ?? (lobby.phase === "WAITING" ? waitingFor(state) : ""));
    byId("banner").classList.toggle("warning", warning !== null);
    this.#showCount(lobby.phase === "WAITING" ? startsIn : null, lobby.phase === "ACTIVE");
  }

  /** @param {number | null} count @param {boolean} started */
  #showCount(count, started) {
    if (count === this.#count) return;
    this.#count = count;
    this.#flash(count === null ? (started ? t("Go!") : "") : String(count));
    if (count === null && started) {
      sound.play("go");
      announce(t("Go!"));
      this.#timer = setTimeout(() => this.#flash(""), GO_MS);
    } else if (count !== null && count <= COUNTED_FROM) {
      sound.play("tick");
      announce(
        count === COUNTED_FROM ? t("Starting in {seconds}", { seconds: count }) : String(count),
      );
    }
  }

  /** A new element each time, which restarts its animation. @param {string} text */
  #flash(text) {
    clearTimeout(this.#timer);
    this.#countdown.replaceChildren(text && element("span", {}, text));
  }
}
