/**
 * The games that this server offers, as the page was given them.
 *
 * @typedef {boolean | number | string | null} Value Null is worked out by the game.
 *
 * @typedef {object} Setting
 * @property {string} key
 * @property {"int" | "float" | "bool" | "str"} kind
 * @property {Value} value
 * @property {number | null} low
 * @property {number | null} high
 * @property {string} help
 * @property {string[]} choices
 *
 * @typedef {object} Offer
 * @property {string} preset
 * @property {string} mode
 * @property {string} title
 * @property {string} blurb
 * @property {string} renderer
 * @property {Setting[]} settings
 */

import { byId } from "./dom.js";

/** @type {Offer[]} */
export const offers = JSON.parse(byId("offers").textContent ?? "");

/**
 * Settings that give a game room for this many, as far as it can, and never less than it has.
 * @param {Offer | undefined} offer
 * @param {number} seats
 * @returns {Record<string, Value>}
 */
export function roomFor(offer, seats) {
  const size = offer?.settings.find(({ key }) => key === "maxPlayers");
  return size && seats > Number(size.value)
    ? { maxPlayers: Math.min(seats, Number(size.high)) }
    : {};
}
