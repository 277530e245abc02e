/**
 * The vote for the next game: a ballot on a phone, and its count on a big screen.
 *
 * @import {GameTitle} from "../../games/contract.js"
 * @import {UiState} from "../game.js"
 * @import {Actions} from "./index.js"
 */

import { announce } from "../announcer.js";
import { byId, element, setText, showList } from "../dom.js";
import { t } from "../language.js";
import { participants } from "../participants.js";
import { presets, titleOf } from "../presets.js";
import { sound } from "../sound.js";
import { button } from "./controls.js";

export class Vote {
  #title = element("h2", { id: "vote-title", tabIndex: -1 }, t("Vote for the next game"));
  #status = element("p", { className: "muted" });
  #games = element("div", { className: "ballot" });
  #close;
  #dom;
  #send;

  /** @param {Actions} actions */
  constructor({ send }) {
    this.#send = send;
    this.#close = button(t("Count the votes now"), () => send({ type: "closevote" }));
    this.#dom = element(
      "section",
      { id: "vote", className: "card night-card", ariaLabel: t("Vote"), hidden: true },
      this.#title,
      this.#games,
      element("footer", {}, this.#status, this.#close),
    );
    byId("results").after(this.#dom);
  }

  /** @param {UiState | null} state */
  show(state) {
    const vote = state?.lobby.playlist?.vote;
    const isNew = this.#dom.hidden;
    if (!vote && this.#dom.contains(document.activeElement)) byId("stage").focus();
    this.#dom.hidden = !vote;
    if (!state || !vote) return;
    const voters = participants(state);
    const mayVote = voters.some(({ id }) => id === state.id);
    const games = vote.games.map((game, choice) => ({ game, choice }));
    showList(this.#games, games, this.#option);
    const cast = vote.counts.reduce((sum, count) => sum + count, 0);
    this.#games.querySelectorAll("button").forEach((option, choice) => {
      const count = vote.counts[choice];
      option.disabled = !mayVote;
      option.ariaPressed = String(choice === state.choice);
      option.style.setProperty("--share", `${(100 * count) / Math.max(cast, 1)}%`);
      const tally = /** @type {Element} */ (option.lastElementChild);
      setText(tally, String(count));
    });
    const progress = t("Voted: {cast} of {voters}", { cast, voters: voters.length });
    setText(
      this.#status,
      `${progress} · ${t("{seconds} s left", { seconds: state.voteEndsIn ?? 0 })}`,
    );
    this.#close.hidden = !state.hosting;
    if (!isNew) return;
    announce(t("Vote for the next game"));
    sound.play("pop");
    if (!document.activeElement?.matches("input, textarea")) this.#title.focus();
  }

  /** @param {{game: GameTitle, choice: number}} option */
  #option = ({ game, choice }) => {
    const cover = presets.find(({ preset }) => preset === game.preset)?.cover;
    return element(
      "button",
      { type: "button", onclick: () => this.#send({ type: "vote", choice }) },
      cover && element("img", { src: cover, alt: "" }),
      element("span", {}, titleOf(game)),
      element("b"),
    );
  };
}
