/**
 * The list of lines. Pressing one shows what can be done about it.
 *
 * @import {Moderation} from "./moderation.js"
 * @typedef {{id: number, playerId: number, name: string, text: string, look?: number, team?: boolean, watching?: boolean}} ChatLine
 */

import { element, showList } from "../dom.js";
import { t } from "../language.js";
import { nameTag } from "../name-tag.js";

const KEPT_LINES = 100;
const END_SLACK = 24; // pixels from the end that still count as reading the newest

export class ChatLines {
  #list = element("ol");
  dom = element("div", { id: "chat-lines", tabIndex: 0, ariaLabel: t("Chat") }, this.#list);
  #moderation;
  #lookOf;
  /** @type {ChatLine[]} */
  #lines = [];
  #chosen = 0;
  #atEnd = true;
  #frame = 0;

  /** @param {Moderation} moderation @param {(id: number) => number | undefined} lookOf In a team, the team's. */
  constructor(moderation, lookOf) {
    this.#lookOf = lookOf;
    this.#moderation = moderation;
    this.dom.setAttribute("role", "log");
    this.dom.dataset.empty = t("Nobody has written yet.");
    this.dom.onscroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = this.dom;
      const wasAtEnd = this.#atEnd;
      this.#atEnd = scrollHeight - scrollTop - clientHeight < END_SLACK;
      if (this.#atEnd && !wasAtEnd) this.#drawSoon();
    };
    new ResizeObserver(() => this.#keepAtEnd()).observe(this.dom);
  }

  /** @param {ChatLine[]} lines */
  add(lines) {
    this.#lines = [...this.#lines, ...lines].slice(-KEPT_LINES);
    // A list that is being read, or acted on, must not lose lines from under a finger.
    const isInUse = this.#chosen || !this.#atEnd;
    if (!isInUse || this.#lines.length < KEPT_LINES) this.#drawSoon();
  }

  /** @param {ChatLine[]} lines */
  replace(lines) {
    this.#lines = lines;
    if (!lines.some(({ id }) => id === this.#chosen)) this.#chosen = 0;
    this.#drawSoon();
  }

  /** @param {boolean} shown */
  setShown(shown) {
    this.dom.hidden = !shown;
    if (shown) this.scrollToEnd();
  }

  scrollToEnd() {
    this.#atEnd = true;
    this.#choose(0);
  }

  /** At most once a display frame, and not at all while hidden. */
  #drawSoon() {
    if (this.#frame || this.dom.hidden) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = 0;
      showList(this.#list, this.#lines, (line) => this.#row(line));
      this.#keepAtEnd();
    });
  }

  #keepAtEnd() {
    if (this.#atEnd && !this.#chosen) this.dom.scrollTop = this.dom.scrollHeight;
  }

  /** @param {ChatLine} line */
  #row(line) {
    const who = nameTag(
      { name: line.name, look: this.#lookOf(line.playerId) ?? line.look },
      Boolean(line.team) && t("team"),
      Boolean(line.watching) && t("watching"),
    );
    const words = element("span", { className: "chat-text", dir: "auto" }, line.text);
    const opener = element("button", { type: "button", ariaExpanded: "false" }, who, " ", words);
    const row = element("li", { className: line.team ? "chat-team" : "" }, opener);
    opener.onclick = () => {
      const choices = line.id === this.#chosen ? null : this.#moderation.forLine(line);
      this.#choose(choices ? line.id : 0);
      if (!choices) return;
      opener.ariaExpanded = "true";
      choices.onclick = () => this.#choose(0);
      row.append(choices);
      choices.scrollIntoView({ block: "nearest" });
    };
    return row;
  }

  /** @param {number} id Or 0 for none. */
  #choose(id) {
    this.#chosen = id;
    const choices = this.#list.querySelector(".chat-choices");
    const opener = /** @type {HTMLElement | undefined} */ (choices?.previousElementSibling);
    if (opener) opener.ariaExpanded = "false";
    if (choices?.contains(document.activeElement)) opener?.focus();
    choices?.remove();
    if (!id) this.#drawSoon();
  }
}
