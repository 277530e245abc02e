/**
 * Those who take part in a lobby, with a seat or sitting out.
 *
 * @import {Lobby, Player} from "../games/contract.js"
 * @typedef {{lobby: Lobby, players: ReadonlyMap<number, Player>}} People
 */

import { t } from "./language.js";
import { ordinal } from "./wording.js";

/** @param {People} people */
export const participants = ({ lobby, players }) => [
  ...[...players.values()].filter(({ bot }) => !bot),
  ...(lobby.line ?? []),
  ...(lobby.passing ?? []),
];

/** Those who could have a seat in the next match. @param {People} people */
export const contenders = (people) =>
  participants(people).filter((it) => !it.passes && (!it.away || people.players.has(it.id)));

/** @param {number} index In `lobby.line`. */
export const placeInLine = (index) => t("{place} in line", { place: ordinal(index + 1) });
