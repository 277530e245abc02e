/**
 * The others in the lobby, each with the buttons that mute or report them.
 *
 * @import {UiState} from "../game.js"
 * @import {Status} from "./index.js"
 * @import {Moderation} from "./moderation.js"
 */

import { element, showList } from "../dom.js";
import { t } from "../language.js";
import { nameTag } from "../name-tag.js";

const LISTED = 40; // a search finds the rest
const SCANNABLE = 8; // people; more than that get the search

export class People {
  #search = element("input", { type: "search", dir: "auto", autocomplete: "off" });
  #list = element("ul");
  dom = element("div", { id: "chat-people" }, this.#search, this.#list);
  #moderation;

  /** @param {Moderation} moderation */
  constructor(moderation) {
    this.#moderation = moderation;
    this.#search.ariaLabel = this.#search.placeholder = t("Find a name");
    this.#list.dataset.empty = t("Nobody else is here.");
  }

  /** @param {UiState} state @param {Status} status */
  show(state, status) {
    const { lobby, players, hosting } = state;
    this.#search.oninput = () => this.show(state, status);
    /** @type {Map<number, {id: number, name: string, look?: number, bot?: boolean}>} */
    const known = new Map(status.muted.map((id) => [id, { id, name: "" }]));
    const seatless = [lobby.line, lobby.passing, lobby.watchers].flatMap((each) => each ?? []);
    for (const each of [...players.values(), ...seatless]) known.set(each.id, each);
    for (const id of [state.id, ...(lobby.screens ?? [])]) known.delete(id);
    const others = [...known.values()].filter(({ bot }) => !bot);
    const wanted = this.#search.value.trim().toLowerCase();
    this.#search.hidden = others.length <= SCANNABLE && !wanted;
    const rows = others
      .filter(({ name }) => name.toLowerCase().includes(wanted))
      .slice(0, LISTED)
      .map(({ id, name, look }) => ({
        id,
        name,
        look,
        muted: status.muted.includes(id) || Boolean(lobby.silenced?.includes(id)),
        buttonsDependOn: [status.muted.includes(id), lobby.silenced?.includes(id), hosting],
        lobby: [lobby.chat, lobby.owner],
      }));
    const hadFocus = this.#list.contains(document.activeElement);
    showList(this.#list, rows, ({ id, name, look, muted }) =>
      element(
        "li",
        {},
        nameTag({ name: name || t("Spectator"), look }, muted && t("muted")),
        this.#moderation.forPerson(id, name),
      ),
    );
    if (hadFocus && !this.#list.contains(document.activeElement))
      this.#list.querySelector("button")?.focus();
  }
}
