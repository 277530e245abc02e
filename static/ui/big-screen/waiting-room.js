/**
 * A big screen before a match: how to join, and who has.
 *
 * @import {UiState} from "../game.js"
 * @import {Actions} from "./index.js"
 */

import { waitingFor } from "../countdown.js";
import { byId, element, setText, showList } from "../dom.js";
import { entryTitle } from "../game-night/playlist.js";
import { t } from "../language.js";
import { nameTag } from "../name-tag.js";
import { titleOf } from "../presets.js";
import { nextStep } from "../next-step.js";
import { FittedList } from "./fit.js";
import { Invitation } from "./invitation.js";
import { Line } from "./line.js";
import { Teams } from "./teams.js";

export class WaitingRoom {
  #invitation = new Invitation("invitation");
  #title = element("h2", { id: "room-title" });
  #count = element("p", { id: "room-count" });
  #status = element("p", { className: "muted" });
  #names = element("ul", { id: "room-names", ariaLabel: t("Players, newest first") });
  #fitted = new FittedList(this.#names, 2);
  #teams = new Teams();
  #line = new Line("room-line");
  #playlist = element("p", { id: "room-playlist", className: "muted" });
  #start;
  #buttons;

  /** @param {Actions} actions */
  constructor({ start, openPanel }) {
    const change = () => {
      openPanel();
      byId("hosting").scrollIntoView();
      byId("preset").focus();
    };
    this.#start = element("button", { type: "button", className: "primary", onclick: start });
    this.#buttons = element(
      "div",
      { className: "row" },
      element("button", { type: "button", onclick: change }, t("Game and settings")),
      this.#start,
    );
    this.dom = element(
      "section",
      { id: "waiting-room", ariaLabel: t("Waiting room") },
      this.#invitation.dom,
      element(
        "div",
        { className: "room-people" },
        element("header", {}, this.#title, this.#count),
        this.#names,
        this.#teams.dom,
        this.#line.dom,
        this.#playlist,
        element("footer", {}, this.#status, this.#buttons),
      ),
    );
  }

  /** @param {UiState | null} state */
  show(state) {
    if (!state && this.dom.contains(document.activeElement)) byId("stage").focus();
    this.dom.hidden = !state;
    if (!state) return;
    const { lobby, players, hosting, invite } = state;
    const people = [...players.values()].filter(({ bot }) => !bot).reverse();
    this.#invitation.show(lobby.locked ? null : invite);
    setText(this.#title, titleOf(lobby));
    setText(
      this.#count,
      t("Players: {taken} of {seats}", { taken: people.length, seats: lobby.maxPlayers }),
    );
    setText(this.#status, lobby.locked ? t("The lobby is locked") : waitingFor(state));
    this.#buttons.hidden = !hosting;
    setText(this.#start, nextStep(state).label);
    const later = lobby.playlist?.entries.slice(Number(lobby.playlist.setUp)) ?? [];
    this.#playlist.hidden = later.length === 0;
    setText(this.#playlist, t("Coming up: {games}", { games: later.map(entryTitle).join(" · ") }));
    this.#line.show(lobby);
    this.#names.hidden = state.teams.length > 0;
    this.#teams.show(state);
    showList(this.#names, people, (person) => element("li", {}, nameTag(person)));
    this.#fitted.fit();
  }
}
