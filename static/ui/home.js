/**
 * The home page: every way into a lobby, and why one was refused.
 *
 * @import {Message} from "../games/contract.js"
 * @import {NameField} from "./name.js"
 * @typedef {{code: string, mode: string, title: string, phase: string, players: number, maxPlayers: number}} Listing
 */

import { messageOf, plural, sentence, t } from "./language.js";
import { byId, element, setText, showList } from "./dom.js";
import { GameChoice } from "./game-choice.js";
import { NAME_REFUSALS } from "./name.js";
import { BIG_SCREEN_SEATS, roomFor } from "./presets.js";

const LIST_EVERY_MS = 4000;
const LIST_AGAIN_MS = 1000; // the server takes a moment to list a seat that was just vacated
const LISTED = 6;

export class Home {
  #page = byId("home");
  #name;
  #enter;
  #goTo;

  /**
   * @param {NameField} name
   * @param {object} actions
   * @param {(request: Message) => void} actions.enter
   * @param {(place: {code: string, watching: boolean, screen?: boolean}) => void} actions.goTo
   * @param {(renderer: string) => void} actions.preload
   */
  constructor(name, { enter, goTo, preload }) {
    this.#name = name;
    this.#enter = enter;
    this.#goTo = goTo;
    const choice = new GameChoice(({ renderer }) => preload(renderer)); // before Play is pressed
    const game = () => ({
      mode: choice.preset?.mode,
      preset: choice.preset?.preset,
      name: this.#name.value,
    });
    byId("quick").onsubmit = (event) => {
      event.preventDefault();
      enter({ type: "join", ...game() });
    };
    byId("by-code").onsubmit = (event) => {
      event.preventDefault();
      const screen = event.submitter === byId("show-on-screen");
      goTo({ code: byId("code", HTMLInputElement).value, watching: screen, screen });
    };
    byId("create").onclick = () => enter({ type: "create", ...game() });
    byId("big-screen").onclick = () =>
      enter({
        type: "create",
        ...game(),
        watch: true,
        settings: roomFor(choice.preset, BIG_SCREEN_SEATS),
      });
    // They start disabled, because a press before this script has loaded would be lost.
    for (const id of ["play", "create", "big-screen", "join", "show-on-screen"])
      byId(id, HTMLButtonElement).disabled = false;
    setInterval(() => this.#list(), LIST_EVERY_MS);
  }

  /** @param {Message} [refusal] @param {string} [code] Of the lobby that it is about. */
  show(refusal, code) {
    const returning = this.#page.hidden;
    this.#page.hidden = false;
    this.#page.dataset.code = "";
    this.#page.ariaBusy = null;
    this.#explain(refusal, code);
    this.#list();
    setTimeout(() => this.#list(), LIST_AGAIN_MS);
    const blamed = NAME_REFUSALS.includes(refusal?.reason)
      ? "name"
      : refusal?.reason === "LOBBY_NOT_FOUND"
        ? "code"
        : "play";
    if (refusal || returning) byId(blamed).focus({ preventScroll: true });
    if (refusal) byId("refusal").scrollIntoView({ block: "nearest" });
  }

  wait() {
    this.#page.ariaBusy = "true";
    this.#explain();
  }

  hide() {
    this.#page.hidden = true;
    byId("yours").replaceChildren();
  }

  /** @param {string} code */
  #join(code) {
    this.#goTo({ code, watching: false });
  }

  /** @param {Message} [refusal] @param {string} [code] */
  #explain(refusal, code = "") {
    byId("refusal").hidden = !refusal;
    setText(byId("refusal-text"), refusal ? messageOf(refusal) : "");
    const watch = refusal?.reason === "LOBBY_FULL";
    const retry = [
      ...NAME_REFUSALS,
      "PLAYER_GONE",
      "IDLE",
      "LOBBY_LOCKED",
      "TRY_AGAIN",
      "UNREACHABLE",
    ].includes(refusal?.reason);
    const action = byId("refusal-action");
    action.hidden = !(code && (watch || retry));
    action.textContent = watch ? t("Watch instead") : t("Join that lobby");
    action.onclick = () => (watch ? this.#enter({ type: "watch", code }) : this.#join(code));
  }

  async #list() {
    if (this.#page.hidden || document.hidden) return;
    const list = byId("live");
    const response = await fetch(list.dataset.url ?? "").catch(() => null);
    if (!response?.ok) return; // the last list stands until the server is back
    /** @type {{lobbies: Listing[], yours: Listing[], switches: Record<string, boolean>, imposedName: string | null}} */
    const { lobbies, yours, switches, imposedName } = await response.json();
    for (const [name, on] of Object.entries(switches))
      for (const part of this.#page.querySelectorAll(`[data-if=${name}], [data-unless=${name}]`))
        part.toggleAttribute("hidden", on !== part.hasAttribute("data-if"));
    this.#name.impose(imposedName);
    showList(
      byId("yours"),
      yours.map(({ code, title }) => ({ code, title })),
      (lobby) => this.#wayBack(lobby),
    );
    byId("none-live").hidden = lobbies.length > 0;
    showList(list, lobbies.slice(0, LISTED), (lobby) => this.#row(lobby));
    for (const count of this.#page.querySelectorAll(".playing")) {
      const here = lobbies.filter(({ mode }) => mode === count.getAttribute("data-mode"));
      const players = here.reduce((sum, lobby) => sum + lobby.players, 0);
      setText(count, players ? plural("{count} playing", "{count} playing", players) : "");
    }
  }

  /** @param {{code: string, title: string}} lobby */
  #wayBack({ code, title }) {
    const onclick = () => this.#join(code);
    const [start, , end] = sentence("Your place in {name} is being held.");
    return element(
      "p",
      { className: "message" },
      element("span", {}, start, element("b", {}, title), end),
      element(
        "button",
        { type: "button", className: "primary small", onclick },
        t("Back to your game"),
      ),
    );
  }

  /** @param {Listing} lobby */
  #row({ code, title, players, maxPlayers }) {
    /** @param {string} label @param {() => void} onclick */
    const button = (label, onclick, disabled = false) =>
      element(
        "button",
        { type: "button", className: "small", ariaLabel: `${label} ${title}`, onclick, disabled },
        label,
      );
    return element(
      "li",
      {},
      element(
        "span",
        { className: "grows" },
        element("b", {}, title),
        element(
          "small",
          {},
          t("{taken} of {seats} playing", { taken: players, seats: maxPlayers }),
        ),
      ),
      button(t("Watch"), () => this.#enter({ type: "watch", code })),
      button(t("Join"), () => this.#join(code), players >= maxPlayers),
    );
  }
}
