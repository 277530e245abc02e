/**
 * The end of a playlist: its champion, tonight's score, and the page to share.
 *
 * @import {UiState} from "../game.js"
 * @import {Actions} from "./index.js"
 */

import { reducedMotion } from "../../render/surface.js";
import { announce } from "../announcer.js";
import { FittedList } from "../big-screen/fit.js";
import { byId, element, nameText, setText, showList } from "../dom.js";
import { showEvening } from "../evening.js";
import { copyOnClick } from "../invite.js";
import { plural, t } from "../language.js";
import { throwConfetti } from "../results.js";
import { sound } from "../sound.js";
import { button } from "./controls.js";

const NAMED_CHAMPIONS = 4; // the list has any more who share the title

function pageLink() {
  const link = element("a", {}, t("Champion’s page"));
  link.toggleAttribute("data-over-game");
  return link;
}

export class Champion {
  #title = element("h2", { tabIndex: -1 });
  #names = element("ul", { id: "champions" });
  #score = element("ol", { className: "people", tabIndex: 0, ariaLabel: t("Tonight’s score") });
  #fitted = new FittedList(this.#score, 1.45);
  #links = [pageLink(), pageLink()];
  #dom;
  #dismissed = "";
  #key = "";
  #celebrated = "";

  /** @param {Actions} actions */
  constructor({ openPanel }) {
    const [inCard, inPanel] = this.#links;
    inCard.className = "button small";
    inPanel.id = "champion-page";
    const share = button(t("Copy link"), () => {});
    copyOnClick(share, () => this.#address);
    const back = button(t("Back to the lobby"), () => {
      this.#dismissed = this.#key;
      this.#hide();
      if (!byId("game").matches(".big-screen")) openPanel();
    });
    back.classList.add("primary");
    this.#dom = element(
      "section",
      { id: "champion", className: "card night-card", ariaLabel: t("Champion"), hidden: true },
      element("header", {}, this.#title, this.#names),
      this.#score,
      element("footer", {}, inCard, share, back),
    );
    byId("results").after(this.#dom);
    byId("last-match").after(inPanel);
  }

  /** On the site's public address, as the lobby's link is. */
  #address = "";

  #hide() {
    if (this.#dom.contains(document.activeElement)) byId("stage").focus();
    this.#dom.hidden = true;
  }

  /** @param {UiState | null} state */
  show(state) {
    const playlist = state?.lobby.playlist;
    this.#key = playlist?.key ?? "";
    const href = `/evenings/${this.#key}`;
    for (const link of this.#links) Object.assign(link, { href, hidden: !this.#key });
    const isDue = playlist?.champion && state?.lobby.phase === "WAITING";
    if (!isDue || this.#key === this.#dismissed) return this.#hide();
    this.#dom.hidden = false;
    this.#address = new URL(href, state.site).href;
    const names = (state.lobby.evening ?? []).filter((it) => it.place === 1).map((it) => it.name);
    const title = plural("Tonight’s champion", "Tonight’s champions", names.length);
    const more = names.length - NAMED_CHAMPIONS;
    setText(this.#title, title);
    const rows = [...names.slice(0, NAMED_CHAMPIONS), ...(more > 0 ? [more] : [])];
    showList(this.#names, rows, (row) =>
      element(
        "li",
        {},
        typeof row === "string" ? nameText(row) : plural("and one more", "and {count} more", row),
      ),
    );
    showEvening(this.#score, state.lobby);
    if (state.screen) this.#fitted.fit();
    if (this.#key === this.#celebrated) return;
    this.#celebrated = this.#key;
    announce(`${title}: ${names.join(", ")}`);
    sound.play("win");
    if (!reducedMotion()) throwConfetti();
  }
}
