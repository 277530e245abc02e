/**
 * What this browser remembers about its player: a typed name for every tab, and a seat for this one.
 *
 * Both are stored with the id of the visit. That changes on signing out or "Not you?", so the next
 * person finds neither.
 *
 * @import {Store} from "./storage.js"
 * @typedef {{name: string, look: number, account: boolean, staff: boolean, browser: string, visit: string}} Visitor
 */

import { byId } from "./dom.js";
import { browserStore, historyStore, tabStore } from "./storage.js";

/** @type {Visitor} */
export const visitor = JSON.parse(byId("visitor").textContent ?? "");

/** @template Value */
class Stored {
  #storage;
  #key;
  #owner;

  /** @param {Store} storage @param {string} name @param {string} owner It is wiped when this changes. */
  constructor(storage, name, owner = visitor.visit) {
    // Cookies are blocked along with storage, and then each page load has a new visit.
    this.#owner = storage === historyStore ? "" : owner;
    this.#storage = storage;
    this.#key = `orbgame.${name}`;
    if (this.value === null) storage.removeItem(this.#key);
  }

  /** @returns {Value | null} */
  get value() {
    const [owner, value] = JSON.parse(this.#storage.getItem(this.#key) ?? "[]");
    return owner === this.#owner ? value : null;
  }

  set value(value) {
    if (value === null) this.#storage.removeItem(this.#key);
    else this.#storage.setItem(this.#key, JSON.stringify([this.#owner, value]));
  }
}

const namedOwner = `${visitor.visit} ${visitor.name}`; // a name chosen on the profile page wins

/** @type {Stored<{code: string, watching: boolean, screen?: boolean, token: string, guest: boolean}>} */
export const seat = new Stored(tabStore, "seat");
/** @type {Stored<{waits: boolean, seated: boolean, passes: boolean}>} What that seat was last told. */
export const turn = new Stored(tabStore, "turn");
/** @type {Stored<number>} The id of the history entries in which this tab last showed a lobby. */
export const lastPair = new Stored(tabStore, "pair");
/** @type {Stored<string>} */
export const typedName = new Stored(browserStore, "name", namedOwner);
/** @type {Stored<string>} The name that this tab last played under. */
export const tabName = new Stored(tabStore, "name", namedOwner);
/** @type {Stored<boolean>} */
export const codeHidden = new Stored(browserStore, "codeHidden");
/** @type {Stored<string>} */
export const lastPreset = new Stored(browserStore, "preset");
