/**
 * The chat pane. Like the lobby panel it stands beside or below the game, which shrinks for it.
 * While it is closed, only its button's count shows that there are new lines.
 *
 * @import {Message} from "../../games/contract.js"
 * @import {Send, UiState} from "../game.js"
 *
 * @typedef {{send: Send, closePanel: () => void, hasShortcuts: () => boolean}} Actions
 * @typedef {{held: boolean, team: boolean, muted: number[]}} Status
 */

import { loadStyles } from "../../games/loader.js";
import { isForGame, onKeyDown } from "../../input/keys.js";
import { byId, element, setText } from "../dom.js";
import { plural, t } from "../language.js";
import { tabStore } from "../storage.js";
import { toast } from "../toast.js";
import { Composer } from "./composer.js";
import { ChatLines } from "./lines.js";
import { Moderation } from "./moderation.js";
import { People } from "./people.js";

const WANTED = "orbgame.chat"; // "open" or "closed", once the player has said
const roomy = matchMedia("(min-width: 70rem)"); // for the game, the panel and the chat at once
/** @type {Status} */
const NO_STATUS = { held: false, team: false, muted: [] };

export class Chat {
  #button = byId("chat-button");
  #panel = byId("panel");
  #pane = element("section", { id: "chat", ariaLabel: t("Chat"), hidden: true });
  #tabs = { lines: this.#tab("lines", t("Chat")), people: this.#tab("people", t("People")) };
  #actions;
  #moderation;
  #lines;
  #people;
  #composer;
  /** @type {"lines" | "people" | null} */
  #shown = null;
  /** @type {UiState | null} */
  #state = null;
  #status = NO_STATUS;
  #unread = 0;

