/**
 * The waiting room's players, by team.
 * @import {UiState} from "../game.js"
 */

import { element, nameText, showList } from "../dom.js";
import { botCount, lineup } from "../game-night/lineup.js";
import { nameTag } from "../name-tag.js";
import { swatch } from "../swatch.js";
import { FittedList } from "./fit.js";

export class Teams {
  dom = element("div", { id: "room-teams" });
  #fitted = new FittedList(this.dom, 1.45);

  /** @param {UiState} state */
  show(state) {
    this.dom.hidden = state.teams.length === 0;
    showList(this.dom, lineup(state), ({ name, look, people, bots }) =>
      element(
        "div",
        {},
        element("h3", {}, swatch(look), nameText(name)),
        element(
          "ul",
          {},
          ...people.map((each) => element("li", {}, nameTag(each))),
          botCount(bots),
        ),
      ),
    );
    this.#fitted.fit();
  }
}
