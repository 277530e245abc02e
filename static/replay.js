/**
 * A match page's replay: the recorded spectator stream, fed to the game's own renderer.
 *
 * Frames build on each other, so going back means playing silently from the latest `state` before
 * that point. Frames are fed one snapshot ahead of what is drawn, as they are in live play.
 *
 * @import {ReplayRecord} from "./net/replay.js"
 * @import {Rules} from "./games/contract.js"
 */

import { LobbyView } from "./games/view.js";
import { onKeyDown } from "./input/keys.js";
import { readReplay } from "./net/replay.js";
import { everyFrame } from "./render/loop.js";
import { reducedMotion } from "./render/surface.js";
import { byId, element, setSentence, setText } from "./ui/dom.js";
import { connectMute } from "./ui/mute.js";
import { showStandings, verdict } from "./ui/outcome.js";
import { sound } from "./ui/sound.js";
import { minutes } from "./ui/wording.js";
import { t } from "./ui/language.js";

const NO_INPUT = { asOf: 0, heard: 0, count: 0 };
const ARROW_SECONDS = 5;
const STORING_RETRIES_MS = [1000, 2000]; // a replay is stored a moment after its results are shown

/** @param {ReplayRecord} record */
const stateOf = (record) =>
  "message" in record && record.message.type === "state" ? record.message : null;

class ReplayPlayer {
  #view = new LobbyView(byId("stage"), {
    replay: true,
    steer() {},
    act() {},
    hint() {},
    report() {},
    token: () => "",
  });
  #seek = byId("seek", HTMLInputElement);
  #speed = byId("speed", HTMLSelectElement);
  #records;
  /** @type {Rules} */
  #rules;
  #last;
  #step = 0;
  #next = 0;
  #fedStep = 0;
  #paused = false;
  /** @type {number | null} Where to jump before the next frame is drawn. */
  #wanted = 0;

  /** @param {ReplayRecord[]} records */
  constructor(records) {
    this.#records = records;
    this.#rules = stateOf(records[0])?.rules;
    this.#last = records[records.length - 1].step;
    this.#seek.max = String(this.#last);
    this.#seek.oninput = () => (this.#wanted = this.#seek.valueAsNumber);
    onKeyDown(this.#seek, (event) => {
      const way = { ArrowLeft: -1, ArrowRight: 1 }[event.code];
      if (!way) return;
      event.preventDefault();
      this.#wanted = Math.min(
        Math.max(this.#step + way * ARROW_SECONDS * this.#rules.stepRate, 0),
        this.#last,
      );
    });
    byId("pause").onclick = () => {
      if (this.#step >= this.#last) this.#wanted = 0;
      this.#pause(!this.#paused);
    };
    this.#pause(reducedMotion());
    everyFrame((now, dt) => this.#draw(now, dt));
  }

  /** @param {boolean} paused */
  #pause(paused) {
    this.#paused = paused;
    byId("pause").ariaPressed = String(paused);
  }

  /** @param {number} now @param {number} dt */
  #draw(now, dt) {
    const view = this.#view;
    const { stepRate } = this.#rules;
    if (this.#wanted !== null) this.#jump(this.#wanted);
    this.#wanted = null;
    view.speed = this.#paused ? 0 : Number(this.#speed.value);
    if (view.renderer) this.#step = Math.min(this.#step + dt * view.speed * stepRate, this.#last);
    this.#feed();
    if (this.#step >= this.#last) {
      this.#pause(true);
      view.speed = 1; // so that the last animations play out
    }
    view.draw({ now, dt, step: this.#step, clock: this.#step });
    this.#showResults();
    const position = `${minutes(this.#step / stepRate)} / ${minutes(this.#last / stepRate)}`;
    setText(byId("position"), position);
    this.#seek.valueAsNumber = this.#step;
    this.#seek.ariaValueText = position;
  }

  /** Whatever a game draws last, its replay ends on the results. */
  #showResults() {
    const { lobby, players } = this.#view;
    const results = lobby?.phase === "FINISHED" ? lobby.results : null;
    const card = byId("replay-results");
    if (card.hidden === !results) return;
    card.hidden = !results;
    if (!results) return;
    setSentence(byId("replay-verdict"), verdict(results));
    const lists = { teamList: byId("replay-teams"), playerList: byId("replay-standings") };
    showStandings(lists, results, players, null);
  }

  /** @param {number} step */
  #jump(step) {
    if (step < this.#step) {
      this.#view.clear();
      this.#next = this.#records.reduce(
        (found, record, index) => (record.step <= step && stateOf(record) ? index : found),
        0,
      );
      this.#fedStep = 0;
    }
    this.#step = step;
    sound.seeking = true;
    try {
      this.#feed();
    } finally {
      sound.seeking = false;
    }
  }

  #feed() {
    const gap = Math.ceil(this.#rules.stepRate / this.#rules.snapshotRate);
    while (this.#records[this.#next]?.step <= Math.max(this.#step + gap, this.#records[0].step)) {
      const record = this.#records[this.#next++];
      if ("message" in record) {
        this.#view.hear(record.message);
      } else {
        const { step, keyframe, payload } = record;
        const previous = Math.max(this.#fedStep, step - gap);
        if (payload.byteLength)
          this.#view.frame({
            payload: new DataView(payload),
            keyframe,
            step,
            previous,
            ...NO_INPUT,
          });
        this.#fedStep = step;
      }
    }
  }
}

/** @param {unknown} cause */
function fail(cause) {
  const why = cause instanceof Error ? cause.message : "";
  byId("replay").replaceChildren(
    element("p", { className: "message error" }, t("The replay cannot be shown. {why}", { why })),
  );
  byId("replay").hidden = false;
}

async function load() {
  const url = byId("replay").dataset.url ?? "";
  let response = await fetch(url);
  for (const wait of STORING_RETRIES_MS) {
    if (response.status !== 404) break;
    await new Promise((resolve) => setTimeout(resolve, wait));
    response = await fetch(url, { cache: "reload" });
  }
  if (response.status === 404) return;
  if (!response.ok) throw new Error(t("Reload the page to try again."));
  const records = readReplay(await response.arrayBuffer());
  byId("replay").hidden = false;
  if (location.hash === "#replay") byId("replay").scrollIntoView({ block: "nearest" });
  connectMute();
  new ReplayPlayer(records);
}

load().catch(fail);
