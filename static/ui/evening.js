/**
 * Tonight's score, as a list.
 * @import {Lobby} from "../games/contract.js"
 */

import { element, showList } from "./dom.js";
import { plural } from "./language.js";
import { nameTag } from "./name-tag.js";

/** @param {HTMLElement} list @param {Lobby} lobby */
export function showEvening(list, { evening = [] }) {
  showList(
    list,
    evening.map((tally, index) => ({ ...tally, index })),
    ({ name, wins, points, place }) =>
      element(
        "li",
        {},
        element("span", { className: "place" }, String(place)),
        nameTag({ name }),
        element("small", {}, plural("{count} win", "{count} wins", wins)),
        element("b", {}, plural("{count} pt", "{count} pts", points)),
      ),
  );
}
