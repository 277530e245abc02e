/**
 * The field that a line is typed in. What could not be sent stays in it, with the reason.
 *
 * @import {Message} from "../../games/contract.js"
 * @import {Send, UiState} from "../game.js"
 * @import {Status} from "./index.js"
 */

import { byId, element, setText } from "../dom.js";
import { messageOf, t } from "../language.js";

const MAX_LINE_CHARACTERS = 200; // as in engine/lobby/chat.py
const hasMouse = matchMedia("(pointer: fine)");

export class Composer {
  #input = element("input", {
    id: "chat-input",
    dir: "auto",
    maxLength: MAX_LINE_CHARACTERS,
    autocomplete: "off",
    enterKeyHint: "send",
  });
  #team = element("button", { type: "button", className: "small" }, t("Team"));
  #submit = element("button", { className: "primary small" }, t("Send"));
  #note = element("p", { id: "chat-note" });
  dom = element("form", { id: "chat-form" }, this.#note, this.#team, this.#input, this.#submit);
  #obstacle = "";
  #refusal = "";
  #isPlaying = false;

  /** @param {Send} send @param {() => void} onSent */
  constructor(send, onSent) {
    this.#note.setAttribute("role", "status");
    this.#setTeam(false);
    this.#team.onclick = () => this.#setTeam(!this.#isToTeam);
    // A press that took the focus would close a phone's keyboard, and so move the button.
    for (const each of [this.#team, this.#submit]) each.onmousedown = (it) => it.preventDefault();
    this.#input.oninput = () => this.#explain("");
    this.dom.onsubmit = (event) => {
      event.preventDefault();
      if (this.#obstacle) return;
      if (this.hasDraft) send({ type: "say", text: this.#input.value, team: this.#isToTeam });
      this.#input.value = "";
      this.#explain("");
      onSent();
      if (this.#isPlaying && hasMouse.matches) byId("stage").focus();
    };
    const fit = () => this.#fitAboveKeyboard();
    for (const type of ["focus", "blur"]) this.#input.addEventListener(type, fit);
    for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, fit);
  }

  get hasDraft() {
    return Boolean(this.#input.value.trim());
  }

  get #isToTeam() {
    return this.#team.ariaPressed === "true";
  }

  /** Not on a phone, whose keyboard would come before the lines are read. */
  focus() {
    if (hasMouse.matches) this.#input.focus();
  }

  reset() {
    this.#input.value = "";
    this.#explain("");
  }

  /** @param {UiState} state @param {Status} status */
  show({ lobby, id, warning, watching }, { held, team }) {
    this.#isPlaying = lobby.phase === "ACTIVE" && !watching;
    this.#obstacle = lobby.silenced?.includes(id)
      ? t("The host has muted you.")
      : held
        ? t("The game has paused chat for now.")
        : (warning ?? "");
    this.#submit.disabled = Boolean(this.#obstacle);
    this.#team.hidden = !team;
    if (!team) this.#setTeam(false);
    this.#explain(this.#refusal);
  }

  /** @param {Message} error */
  takeBack(error) {
    this.#input.value ||= error.text;
    this.#explain(["CHAT_HELD", "SILENCED"].includes(error.reason) ? "" : messageOf(error));
  }

  /** @param {string} refusal */
  #explain(refusal) {
    this.#refusal = refusal;
    setText(this.#note, this.#obstacle || refusal);
  }

  /** @param {boolean} toTeam */
  #setTeam(toTeam) {
    this.#team.ariaPressed = String(toTeam);
    this.#input.ariaLabel = this.#input.placeholder = toTeam ? t("To your team") : t("To everyone");
  }

  /** A phone's keyboard shrinks only the visual viewport, and would scroll the game off it. */
  #fitAboveKeyboard() {
    const isTyping = document.activeElement === this.#input && visualViewport?.scale === 1;
    const seen = isTyping && visualViewport && visualViewport.height < innerHeight - 1;
    const { style, classList } = byId("game");
    classList.toggle("chat-keyboard", Boolean(seen));
    style.top = seen ? `${visualViewport?.offsetTop}px` : "";
    style.height = seen ? `${visualViewport?.height}px` : "";
  }
}
