/**
 * What a big screen adds to the results card: the podium and tonight's score.
 *
 * @import {Standing, Team} from "../../games/contract.js"
 * @import {UiState} from "../game.js"
 */

import { byId, element, showList } from "../dom.js";
import { showEvening } from "../evening.js";
import { plural, t } from "../language.js";
import { nameTag } from "../name-tag.js";
import { figure, ordinal } from "../wording.js";
import { FittedList } from "./fit.js";

const PLACES = [1, 2, 3];
const NAMES_ON_A_STEP = 2;

export class Podium {
  /** The standings say the same, so screen readers skip it. */
  #steps = element("div", { id: "podium", ariaHidden: "true" });
  #evening = element("ol", { className: "people", ariaLabel: t("Tonight’s score") });
  #tonight = element(
    "div",
    { id: "tonight" },
    element("h3", {}, t("Tonight’s score")),
    this.#evening,
  );
  #fitted = [new FittedList(byId("standings"), 1.45), new FittedList(this.#evening, 1)];

  constructor() {
    byId("verdict").after(this.#steps);
    byId("standings").after(this.#tonight);
  }

  /** @param {UiState | null} state */
  show(state) {
    const results = state?.lobby.results;
    this.#steps.hidden = this.#tonight.hidden = !results;
    if (!results) return;
    const { standings, teams = [] } = results;
    const sides = teams.length
      ? teams
      : standings.map((each) => ({ ...each, look: state.players.get(each.id)?.look }));
    this.#steps.hidden = !sides.some(({ won }) => won);
    const steps = PLACES.map((place) => sides.filter((side) => side.place === place));
    showList(
      this.#steps,
      steps.filter(({ length }) => length),
      step,
    );
    showEvening(this.#evening, state.lobby);
    for (const list of this.#fitted) list.fit();
  }
}

/** @param {((Standing | Team) & {look?: number})[]} equals */
function step(equals) {
  const { place, score } = equals[0];
  const more = equals.length - NAMES_ON_A_STEP;
  return element(
    "div",
    { className: `step place-${place}` },
    ...equals.slice(0, NAMES_ON_A_STEP).map((each) => nameTag(each)),
    more > 0 && element("span", {}, plural("and one more", "and {count} more", more)),
    element("p", {}, element("b", {}, ordinal(place)), figure(score)),
  );
}
