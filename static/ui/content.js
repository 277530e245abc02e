/**
 * The host's choice between a game's own sets and those that they have brought. The sets themselves
 * are edited on pages that open over the game, and this follows what happens there.
 *
 * @import {Send} from "./game.js"
 * @typedef {{id: number, title: string, size: number}} OwnSet
 *
 * @typedef {object} Choice
 * @property {string} mode
 * @property {string} label
 * @property {[title: string, label: string][]} titles Of the game's own sets.
 * @property {string} title The one that is played unless a set is brought.
 * @property {number | undefined} brought The id of the set that the lobby has a copy of.
 * @property {(title: string) => void} choose
 */

import { byId, element, setText, showList } from "./dom.js";
import { t } from "./language.js";

export class ContentPicker {
  #select = byId("content-set", HTMLSelectElement);
  /** @type {Choice | undefined} */
  #choice;
  /** @type {OwnSet[]} */
  #own = [];
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    this.#select.onchange = () => {
      const picked = JSON.parse(this.#select.value);
      if (typeof picked === "number") return this.#bring(picked);
      if (this.#choice?.brought) this.#bring(null);
      this.#choice?.choose(picked);
    };
    byId("modal").addEventListener("load", ({ target }) => this.#pageLoaded(target), true);
  }

  /** @param {Choice} choice */
  show(choice) {
    const isNewGame = choice.mode !== this.#choice?.mode;
    this.#choice = choice;
    setText(byId("content-label"), choice.label);
    byId("own-sets", HTMLAnchorElement).href = `/sets/${choice.mode}`;
    if (isNewGame) {
      this.#own = [];
      this.#fetchOwn(choice.mode);
    }
    this.#fill();
  }

  #fill() {
    if (!this.#choice) return;
    const { titles, title, brought } = this.#choice;
    const own = this.#own.map(({ id, title, size }) => ({ id, text: `${title} (${size})` }));
    if (brought && !own.some(({ id }) => id === brought))
      own.push({ id: brought, text: t("A set that was brought") });
    const options = [...own, ...titles.map(([id, text]) => ({ id, text }))];
    showList(this.#select, options, ({ id, text }) =>
      element("option", { value: JSON.stringify(id), translate: typeof id === "string" }, text),
    );
    this.#select.value = JSON.stringify(brought ?? title);
  }

  /** @param {number | null} set */
  #bring(set) {
    this.#send({ type: "bring", mode: this.#choice?.mode, set });
  }

  /** If it fails, the list stays as it was until a page is opened. @param {string} mode */
  async #fetchOwn(mode) {
    const answer = await fetch(`/sets/${mode}.json`)
      .then((response) => response.json())
      .catch(() => null);
    if (!answer || mode !== this.#choice?.mode) return;
    this.#own = answer.sets;
    this.#fill();
  }

  /** A set that has just been read is played next, and a deleted one is not. @param {EventTarget | null} frame */
  async #pageLoaded(frame) {
    const page = frame instanceof HTMLIFrameElement && frame.contentDocument;
    if (!page || !page.location.pathname.startsWith("/sets/") || !this.#choice) return;
    const read = page.querySelector("[data-read-set]")?.getAttribute("data-read-set");
    if (read) this.#bring(Number(read));
    // On a big screen the whole room would read the answers.
    if (read && !byId("game").matches(".big-screen"))
      page.getElementById("set-contents")?.setAttribute("open", "");
    const hasBrought = () => this.#own.some(({ id }) => id === this.#choice?.brought);
    const had = hasBrought();
    await this.#fetchOwn(this.#choice.mode);
    if (had && !hasBrought() && !read) this.#bring(null);
  }
}
