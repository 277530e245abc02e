/**
 * What this browser remembers about its player: a typed name for every tab, and a seat for this one.
 *
 * Both are stored with the server's id for this browser. That changes on signing out or "Not you?",
 * so the next person finds neither.
 *
 * @typedef {{name: string, look: number, account: boolean, staff: boolean, browser: string}} Visitor
 */

import { byId } from "./dom.js";

/** @type {Visitor} */
export const visitor = JSON.parse(byId("visitor").textContent ?? "");

/** @template Value */
class Kept {
  #storage;
  #key;
  #owner;

  /** @param {Storage} storage @param {string} name @param {string} owner It is wiped when this changes. */
  constructor(storage, name, owner = visitor.browser) {
    this.#owner = owner;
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

const namedOwner = `${visitor.browser} ${visitor.name}`; // a name chosen on the profile page wins

/** @type {Kept<{code: string, token: string}>} */
export const seat = new Kept(sessionStorage, "seat");
/** @type {Kept<string>} */
export const typedName = new Kept(localStorage, "name", namedOwner);
/** @type {Kept<string>} The name that this tab last played under. */
export const tabName = new Kept(sessionStorage, "name", namedOwner);
/** @type {Kept<boolean>} */
export const codeHidden = new Kept(localStorage, "codeHidden");
/** @type {Kept<string>} */
export const lastPreset = new Kept(localStorage, "preset");
