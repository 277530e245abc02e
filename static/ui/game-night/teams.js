/**
 * The teams in the waiting room: anyone joins one, and the host moves people or shuffles them.
 *
 * @import {UiState} from "../game.js"
 * @import {Actions} from "./index.js"
 */

import { byId, element, nameText, setText, showList } from "../dom.js";
import { t } from "../language.js";
import { nameTag } from "../name-tag.js";
import { swatch } from "../swatch.js";
import { button, keepingFocus, toggle } from "./controls.js";
import { botCount, lineup } from "./lineup.js";

export class TeamPicker {
  #title = element("h3", { id: "teams-title", tabIndex: -1 }, t("Teams"));
  #teams = element("div", { className: "teams" });
  #note = element("p", { className: "muted" });
  #mayPick;
  #controls;
  #dom;
  #send;

  /** @param {Actions} actions */
  constructor({ send }) {
    this.#send = send;
    this.#mayPick = toggle(t("Players pick their teams"), (on) =>
      send({ type: "options", teamsLocked: !on }),
    );
    this.#controls = element(
      "div",
      { className: "row" },
      button(t("Shuffle"), () => send({ type: "shuffle" })),
      this.#mayPick.dom,
    );
    const parts = [this.#title, this.#teams, this.#note, this.#controls];
    this.#dom = element("section", { id: "team-picker", ariaLabel: t("Teams") }, ...parts);
  }

  /** @param {UiState | null} state */
  show(state) {
    this.#dom.hidden = !(state?.lobby.phase === "WAITING" && state.teams.length);
    if (!state || this.#dom.hidden) return;
    const { lobby, players, id, hosting } = state;
    // The host needs the invitation first, and the others their team.
    const below = hosting ? byId("tv-tip").nextElementSibling : byId("rename");
    if (below !== this.#dom && below?.previousElementSibling !== this.#dom)
      below?.before(this.#dom);
    const teams = lineup(state);
    const sizes = teams.map(({ people, bots }) => people.length + bots);
    const mayJoin = players.has(id) && (hosting || !lobby.teamsLocked);
    const cards = teams.map((team, index) => ({
      ...team,
      joinable: mayJoin && players.get(id)?.team !== team.id,
      own: players.get(id)?.team === team.id ? id : 0,
      moveTo: hosting ? teams[(index + 1) % teams.length] : null,
    }));
    keepingFocus(this.#teams, () => showList(this.#teams, cards, this.#card), this.#title);
    this.#controls.hidden = !hosting;
    this.#mayPick.input.checked = !lobby.teamsLocked;
    const notes = [
      Math.max(...sizes) - Math.min(...sizes) > 1 && t("The teams are uneven."),
      hosting
        ? t("Press a name to move it to the next team.")
        : lobby.teamsLocked && t("The host is arranging the teams."),
    ];
    setText(this.#note, notes.filter(Boolean).join(" "));
  }

  /**
   * @param {ReturnType<typeof lineup>[0] &
   *   {joinable: boolean, own: number, moveTo: {id: number, name: string} | null}} team
   */
  #card = ({ id, name, look, people, bots, joinable, own, moveTo }) => {
    const rows = people.map((person) => {
      const tag = nameTag(person, person.id === own && t("you"));
      if (!moveTo) return element("li", {}, tag);
      const move = button(
        "",
        () => this.#send({ type: "assign", playerId: person.id, team: moveTo.id }),
        {
          id: `move-${person.id}`,
          className: "quiet",
          ariaLabel: t("Move {name} to {team}", { name: person.name, team: moveTo.name }),
        },
      );
      move.append(tag);
      return element("li", {}, move);
    });
    return element(
      "div",
      { className: own ? "team own" : "team", role: "group", ariaLabel: name },
      element(
        "header",
        {},
        element("b", {}, swatch(look), nameText(name)),
        joinable &&
          button(t("Join"), () => this.#send({ type: "pick", team: id }), {
            ariaLabel: t("Join {team}", { team: name }),
          }),
      ),
      element("ul", {}, ...rows, botCount(bots)),
    );
  };
}
