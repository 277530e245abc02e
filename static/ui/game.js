/**
 * Live play: feeds a connection's messages to the lobby view, and updates the bars and panels.
 *
 * @import {Lobby, Message, Player} from "../games/contract.js"
 * @import {BigScreen} from "./big-screen/index.js"
 * @import {GameNight} from "./game-night/index.js"
 * @import {NameField} from "./name.js"
 *
 * @typedef {object} UiState What the panels are drawn from.
 * @property {Lobby} lobby
 * @property {ReadonlyMap<number, Player>} players
 * @property {{name: string, look: number}[]} teams
 * @property {number} id The viewer's own, seated or not.
 * @property {boolean} watching
 * @property {boolean} screen This page is a big screen.
 * @property {{code: string, link: string} | null} invite Null while the code is hidden.
 * @property {boolean} hosting Has the host's controls, as the owner or as a stand-in.
 * @property {boolean} owning
 * @property {number | null} following
 * @property {number | null} startsIn Whole seconds from now.
 * @property {number | null} voteEndsIn The same.
 * @property {number | null} choice The viewer's own, in the open vote.
 * @property {string} site Its public address.
 * @property {string | null} warning What is wrong with the connection.
 * @property {number} refusals Counts errors and reconnections: either may have lost the last request.
 *
 * @typedef {(message: Message) => void} Send
 */

import { LobbyView } from "../games/view.js";
import { Connection } from "../net/connection.js";
import { Outbox } from "../net/outbox.js";
import { Stream } from "../net/stream.js";
import { everyFrame } from "../render/loop.js";
import { Bar } from "./bar.js";
import { ChatLoader } from "./chat-loader.js";
import { Countdown } from "./countdown.js";
import { messageOf, t } from "./language.js";
import { byId, setText } from "./dom.js";
import { Hint } from "./hint.js";
import { Invite } from "./invite.js";
import { Panel } from "./panel.js";
import { matchLink, openLinksOverGame } from "./modal.js";
import { participants } from "./participants.js";
import { titleOf } from "./presets.js";
import { Results } from "./results.js";
import { trackSize } from "./size.js";
import { Spectating } from "./spectating.js";
import { endPause, toast } from "./toast.js";
import { WakeLock } from "./wake-lock.js";

const CONNECTION_WARNINGS = {
  up: null,
  silent: t("Waiting for the server…"),
  down: t("Connection lost. Reconnecting…"),
};

const SITE_NAME = document.querySelector("meta[name=application-name]")?.getAttribute("content");
const setPageTitle = (/** @type {string} */ title) => (document.title = `${title} · ${SITE_NAME}`);

/** @param {number | null} seconds From now. */
const deadline = (seconds) => (seconds === null ? null : performance.now() + seconds * 1000);
/** @param {number | null} time @param {number} now */
const secondsUntil = (time, now) =>
  time === null ? null : Math.max(Math.ceil((time - now) / 1000), 1);

/** @param {Promise<BigScreen | GameNight> | undefined} part @param {UiState | null} state */
const showOnceLoaded = (part, state) =>
  part?.then(
    (loaded) => loaded.show(state),
    () => dispatchEvent(new Event("loadfailed")), // templates/lobbies/startup.html reloads the page
  );

export class Game {
  #page = byId("game");
  #root = byId("stage");
  #view;
  #invite;
  #panel;
  #bar;
  #chat;
  #countdown = new Countdown();
  #hint = new Hint();
  #results;
  #wakeLock = new WakeLock();
  #spectating;
  #outbox;
  /** @type {Promise<BigScreen> | undefined} Loaded when the page first becomes one. */
  #bigScreen;
  /** @type {Promise<GameNight> | undefined} Loaded for the first private lobby. */
  #gameNight;
  /** @type {{connection: Connection, stream: Stream} | null} */
  #live = null;
  #seat = { id: 0, watching: false };
  /** @type {number | null} */
  #startsAt = null;
  /** @type {number | null} */
  #voteEndsAt = null;
  /** @type {number | null} */
  #choice = null;
  #site = "";
  #token = "";
  #drawingSince = 0;
  #shownFor = "";
  #refusals = 0;

