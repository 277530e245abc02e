/**
 * The results card. Each match's results are heard and announced once.
 *
 * @import {Send, UiState} from "./game.js"
 */

import { LOOKS } from "../render/looks.js";
import { reducedMotion } from "../render/surface.js";
import { announce } from "./announcer.js";
import { waitingFor } from "./countdown.js";
import { byId, element, setSentence, setText } from "./dom.js";
import { t } from "./language.js";
import { nextStep } from "./next-step.js";
import { showStandings, verdict } from "./outcome.js";
import { sound } from "./sound.js";
import { figure, ordinal } from "./wording.js";

const CONFETTI = 48;

export class Results {
  #results = byId("results");
  #announcedKey = "";

  /** @param {Send} send @param {() => void} start */
  constructor(send, start) {
    byId("continue").onclick = () => send({ type: "continue" });
    byId("again").onclick = start;
  }

  reset() {
    this.#results.hidden = true;
  }

  /** @param {UiState} state */
  show(state) {
    const results = state.lobby.phase === "FINISHED" ? state.lobby.results : null;
    if (!results && this.#results.contains(document.activeElement)) byId("stage").focus();
    this.#results.hidden = !results;
    if (!results) return;
    const { key, standings, teams = [] } = results;
    const own = standings.find(({ id }) => id === state.id);
    setSentence(byId("verdict"), verdict(results, own));
    setText(byId("next"), state.hosting ? "" : waitingFor(state));
    const next = nextStep(state);
    setText(byId("again"), next.label);
    byId("again").hidden = !state.hosting;
    byId("continue").hidden = !state.hosting || next.type === "continue";
    const page = byId("match-page", HTMLAnchorElement);
    page.href = `/matches/${key}#replay`;
    setText(page, state.lobby.hasReplay ? t("Replay") : t("Match page"));
    const mayDownload = state.lobby.downloadFor === state.id;
    Object.assign(byId("download"), { hidden: !mayDownload, href: `/matches/${key}/results.csv` });
    const lists = { teamList: byId("team-standings"), playerList: byId("standings") };
    showStandings(lists, results, state.players, state.id);
    if (key === this.#announcedKey) return;
    this.#announcedKey = key;
    byId("standings").scrollTop = 0;
    const podium = (teams.length ? teams : standings)
      .slice(0, 3)
      .map(({ place, name, score }) => `${ordinal(place)}: ${name}, ${figure(score)}.`);
    announce([verdict(results, own).join("").replace(/\b$/, "."), ...podium].join(" "));
    sound.play(own?.won ? "win" : "finish");
    if ((state.watching ? standings[0]?.won : own?.won) && !reducedMotion()) throwConfetti();
  }
}

export function throwConfetti() {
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