  /** @param {Actions} actions */
  static async load(actions) {
    await loadStyles(byId("game").dataset.chatStyles ?? "");
    return new Chat(actions);
  }

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
    this.#moderation = new Moderation(actions.send);
    this.#lines = new ChatLines(this.#moderation, (id) => this.#state?.players.get(id)?.look);
    this.#people = new People(this.#moderation);
    this.#composer = new Composer(actions.send, () => this.#lines.scrollToEnd());
    const close = /** @type {HTMLElement} */ (byId("close-panel").cloneNode(true));
    Object.assign(close, { id: "close-chat", ariaLabel: t("Close the chat") });
    const head = element("div", { className: "chat-head" }, ...Object.values(this.#tabs), close);
    this.#pane.append(head, this.#lines.dom, this.#composer.dom, this.#people.dom);
    this.#panel.after(this.#pane);

    close.onclick = () => this.#choose(false);
    this.#button.onclick = (event) => {
      event.stopPropagation(); // or the bar would hand the focus back to the game
      this.#choose(!this.#shown);
    };
    onKeyDown(window, (event) => {
      const isOurs = event.code === "KeyT" && actions.hasShortcuts() && isForGame(event);
      if (!isOurs || !this.#state?.lobby.chat) return;
      event.preventDefault();
      this.#choose(true);
    });
    onKeyDown(this.#pane, (event) => {
      if (event.code !== "Escape") return;
      event.stopPropagation(); // or the menu would open
      byId("stage").focus();
    });
    // After a click, Space must go back to the game rather than press the same button again.
    this.#pane.addEventListener("click", ({ detail }) => {
      if (detail && !document.activeElement?.closest("input, dialog")) byId("stage").focus();
    });
    const makeRoom = () => this.#panel.hidden || roomy.matches || this.open(null);
    new MutationObserver(makeRoom).observe(this.#panel, { attributeFilter: ["hidden"] });
    roomy.addEventListener("change", makeRoom);
  }

  /** @param {UiState | null} state Null outside a lobby. */
  show(state) {
    const before = this.#state;
    this.#state = state;
    const isOn = Boolean(state?.lobby.chat);
    this.#button.hidden = this.#tabs.lines.hidden = !isOn;
    if (!state || (before?.lobby.chat && !isOn)) {
      this.#lines.replace([]);
      this.#composer.reset();
      this.#countUnread(0);
      if (!state || this.#shown === "lines") this.open(null);
    }
    if (!state) {
      this.#status = NO_STATUS;
      return this.#moderation.cancel();
    }
    if (before && isOn !== Boolean(before.lobby.chat) && !state.lobby.public)
      toast("news", isOn ? t("The host has turned chat on.") : t("The host has turned chat off."));
    const countsDown = state.startsIn !== null && before?.startsIn === null;
    const begins = state.lobby.phase === "ACTIVE" && before?.lobby.phase === "WAITING";
    if (countsDown || begins) this.#makeWay();
    if (!before && isOn && roomy.matches && tabStore.getItem(WANTED) === "open") this.open("lines");
    this.#refresh();
  }

  /** @param {Message} message */
  hear(message) {
    if (message.type === "reported")
      return toast("news", t("Thank you. An admin will look at it."));
    if (message.type === "chatStatus") {
      if (message.held && !this.#status.held) this.#makeWay();
      this.#status = /** @type {Status & Message} */ (message);
      return this.#refresh();
    }
    if (message.replace) {
      this.#lines.replace(message.lines);
      return this.#countUnread(Math.min(this.#unread, message.lines.length));
    }
    this.#lines.add(message.lines);
    if (this.#opensByItself()) this.open("lines");
    if (this.#shown !== "lines") this.#countUnread(this.#unread + message.lines.length);
  }

  /** True if the refusal of a line is shown beside the field. @param {Message} error */
  explains(error) {
    this.#composer.takeBack(error);
    return this.#shown === "lines";
  }

  /** @param {number} node */
  reportPicture(node) {
    this.#moderation.report(t("Report this picture?"), "", { node });
  }

  /** @param {"lines" | "people" | null} part */
  open(part) {
    if (!part && this.#pane.contains(document.activeElement)) byId("stage").focus();
    if (part && !roomy.matches) this.#actions.closePanel();
    this.#shown = part;
    this.#pane.hidden = !part;
    this.#button.ariaExpanded = String(Boolean(part));
    for (const [name, tab] of Object.entries(this.#tabs)) tab.ariaPressed = String(name === part);
    this.#composer.dom.hidden = part !== "lines";
    this.#people.dom.hidden = part !== "people";
    this.#lines.setShown(part === "lines");
    if (part === "lines") this.#countUnread(0);
    this.#refresh();
  }

  /** @param {boolean} open */
  #choose(open) {
    tabStore.setItem(WANTED, open ? "open" : "closed");
    this.open(open ? "lines" : null);
    if (open) this.#composer.focus();
    else byId("stage").focus();
  }

  /** For the game: its keys, and on a small screen its room. Not in the middle of a sentence. */
  #makeWay() {
    if (this.#shown !== "lines" || this.#composer.hasDraft) return;
    if (!roomy.matches) this.open(null);
    else if (this.#pane.contains(document.activeElement)) byId("stage").focus();
  }

  /** Never during play, nor on a big screen, where a whole room would read whatever came. */
  #opensByItself() {
    const state = this.#state;
    const isCalm = state?.lobby.phase === "WAITING" && state.startsIn === null && !state.screen;
    return isCalm && roomy.matches && !this.#shown && tabStore.getItem(WANTED) !== "closed";
  }

  #refresh() {
    if (!this.#state || !this.#shown) return;
    this.#moderation.follow(this.#state, this.#status);
    this.#composer.show(this.#state, this.#status);
    if (this.#shown === "people") this.#people.show(this.#state, this.#status);
  }

  /** @param {number} count */
  #countUnread(count) {
    this.#unread = count;
    setText(byId("chat-unread"), count > 9 ? "9+" : count ? String(count) : "");
    this.#button.ariaLabel = count
      ? plural("Chat: {count} new line", "Chat: {count} new lines", count)
      : t("Chat");
  }

  /** @param {"lines" | "people"} part @param {string} title */
  #tab(part, title) {
    return element("button", { type: "button", onclick: () => this.open(part) }, title);
  }
}
