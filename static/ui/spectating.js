/**
 * The spectator's bar: whom to follow, and a way into a free seat or the line.
 * @import {Message} from "../games/contract.js"
 * @import {Send, UiState} from "./game.js"
 * @import {NameField} from "./name.js"
 */

import { byId, element, setText, showList } from "./dom.js";
import { t } from "./language.js";
import { NAME_REFUSALS } from "./name.js";
import { placeInLine } from "./participants.js";

export class Spectating {
  #follow = byId("follow", HTMLSelectElement);
  #sit = byId("sit", HTMLButtonElement);
  /** Shown only once the lobby has refused the spectator's name. */
  #otherName = byId("sit-name", HTMLInputElement);
  #asking = false;
  #send;
  #name;

  /** @param {Send} send @param {NameField} name @param {(player: number | null) => void} onFollow */
  constructor(send, name, onFollow) {
    this.#send = send;
    this.#name = name;
    this.#follow.onchange = () => {
      const playerId = Number(this.#follow.value) || null;
      send({ type: "follow", playerId });
      onFollow(playerId);
    };
    byId("spectator-bar").onsubmit = (event) => {
      event.preventDefault();
      if (!this.#otherName.hidden) name.value = this.#otherName.value;
      this.#askForSeat();
      byId("stage").focus();
    };
  }

  reset() {
    this.#asking = false;
    this.#otherName.hidden = true;
  }

  /** Deal with a refused name. True if that needs nothing of the spectator. @param {Message} error */
  retries({ reason }) {
    if (!this.#asking || !NAME_REFUSALS.includes(reason)) return false;
    if (reason === "USERNAME_TAKEN" && this.#name.addNumber()) {
      this.#askForSeat();
      return true;
    }
    Object.assign(this.#otherName, { hidden: false, value: this.#name.value }).focus();
    this.#otherName.select();
    return false;
  }

  #askForSeat() {
    this.#asking = true;
    this.#send({ type: "sit", name: this.#name.value, wait: true });
  }

  /** @param {UiState} state */
  show({ lobby, players, id, watching, following }) {
    byId("spectator-bar").hidden = !watching;
    byId("emote").hidden = watching;
    if (!watching) return this.reset();
    const everyone = [...players.values()];
    const choices = everyone.map(({ id, name, bot }) => ({
      id,
      name: bot ? t("{name} (bot)", { name }) : name,
    }));
    showList(this.#follow, [{ id: 0, name: t("The leader") }, ...choices], ({ id, name }) =>
      element("option", { value: String(id), translate: !id }, name),
    );
    this.#follow.value = String(following ?? 0);
    const isFull = everyone.filter(({ bot }) => !bot).length >= lobby.maxPlayers;
    const otherwise = lobby.public ? t("No free seat") : t("Join the line");
    this.#sit.disabled = isFull && lobby.public;
    setText(this.#sit, isFull ? otherwise : t("Take a seat"));
    const place = lobby.line?.findIndex((each) => each.id === id) ?? -1;
    this.#sit.hidden = place >= 0;
    byId("place-in-line").hidden = place < 0;
    if (place < 0) return;
    this.reset();
    setText(byId("place-in-line"), placeInLine(place));
  }
}
