/**
 * A match's outcome in words and as a list, for the results card and for the end of a replay.
 * Places, winners and the order are the server's.
 *
 * @import {Player, Results, Standing, Team} from "../games/contract.js"
 * @import {Sentence} from "./dom.js"
 */

import { element, showList } from "./dom.js";
import { plural, sentence, t } from "./language.js";
import { nameTag } from "./name-tag.js";
import { figure, ordinal } from "./wording.js";

/** Of teams and players. The lower number is for a phone held sideways. */
const rowsThatFit = () => (innerHeight < 700 ? 6 : 10);

/** @param {Results} results @param {Standing} [own] @returns {Sentence} */
export function verdict({ standings, teams = [] }, own) {
  const sides = teams.length ? teams : standings;
  const winners = sides.filter(({ won }) => won);
  if (!winners.length) return [t("Match over")];
  if (own && !own.won && !teams.length)
    return [t("You came {place}", { place: ordinal(own.place) })];
  if (winners.length > 1) return [own?.won ? t("You share the win!") : t("A tie for 1st")];
  if (own?.won) return [teams.length ? t("Your team wins!") : t("You win!")];
  return sentence("{name} wins!", winners[0].name);
}

/**
 * Teams have a list of their own, which stays in view while the players' scrolls.
 * Where bots would push people out of view, one last row counts them instead.
 *
 * @param {{teamList: HTMLElement, playerList: HTMLElement}} lists
 * @param {Results} results
 * @param {ReadonlyMap<number, Player>} players
 * @param {number | null} me
 */
export function showStandings({ teamList, playerList }, { standings, teams = [] }, players, me) {
  teamList.hidden = !teams.length;
  showList(teamList, teams, row);
  const leader = teams.length ? null : standings[0];
  const bots = standings.filter((each) => each.bot && each !== leader);
  const folded = teams.length + standings.length > rowsThatFit() && bots.length > 1 ? bots : [];
  const listed = standings.filter((each) => !folded.includes(each));
  const rows = listed.map((each) => ({
    ...each,
    look: (teams.find(({ id }) => id === each.team) ?? players.get(each.id))?.look,
    own: each.id === me,
  }));
  showList(playerList, rows, row);
  const unlisted = plural("{count} bot not listed", "{count} bots not listed", folded.length);
  if (folded.length) playerList.append(element("li", { className: "folded" }, unlisted));
}

/** @param {(Standing | Team) & {look?: number, own?: boolean}} entry */
const row = (entry) =>
  element(
    "li",
    { className: entry.own ? "you" : "" },
    element("span", { className: entry.won ? "place won" : "place" }, String(entry.place)),
    nameTag(entry, Boolean(entry.won) && t("winner")),
    element("b", {}, figure(entry.score)),
  );