  /** @param {NameField} name @param {{onLeave: () => void, onHideCode: () => void}} listeners */
  constructor(name, { onLeave, onHideCode }) {
    const send = (/** @type {Message} */ message) => this.send(message);
    this.#outbox = new Outbox(send);
    const view = new LobbyView(this.#root, {
      replay: false,
      steer: (bytes) => this.#live?.stream.steer(bytes, this.#drawingSince),
      act: (action, how) =>
        how?.reliable ? this.#outbox.add(action, how.onAnswer) : send({ type: "act", action }),
      token: () => this.#token,
      report: (node) => this.#chat.reportPicture(node),
      hint: (lines) => this.#hint.show(lines),
    });
    this.#view = view;
    view.onReplace = () => {
      this.#live?.stream.forgetSteering();
      this.#outbox.clear();
      this.#hint.show();
    };
    this.#invite = new Invite(() => {
      this.#shownFor = "";
      onHideCode();
    });
    this.#panel = new Panel(send, name);
    const hasShortcuts = () => !this.#page.hidden && !view.renderer?.ownsKeys;
    this.#bar = new Bar(send, hasShortcuts);
    this.#chat = new ChatLoader({ send, hasShortcuts, closePanel: () => this.#panel.open(false) });
    this.#results = new Results(send, () => this.#panel.start());
    this.#spectating = new Spectating(send, name, (player) => {
      view.following = player;
      this.#shownFor = "";
    });
    trackSize(byId("view"));
    byId("leave").onclick = onLeave;
    openLinksOverGame(() => view.lobby?.mode ?? "");
    // Safari zooms on a pinch whatever `touch-action` says, and a long press would open a menu.
    for (const type of ["gesturestart", "contextmenu"])
      this.#root.addEventListener(type, (event) => event.preventDefault());
  }

  /**
   * @param {Message} request
   * @param {{joined: (message: Message) => void, ended: (refusal: Message) => void}} outcome
   */
  enter(request, { joined, ended }) {
    this.leave();
    const connection = new Connection(request, {
      hear: (message) => {
        if (message.type === "joined") joined(message);
        if (message.type === "state") stream.restart(message.rules);
        this.#hear(message);
        this.#outbox.hear(message);
      },
      receive: (data) => {
        const frame = stream.receive(data, performance.now());
        if (frame) this.#view.frame(frame);
      },
      end: ended,
    });
    const stream = new Stream(connection);
    this.#live = { connection, stream };
    everyFrame((now, dt) => this.#draw(connection, stream, now, dt), connection.ended);
  }

  /** @param {Message} message */
  send(message) {
    this.#live?.connection.send(message);
  }

  /** Load a renderer ahead of time. @param {string} name */
  preload(name) {
    this.#view.loader.load(name);
  }

  /** Whether this is a private lobby that would close if the viewer left it. */
  get wouldClose() {
    const { lobby, players, id } = this.#view;
    return lobby?.owner === id && participants({ lobby, players }).every((each) => each.id === id);
  }

  leave() {
    this.send({ type: "leave" });
    this.disconnect();
  }

  disconnect() {
    this.#live?.connection.close();
    this.#live = null;
    this.#outbox.clear();
    this.#view.clear();
    this.#view.lobby = this.#view.following = null;
    this.#page.hidden = true;
    byId("modal", HTMLDialogElement).close();
    byId("toasts").replaceChildren();
    this.#panel.reset();
    this.#countdown.reset();
    this.#results.reset();
    this.#spectating.reset();
    this.#chat.show(null);
    this.#showBigScreen(null);
    this.#showGameNight(null);
    this.#wakeLock.want(false);
    setPageTitle(t("Play with friends"));
  }

  /** @param {Message} message */
  #hear(message) {
    const view = this.#view;
    const { type } = message;
    if (type === "pong" || this.#chat.hear(message)) return;
    if (type === "joined") this.#takeSeat(message);
    if (type === "error" || type === "joined") this.#refusals++;
    if (type === "error" && !this.#spectating.retries(message) && !this.#panel.explains(message))
      toast("error", messageOf(message));
    if (type === "notice") {
      const link = message.match ? [matchLink(message.match)] : [];
      if (message.game) message.phrase.values.game = titleOf(message.game);
      const kind = ["countdown", "playlist"].includes(message.kind) ? "news" : "notice";
      toast(message.kind === "paused" ? "paused" : kind, messageOf(message), ...link);
    }
    if (type === "state") endPause(); // a lobby that wakes sends everyone one
    if (type === "emote") this.#bar.showEmote(view.players.get(message.playerId), message.emote);
    if (type === "roster" && view.lobby)
      this.#panel.announceRoster(message, view.players, view.lobby);
    view.hear(message);
    if ((type === "state" || type === "lobby") && view.lobby) {
      const vote = view.lobby.playlist?.vote;
      this.#startsAt = deadline(view.lobby.startsIn);
      this.#voteEndsAt = deadline(vote?.endsIn ?? null);
      if (!vote || type === "state") this.#choice = null;
    }
    if (type === "voted") this.#choice = message.choice;
    if (["state", "lobby", "roster", "error", "votes", "voted"].includes(type)) this.#shownFor = "";
  }

  /** @param {Message} joined */
  #takeSeat({ playerId, watching, following, code, link, token }) {
    this.#token = token;
    this.#site = new URL(link).origin;
    this.#seat = { id: playerId, watching };
    this.#view.id = playerId;
    this.#view.me = watching ? null : playerId;
    this.#view.following = following;
    this.#invite.show(code, link);
    if (!this.#page.hidden) return;
    this.#page.hidden = false;
    this.#root.focus();
  }

  /** @param {Connection} connection @param {Stream} stream @param {number} now @param {number} dt */
  #draw(connection, stream, now, dt) {
    const view = this.#view;
    const { lobby, players, following } = view;
    if (!lobby || !stream.timeline) return;
    const startsIn = secondsUntil(this.#startsAt, now);
    const voteEndsIn = secondsUntil(this.#voteEndsAt, now);
    const warning = CONNECTION_WARNINGS[connection.health];
    const framed = Boolean(view.renderer?.framed);
    const shownFor = `${startsIn} ${voteEndsIn} ${warning} ${framed} ${Boolean(view.renderer)}`;
    if (shownFor !== this.#shownFor) {
      this.#shownFor = shownFor;
      this.#page.classList.toggle("framed", framed);
      const owning = lobby.owner === this.#seat.id;
      this.#show({
        lobby,
        players,
        teams: view.teams,
        ...this.#seat,
        screen: view.screen,
        invite: this.#invite.shown,
        hosting: owning || lobby.host === this.#seat.id,
        owning,
        following,
        startsIn,
        voteEndsIn,
        choice: this.#choice,
        site: this.#site,
        warning,
        refusals: this.#refusals,
      });
    }
    if (lobby.phase === "ACTIVE") this.#hint.hideSoon();
    this.#bar.showPing(connection.roundTrip);
    // Input that is read now moves the player from the start of the frame being drawn.
    this.#drawingSince = now - dt * 1000;
    const { timeline } = stream;
    view.draw({ now, dt, step: timeline.advance(now, dt), clock: timeline.clock(now) });
  }

  /** @param {UiState} state */
  #show(state) {
    this.#page.dataset.phase = state.lobby.phase;
    this.#page.classList.toggle("spectating", state.watching);
    setText(byId("game-title"), titleOf(state.lobby));
    setPageTitle(titleOf(state.lobby));
    this.#panel.show(state);
    this.#countdown.show(state);
    this.#results.show(state);
    this.#spectating.show(state);
    this.#chat.show(state);
    this.#showBigScreen(state.screen ? state : null);
    this.#showGameNight(state.lobby.public ? null : state);
    this.#wakeLock.want(state.screen || state.lobby.phase === "ACTIVE" || state.startsIn !== null);
  }

  /** @param {UiState | null} state */
  #showBigScreen(state) {
    byId("game").classList.toggle("big-screen", state !== null);
    const actions = { start: () => this.#panel.start(), openPanel: () => this.#panel.open(true) };
    if (state)
      this.#bigScreen ??= import("./big-screen/index.js").then((it) => it.BigScreen.load(actions));
    showOnceLoaded(this.#bigScreen, state);
  }

  /** @param {UiState | null} state */
  #showGameNight(state) {
    const actions = {
      send: this.send.bind(this),
      openPanel: () => this.#panel.open(true),
      settled: () => this.#panel.settled(),
    };
    if (state)
      this.#gameNight ??= import("./game-night/index.js").then((it) => it.GameNight.load(actions));
    showOnceLoaded(this.#gameNight, state);
  }
}
