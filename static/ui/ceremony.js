/**
 * The start and end of a match: what is being waited for, the countdown and the results. Each is
 * seen, heard and announced once.
 *
 * @import {Standing} from "../games/contract.js"
 * @import {Send, Sight} from "./game.js"
 */

import { LOOKS } from "../render/looks.js";
import { reducedMotion } from "../render/surface.js";
import { announce } from "./announcer.js";
import { byId, element, setText, showList } from "./dom.js";
import { nameTag } from "./people.js";
import { play } from "./sound.js";
import { counted, ordinal } from "./wording.js";

const COUNTED_FROM = 3; // seconds; before that the banner is enough
const GO_MS = 700;
const CONFETTI = 48;

/** What the lobby is waiting for, if anything. @param {Sight} sight */
export function waitingFor({ lobby, players, hosting, startsIn }) {
  const missing = lobby.minPlayers - [...players.values()].filter(({ bot }) => !bot).length;
  if (lobby.phase === "ACTIVE") return "";
  if (startsIn !== null)
    return lobby.phase === "FINISHED" ? `Next match in ${startsIn}` : "Get ready…";
  if (missing > 0)
    return `Waiting for ${counted(missing, players.size ? "more player" : "player")}`;
  if (lobby.public) return "Waiting for the next match";
  return hosting ? "Start when everyone is here" : "Waiting for the host to start";
}

/** @param {Standing[]} standings @param {Standing | undefined} own */
function verdict(standings, own) {
  const winners = standings.filter(({ won }) => won);
  if (own?.won) return "You win!";
  if (own && winners.length) return `You came ${ordinal(own.place)}`;
  return winners.length === 1 ? `${winners[0].name} wins!` : "Match over";
}

export class Ceremony {
  #countdown = byId("countdown");
  #results = byId("results");
  /** @type {number | null} */
  #count = null;
  #celebrated = "";
  #timer = 0;

  /** @param {Send} send */
  constructor(send) {
    byId("again").onclick = () => send({ type: "start" });
  }

  reset() {
    this.#count = null;
    this.#results.hidden = true;
    this.#flash("");
  }

  /** @param {Sight} sight */
  show(sight) {
    const { lobby, startsIn, trouble } = sight;
    setText(byId("banner"), trouble ?? (lobby.phase === "WAITING" ? waitingFor(sight) : ""));
    byId("banner").classList.toggle("trouble", trouble !== null);
    this.#showCount(lobby.phase === "WAITING" ? startsIn : null, lobby.phase === "ACTIVE");
    const results = lobby.phase === "FINISHED" ? lobby.results : null;
    if (!results && this.#results.contains(document.activeElement)) byId("stage").focus();
    this.#results.hidden = !results;
    if (results) this.#showResults(sight, results);
  }

  /** @param {number | null} count @param {boolean} started */
  #showCount(count, started) {
    if (count === this.#count) return;
    this.#count = count;
    this.#flash(count === null ? (started ? "Go!" : "") : String(count));
    if (count === null && started) {
      play("go");
      announce("Go!");
      this.#timer = setTimeout(() => this.#flash(""), GO_MS);
    } else if (count !== null && count <= COUNTED_FROM) {
      play("tick");
      announce(count === COUNTED_FROM ? `Starting in ${count}` : String(count));
    }
  }

  /** A new element each time, which restarts its animation. @param {string} text */
  #flash(text) {
    clearTimeout(this.#timer);
    this.#countdown.replaceChildren(text && element("span", {}, text));
  }

  /** @param {Sight} sight @param {{key: string, standings: Standing[]}} results */
  #showResults(sight, { key, standings }) {
    const own = standings.find(({ id }) => id === sight.id);
    setText(byId("verdict"), verdict(standings, own));
    setText(byId("next"), sight.hosting ? "" : waitingFor(sight));
    byId("again").hidden = !sight.hosting;
    const page = byId("match-page", HTMLAnchorElement);
    page.href = `/matches/${key}#replay`;
    setText(page, sight.lobby.perLife ? "Match page" : "Replay");
    const rows = standings.map((each, index) => ({
      ...each,
      index,
      look: sight.players.get(each.id)?.look,
    }));
    showList(byId("standings"), rows, (row) =>
      element(
        "li",
        { className: row.id === sight.id ? "you" : "" },
        element("span", { className: row.won ? "place won" : "place" }, String(row.place)),
        nameTag(row, Boolean(row.won) && "winner"),
        element("b", {}, String(row.score)),
      ),
    );
    if (key === this.#celebrated) return;
    this.#celebrated = key;
    byId("standings").querySelector(".you")?.scrollIntoView({ block: "nearest" });
    const podium = standings
      .slice(0, 3)
      .map(({ place, name, score }) => `${ordinal(place)}: ${name}, ${score}.`);
    announce([verdict(standings, own).replace(/\b$/, "."), ...podium].join(" "));
    play(own?.won ? "win" : "finish");
    if ((sight.watching ? standings[0]?.won : own?.won) && !reducedMotion()) throwConfetti();
  }
}

function throwConfetti() {
  for (let index = 0; index < CONFETTI; index++) {
    const piece = element("i");
    piece.style.background = LOOKS[index % LOOKS.length].colour;
    piece.style.left = `${Math.random() * 100}%`;
    byId("confetti").append(piece);
    const fall = {
      translate: `${(Math.random() - 0.5) * 30}vw 105vh`,
      rotate: `${Math.random() * 4 - 2}turn`,
    };
    const timing = {
      duration: 1500 + Math.random() * 1200,
      delay: Math.random() * 500,
      easing: "ease-in",
    };
    piece.animate(fall, timing).onfinish = () => piece.remove();
  }
}
