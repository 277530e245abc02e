/**
 * The colours and looks of an arena. A team shares one look, so its pattern marks it as well.
 * @import {Player} from "../contract.js"
 */

import { colour } from "../../render/surface.js";

export const [NIGHT, FIELD, CARD, EDGE, TEXT] = ["night", "field", "card", "edge", "text"].map(
  colour,
);
export const DANGER = "#ff4d5e";
export const VIRUS_FILL = "rgb(70 200 90 / 72%)";
export const VIRUS_RIM = "#a6ff8a";

export const TEAMS = [
  { name: "Sky", look: 0 },
  { name: "Orange", look: 1 },
  { name: "Pink", look: 3 },
  { name: "White", look: 7 },
];

/** @param {Player | undefined} player Unknown for a moment after joining or leaving. @param {number} team */
export const lookOf = (player, team) => (team ? TEAMS[team - 1].look : (player?.look ?? 7));
