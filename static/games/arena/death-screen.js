/**
 * What a dead player sees: a card with the last life's stats, then a bar while they spectate.
 *
 * Only the server's `died` and `alive` say whether they live. A frame cannot: a spectator's view is
 * late, and may show their own last seconds.
 *
 * @import {Frame, Message, Moment, Shell} from "../contract.js"
 * @import {ArenaView} from "./view.js"
 */

import { heldKeys } from "../../input/keys.js";
import { announce } from "../../ui/announcer.js";
import { element, setSentence } from "../../ui/dom.js";
import { sound } from "../../ui/sound.js";
import { figure, minutes, ordinal } from "../../ui/wording.js";
import { nameOf } from "./hud.js";
import { KillCam } from "./kill-cam.js";
import { plural, sentence, t } from "../../ui/language.js";

const PAUSE_MS = 700; // before the card: time to see what happened, and to stop hammering keys

/** @param {string} label @param {string} key @param {() => void} onclick @param {string} [className] */
const button = (label, key, onclick, className = "") =>
  element(
    "button",
    { type: "button", className, onclick },
    label,
    key && element("kbd", { ariaHidden: "true" }, key),
  );

export class DeathScreen {
  #shell;
  #killCam;
  /** @type {"living" | "dying" | "card" | "spectating"} */
  #state = "living";
  #diedAt = 0;
  #killer = 0;
  /** @type {number | null} Whom they asked to watch; null is the leader. */
  #target = null;
  /** @type {number[]} */
  #leaders = [];
  #title = element("h2");
  #stats = element("dl");
  #again = button(t("Play again"), t("Enter"), () => this.#play(), "primary");
  #card;
  #watched = element("span");
  #back = button(t("Play again"), t("Enter"), () => this.#play(), "primary");
  #bar = element(
    "div",
    { className: "bottom-bar arena-bar", hidden: true },
    this.#watched,
    button(t("Next"), "", () => this.#next()),
    this.#back,
  );

  /** @param {Shell} shell */
  constructor(shell) {
    this.#shell = shell;
    this.#killCam = new KillCam(shell);
    const choices = element(
      "div",
      { className: "row" },
      this.#again,
      button(t("Spectate"), "V", () => this.#spectate(null)),
    );
    this.#card = element(
      "section",
      { className: "card arena-card", ariaLabel: t("You were eaten"), hidden: true },
      this.#killCam.box,
      element("div", {}, this.#title, this.#stats, choices),
    );
    shell.root.append(this.#card, this.#bar);
    heldKeys(shell.signal, (code, down, key) => {
      if (!down || (this.#card.hidden && this.#bar.hidden)) return;
      if (code === "Enter" || code === "Space") this.#play();
      if (code !== "KeyV" && key.toLowerCase() !== "v") return;
      if (this.#state === "card") this.#spectate(null);
      else this.#next();
    });
  }

  get isSpectating() {
    return this.#state === "spectating";
  }

  /** @param {Frame} frame @param {ArenaView} view */
  frame(frame, view) {
    if (this.#state !== "spectating") this.#killCam.record(frame, view);
    this.#leaders = view.top.map(([id]) => id);
  }

  /** @param {Message} message */
  hear({ type, killer, score, kills, orbs, seconds, bestRank, spectating }) {
    if (type === "alive") this.#state = "living";
    if (type !== "died") return;
    this.#killer = killer;
    const name = nameOf(this.#shell, killer);
    setSentence(this.#title, sentence("Eaten by {name}", name));
    const stats = {
      [t("Score")]: figure(score),
      [t("Kills")]: figure(kills),
      [t("Orbs")]: figure(orbs),
      [t("Alive")]: minutes(seconds),
      [t("Best rank")]: ordinal(bestRank),
    };
    this.#stats.replaceChildren(
      ...Object.entries(stats).map(([term, value]) =>
        element("div", {}, element("dt", {}, term), element("dd", {}, value)),
      ),
    );
    const isNews = this.#state === "living";
    if (spectating) this.#state = "spectating";
    else if (this.#state === "spectating") this.#state = "card";
    if (spectating || !isNews) return;
    [this.#state, this.#diedAt] = ["dying", performance.now()];
    announce(
      plural(
        "Eaten by {name}. You scored {score}, with {count} kill.",
        "Eaten by {name}. You scored {score}, with {count} kills.",
        kills,
        { name, score: figure(score) },
      ),
    );
    sound.play("die");
  }

  /** @param {Moment} moment @param {ArenaView} view */
  draw({ now, dt }, view) {
    if (this.#state === "dying" && now > this.#diedAt + PAUSE_MS) this.#state = "card";
    const active = this.#shell.lobby.phase === "ACTIVE";
    this.#reveal(this.#card, active && this.#state === "card", this.#again);
    this.#reveal(this.#bar, active && this.#state === "spectating", this.#back);
    this.#killCam.box.hidden = !this.#killCam.hasDeath;
    if (!this.#card.hidden && this.#killCam.hasDeath) this.#killCam.draw(dt, this.#killer);
    if (this.#bar.hidden) return;
    const wanted = this.#shell.players.has(this.#target ?? 0) ? this.#target : null;
    const switching = wanted !== null && wanted !== view.subject;
    const name = nameOf(this.#shell, wanted ?? view.subject);
    setSentence(
      this.#watched,
      switching ? sentence("Switching to {name}…", name) : sentence("Watching {name}", name),
    );
  }

  /** Show or hide a part. The focus follows, unless it is outside the stage. @param {HTMLElement} part @param {boolean} shown @param {HTMLElement} first */
  #reveal(part, shown, first) {
    if (part.hidden !== shown) return;
    const { root } = this.#shell;
    const here = root.contains(document.activeElement) || document.activeElement === document.body;
    part.hidden = !shown;
    if (here) (shown ? first : root).focus({ preventScroll: true });
  }

  /** The card stays until the server answers, so a press that was lost can be made again. */
  #play() {
    this.#shell.act({ do: "play" });
  }

  /** @param {number | null} playerId */
  #spectate(playerId) {
    [this.#state, this.#target] = ["spectating", playerId];
    this.#shell.act({ do: "spectate", playerId });
  }

  #next() {
    const place = Math.max(this.#leaders.indexOf(this.#target ?? 0), 0) + 1;
    this.#spectate(this.#leaders[place] ?? null);
  }
}
