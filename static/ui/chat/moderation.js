/**
 * The buttons that mute someone or report something, and the question before a report is sent.
 *
 * @import {Send, UiState} from "../game.js"
 * @import {Status} from "./index.js"
 * @import {ChatLine} from "./lines.js"
 */

import { byId, element, setText } from "../dom.js";
import { t } from "../language.js";

/** @param {string} words @param {() => void} onclick */
const button = (words, onclick, className = "small") =>
  element("button", { type: "button", className, onclick }, words);

export class Moderation {
  #question = element("h2", { id: "report-title" });
  #quote = element("blockquote", { dir: "auto", translate: false });
  #confirm = button(t("Report"), () => {}, "danger");
  #dialog = element(
    "dialog",
    { id: "report", className: "card" },
    this.#question,
    this.#quote,
    element(
      "p",
      { className: "muted" },
      t("The site’s admins will see it. They are not told who reported it."),
    ),
    element(
      "div",
      { className: "row" },
      button(t("Cancel"), () => this.cancel(), ""),
      this.#confirm,
    ),
  );
  #send;
  /** @type {{state: UiState, status: Status} | undefined} */
  #now;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    this.#dialog.setAttribute("aria-labelledby", this.#question.id);
    byId("game").append(this.#dialog);
  }

  /** @param {UiState} state @param {Status} status */
  follow(state, status) {
    this.#now = { state, status };
  }

  /** @param {ChatLine} line */
  forLine({ id, playerId, text }) {
    const report = () => this.report(t("Report this line?"), text, { line: id });
    return this.#choices(playerId, button(t("Report"), report));
  }

  /** @param {number} playerId @param {string} name Empty for a guest who only watches. */
  forPerson(playerId, name) {
    const report = () => this.report(t("Report this name?"), name, { playerId });
    const isOwnChoice = name && !this.#now?.state.lobby.generatedNames;
    return this.#choices(playerId, isOwnChoice ? button(t("Report name"), report) : null);
  }

  /** @param {string} question @param {string} quote @param {object} what */
  report(question, quote, what) {
    setText(this.#question, question);
    setText(this.#quote, quote);
    this.#confirm.onclick = () => {
      this.#send({ type: "report", ...what });
      this.cancel();
    };
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  cancel() {
    this.#dialog.close();
  }

  /** Null for oneself. @param {number} playerId @param {HTMLElement | null} report */
  #choices(playerId, report) {
    if (!this.#now || playerId === this.#now.state.id) return null;
    const { lobby, hosting } = this.#now.state;
    const muted = !this.#now.status.muted.includes(playerId);
    const silenced = !lobby.silenced?.includes(playerId);
    const mute = () => this.#send({ type: "mute", playerId, muted });
    const silence = () => this.#send({ type: "silence", playerId, silenced });
    const maySilence = lobby.chat && hosting && playerId !== lobby.owner;
    return element(
      "div",
      { className: "chat-choices" },
      report,
      lobby.chat && button(muted ? t("Mute") : t("Unmute"), mute),
      maySilence && button(silenced ? t("Mute for everyone") : t("Unmute for everyone"), silence),
    );
  }
}
