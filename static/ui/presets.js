/**
 * The presets that this server lists, read from the page, which has their texts in its language.
 *
 * @typedef {boolean | number | string | null} Value Null lets the game choose.
 *
 * @typedef {object} Setting
 * @property {string} key
 * @property {"int" | "float" | "bool" | "str"} kind
 * @property {Value} value
 * @property {number | null} low
 * @property {number | null} high
 * @property {string} label
 * @property {string} help
 * @property {[value: string, label: string][]} choices
 *
 * @typedef {object} Preset
 * @property {string} preset
 * @property {string} mode
 * @property {string} title
 * @property {string} blurb
 * @property {string} howToPlay
 * @property {number} minPlayers
 * @property {number} maxPlayers The most that a host may choose.
 * @property {string} author
 * @property {string} cover
 * @property {string} renderer
 * @property {string | null} content The key of the setting that picks its words or table.
 * @property {Setting[]} settings
 */

import { byId } from "./dom.js";

export const BIG_SCREEN_SEATS = 40; // a classroom

/** @type {Preset[]} */
export const presets = JSON.parse(byId("presets").textContent ?? "");

/** @param {import("../games/contract.js").GameTitle} lobby Or a game in its playlist. */
export const titleOf = (lobby) =>
  presets.find(({ preset }) => preset === lobby.preset)?.title ?? lobby.title;

/**
 * Settings that raise a preset's seats to this many, within its limit. They never lower them.
 * @param {Preset | undefined} preset
 * @param {number} seats
 * @returns {Record<string, Value>}
 */
export function roomFor(preset, seats) {
  const size = preset?.settings.find(({ key }) => key === "maxPlayers");
  return size && seats > Number(size.value)
    ? { maxPlayers: Math.min(seats, Number(size.high)) }
    : {};
}
