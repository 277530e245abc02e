/**
 * The arena's HUD: the top ten, teams, time, kill feed, and the subject's mass and rank.
 *
 * @import {Shell} from "../contract.js"
 * @import {ArenaView} from "./view.js"
 */

import { element, nameText, setText, showList } from "../../ui/dom.js";
import { nameTag } from "../../ui/name-tag.js";
import { figure, minutes, ordinal } from "../../ui/wording.js";
import { ranked } from "../standings.js";
import { lookOf } from "./palette.js";
import { teamOf } from "./view.js";
import { t } from "../../ui/language.js";

const FEED_LINES = 4;
const FEED_SECONDS = 6;
const HURRY_SECONDS = 10;

/** @param {Shell} shell @param {number} id */
export const nameOf = ({ players }, id) => players.get(id)?.name ?? t("Someone");

export class Hud {
  #shell;
  #time = element("b", { className: "arena-time", role: "timer" });
  #teams = element("ol", { className: "arena-teams", ariaLabel: t("Teams") });
  #top = element("ol", { className: "arena-top", ariaLabel: t("Top ten") });
  #board = element("div", { className: "hud arena-board" }, this.#time, this.#teams, this.#top);
  #feed = element("ul", { className: "hud arena-feed", ariaLabel: t("Kills") });
  #mass = element("b", { className: "arena-mass" });
  #rank = element("small", { className: "arena-rank" });
  #corner;
  /** @type {{killer: number, victim: number, step: number}[]} */
  #kills = [];

  /** @param {Shell} shell @param {HTMLElement} map */
  constructor(shell, map) {
    this.#shell = shell;
    this.#corner = element("div", { className: "hud arena-corner" }, this.#mass, this.#rank, map);
    this.#corner.classList.toggle("raised", shell.me === null && !shell.replay);
    shell.root.append(
      element("div", { className: "arena-side" }, this.#board, this.#feed),
      this.#corner,
    );
  }

  /**
   * Ignores a repeat: the subject's kills come in their status, and again in the feed.
   * @param {number} killer @param {number} victim @param {number} step
   */
  addKill(killer, victim, step) {
    const { stepRate } = this.#shell.rules;
    if (
      this.#kills.some(
        (kill) => kill.killer === killer && kill.victim === victim && step - kill.step <= stepRate,
      )
    )
      return;
    this.#kills = [...this.#kills, { killer, victim, step }].slice(-FEED_LINES);
  }

  /** @param {ArenaView} view @param {number} step */
  show(view, step) {
    const shell = this.#shell;
    const { rules, lobby } = shell;
    this.#board.hidden = !view.top.length || lobby.phase !== "ACTIVE";
    this.#corner.hidden = !view.mass;
    this.#time.hidden = !rules.timeLimit;
    setText(this.#time, minutes(view.secondsLeft));
    this.#time.classList.toggle("hurry", view.secondsLeft <= HURRY_SECONDS);
    setText(this.#mass, t("Mass {mass}", { mass: figure(view.mass) }));

    const team = view.own.map(teamOf)[0] ?? 0;
    const teams = ranked(
      view.teamMasses.map((score, index) => ({
        person: { ...rules.teamList[index], name: t(rules.teamList[index].name) },
        score,
        own: index + 1 === team,
      })),
    );
    showList(this.#teams, teams, row);
    const ownTeam = teams.find(({ own }) => own);
    if (ownTeam)
      setText(
        this.#rank,
        t("{team} is {place}", { team: ownTeam.person.name, place: ordinal(ownTeam.place) }),
      );
    else if (!view.rank) setText(this.#rank, t("Unranked"));
    else
      setText(
        this.#rank,
        t("{place} of {total}", {
          place: ordinal(view.rank),
          total: Math.max(view.population, view.rank),
        }),
      );

    const leaders = ranked(view.top.map(([id, mass, team]) => this.#leader(id, mass, team, view)));
    if (view.mass && view.rank && !leaders.some(({ own }) => own))
      leaders.push({ ...this.#leader(view.subject, view.mass, team, view), place: view.rank });
    // A team's members have its place, and none of their own.
    showList(this.#top, teams.length ? leaders.map((it) => ({ ...it, place: 0 })) : leaders, row);

    this.#kills = this.#kills.filter((kill) => step - kill.step < FEED_SECONDS * rules.stepRate);
    showList(this.#feed, this.#kills, ({ killer, victim }) =>
      element(
        "li",
        { className: [killer, victim].includes(view.subject) ? "own" : "" },
        nameText(nameOf(shell, killer)),
        element("small", {}, ` ${t("ate")} `),
        nameText(nameOf(shell, victim)),
      ),
    );
  }

  /** @param {number} id @param {number} mass @param {number} team @param {ArenaView} view */
  #leader(id, mass, team, view) {
    const shell = this.#shell;
    const [name, look] = [nameOf(shell, id), lookOf(shell, id, team)];
    const person = { id, name, look, bot: shell.players.get(id)?.bot };
    return { person, score: mass, own: id === view.subject };
  }
}

/** @param {{place: number, person: Parameters<typeof nameTag>[0], score: number, own: boolean}} entry */
const row = ({ place, person, score, own }) =>
  element(
    "li",
    { className: own ? "you" : "" },
    place > 0 && element("small", {}, String(place)),
    nameTag(person),
    element("b", {}, figure(score)),
  );
