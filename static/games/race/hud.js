/**
 * The race's HUD: orbs and time left, and the live standings.
 *
 * @import {Shell} from "../contract.js"
 * @import {RaceView} from "./view.js"
 */

import { element, setText, showList } from "../../ui/dom.js";
import { nameTag } from "../../ui/name-tag.js";
import { figure, minutes } from "../../ui/wording.js";
import { t } from "../../ui/language.js";

const [ROWS, ROWS_WHEN_SMALL] = [10, 3];
const SMALL = { width: 760, height: 400 }; // CSS pixels
const HURRY_SECONDS = 10;

export class Hud {
  #shell;
  #orbs = element("b", { id: "orbs-left" });
  #time = element("b");
  #totals = element(
    "div",
    { className: "hud race-totals" },
    element(
      "span",
      {},
      element("i", { className: "race-orb" }),
      this.#orbs,
      element("small", {}, t("to go")),
    ),
    this.#time,
  );
  #standings = element("ol", { className: "hud race-standings", ariaLabel: t("Standings") });

  /** @param {Shell} shell */
  constructor(shell) {
    this.#shell = shell;
    shell.root.append(this.#totals, this.#standings);
  }

  /** @param {number} seconds */
  showTime(seconds) {
    setText(this.#time, minutes(Math.ceil(seconds)));
    this.#time.classList.toggle("hurry", seconds <= HURRY_SECONDS);
  }

  /**
   * @param {RaceView} view
   * @param {ReturnType<RaceView["standings"]>} standings
   * @param {{width: number, height: number}} size
   */
  showStandings(view, standings, size) {
    const { lobby, rules, players, leavers, me, following } = this.#shell;
    const [waiting, narrow] = [lobby.phase === "WAITING", size.width < SMALL.width];
    this.#totals.hidden = waiting && narrow;
    this.#standings.hidden = this.#totals.hidden || lobby.phase === "FINISHED"; // the results show
    setText(this.#orbs, String(waiting ? rules.orbCount : view.orbs.size));
    const shown = narrow || size.height < SMALL.height ? ROWS_WHEN_SMALL : ROWS;
    const rows = standings.flatMap(({ id, place, score }, index) => {
      const own = id === (me ?? following);
      if (index >= shown && !own) return [];
      const player = players.get(id) ?? { id, name: t("Someone"), ...leavers.get(id), left: true };
      return [{ player, own, place, score }];
    });
    showList(this.#standings, rows, ({ player, own, place, score }) =>
      element(
        "li",
        { className: own ? "you" : "" },
        element("small", {}, String(place)),
        nameTag(player),
        element("b", {}, figure(score)),
      ),
    );
  }
}
