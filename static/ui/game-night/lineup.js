/**
 * Who is in which team, for the panel and the big screen.
 * @import {UiState} from "../game.js"
 */

import { element } from "../dom.js";
import { plural } from "../language.js";

/** @param {UiState} state */
export const lineup = ({ teams, players }) =>
  teams.map(({ name, look }, index) => {
    const members = [...players.values()].filter(({ team }) => team === index + 1);
    const people = members
      .filter(({ bot }) => !bot)
      .map(({ id, name, away }) => ({ id, name, away }));
    return { id: index + 1, name, look, people, bots: members.length - people.length };
  });

/** @param {number} bots */
export const botCount = (bots) =>
  bots > 0 && element("li", { className: "muted" }, plural("{count} bot", "{count} bots", bots));
