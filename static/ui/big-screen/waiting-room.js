/**
 * A big screen before a match: how to join, and who has.
 *
 * @import {UiState} from "../game.js"
 * @import {Actions} from "./index.js"
 */

import { waitingFor } from "../countdown.js";
import { byId, element, setText, showList } from "../dom.js";
import { t } from "../language.js";
import { nameTag } from "../name-tag.js";
import { titleOf } from "../presets.js";
import { FittedList } from "./fit.js";
import { Invitation } from "./invitation.js";

export class WaitingRoom {
  #invitation = new Invitation("invitation");
  #title = element("h2", { id: "room-title" });
  #count = element("p", { id: "room-count" });
  #status = element("p", { className: "muted" });
  #names = element("ul", { id: "room-names", ariaLabel: t("Players, newest first") });
  #fitted = new FittedList(this.#names, 2);
  #buttons;

  /** @param {Actions} actions */
  constructor({ start, openPanel }) {
    const change = () => {
      openPanel();
      byId("hosting").scrollIntoView();
      byId("preset").focus();
    };
    this.#buttons = element(
      "div",
      { className: "row" },
      element("button", { type: "button", onclick: change }, t("Game and settings")),
      element("button", { type: "button", className: "primary", onclick: start }, t("Start")),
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
    showList(this.#names, people, (person) => element("li", {}, nameTag(person)));
    this.#fitted.fit();
  }
}
