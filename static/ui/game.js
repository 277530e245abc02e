/**
 * Live play: joins a link to a screen, and keeps the bars and panels round it up to date.
 *
 * @import {Lobby, Message, Player} from "../games/contract.js"
 *
 * @typedef {object} Sight What the panels are drawn from.
 * @property {Lobby} lobby
 * @property {ReadonlyMap<number, Player>} players
 * @property {number} id The viewer's own, seated or not.
 * @property {boolean} watching
 * @property {boolean} hosting
 * @property {number | null} following
 * @property {number | null} startsIn Whole seconds from now.
 * @property {string | null} trouble What is wrong with the connection.
 * @property {number} refusals Goes up when whatever was last asked for may not have happened.
 *
 * @typedef {(message: Message) => void} Send
 */

import { Screen, everyFrame } from "../games/screen.js";
import { Link } from "../net/link.js";
import { Stream } from "../net/stream.js";
import { Bar } from "./bar.js";
import { Ceremony } from "./ceremony.js";
import { byId, setText } from "./dom.js";
import { Invite } from "./invite.js";
import { hint, retireHint, toast } from "./notices.js";
import { Panel } from "./panel.js";
import { openLinksOverGame } from "./sheet.js";
import { Spectating } from "./spectating.js";

const TROUBLE = {
  up: null,
  silent: "Waiting for the server…",
  down: "Connection lost. Reconnecting…",
};

export class Game {
  #page = byId("game");
  #root = byId("stage");
  #screen;
  #invite;
  #panel;
  #bar;
  #ceremony;
  #spectating;
  /** @type {{link: Link, stream: Stream} | null} */
  #stay = null;
  #seat = { id: 0, watching: false };
  /** @type {number | null} */
  #startsAt = null;
  #drawingSince = 0;
  #shownFor = "";
  #refusals = 0;

  /** @param {{onLeave: () => void, onHideCode: () => void}} listeners */
  constructor({ onLeave, onHideCode }) {
    const send = (/** @type {Message} */ message) => this.#stay?.link.send(message);
    const screen = new Screen(this.#root, {
      replay: false,
      steer: (bytes) => this.#stay?.stream.steer(bytes, this.#drawingSince),
      act: (action) => send({ type: "act", action }),
      hint,
    });
    this.#screen = screen;
    screen.onReplace = () => {
      this.#stay?.stream.forgetSteering();
      hint();
    };
    screen.onFailure = (cause) => {
      reportError(cause);
      toast("notice", "This game could not be loaded. Reload the page to try again.");
    };
    this.#invite = new Invite(onHideCode);
    this.#panel = new Panel(send);
    this.#bar = new Bar(send, () => !this.#page.hidden && !screen.renderer?.ownsKeys);
    this.#ceremony = new Ceremony(send);
    this.#spectating = new Spectating(send, (player) => {
      screen.following = player;
      this.#shownFor = "";
    });
    byId("leave").onclick = onLeave;
    openLinksOverGame(() => screen.lobby?.mode ?? "");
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
    const link = new Link(request, {
      hear: (message) => {
        if (message.type === "joined") joined(message);
        if (message.type === "state") stream.restart(message.rules);
        this.#hear(message);
      },
      receive: (data) => {
        const frame = stream.receive(data, performance.now());
        if (frame) this.#screen.frame(frame);
      },
      end: ended,
    });
    const stream = new Stream(link);
    this.#stay = { link, stream };
    everyFrame((now, dt) => this.#draw(link, stream, now, dt), link.ended);
  }

  leave() {
    this.#stay?.link.leave();
    this.#stay = null;
    this.#screen.clear();
    this.#screen.lobby = this.#screen.following = null;
    this.#page.hidden = true;
    byId("sheet", HTMLDialogElement).close();
    byId("toasts").replaceChildren();
    this.#panel.reset();
    this.#ceremony.reset();
    document.title = "Play with friends · Orbgame";
  }

  /** @param {Message} message */
  #hear(message) {
    const screen = this.#screen;
    const { type } = message;
    if (type === "pong") return;
    if (type === "joined") this.#takeSeat(message);
    if (type === "error" || type === "joined") this.#refusals++;
    if (type === "error") toast("error", message.message);
    if (type === "notice") toast("notice", message.message);
    if (type === "emote") this.#bar.showEmote(screen.players.get(message.playerId), message.emote);
    if (type === "roster" && screen.lobby) this.#panel.greet(message, screen.players, screen.lobby);
    screen.hear(message);
    if ((type === "state" || type === "lobby") && screen.lobby) {
      const { startsIn } = screen.lobby;
      this.#startsAt = startsIn === null ? null : performance.now() + startsIn * 1000;
    }
    if (["state", "lobby", "roster", "error"].includes(type)) this.#shownFor = "";
  }

  /** @param {Message} joined */
  #takeSeat({ playerId, watching, code, link }) {
    this.#seat = { id: playerId, watching };
    this.#screen.me = watching ? null : playerId;
    // After a reload the server still follows someone whom this page has forgotten.
    if (watching) this.#stay?.link.send({ type: "follow", playerId: this.#screen.following });
    else this.#screen.following = null;
    this.#invite.show(code, link);
    if (!this.#page.hidden) return;
    this.#page.hidden = false;
    this.#root.focus();
  }

  /** @param {Link} link @param {Stream} stream @param {number} now @param {number} dt */
  #draw(link, stream, now, dt) {
    const screen = this.#screen;
    const { lobby, players, following } = screen;
    if (!lobby || !stream.timeline) return;
    const startsIn =
      this.#startsAt === null ? null : Math.max(Math.ceil((this.#startsAt - now) / 1000), 1);
    const trouble = TROUBLE[link.health];
    const framed = Boolean(screen.renderer?.framed);
    const shownFor = `${startsIn} ${trouble} ${framed}`;
    if (shownFor !== this.#shownFor) {
      this.#shownFor = shownFor;
      this.#page.classList.toggle("framed", framed);
      const hosting = lobby.host === this.#seat.id;
      this.#show({
        lobby,
        players,
        ...this.#seat,
        hosting,
        following,
        startsIn,
        trouble,
        refusals: this.#refusals,
      });
    }
    if (lobby.phase === "ACTIVE") retireHint();
    this.#bar.showPing(link.roundTrip);
    // Input that is read now moves the player from the start of the frame being drawn.
    this.#drawingSince = now - dt * 1000;
    screen.draw({ now, dt, step: stream.timeline.advance(now, dt) });
  }

  /** @param {Sight} sight */
  #show(sight) {
    this.#page.dataset.phase = sight.lobby.phase;
    this.#page.classList.toggle("spectating", sight.watching);
    setText(byId("game-title"), sight.lobby.title);
    document.title = `${sight.lobby.title} · Orbgame`;
    this.#panel.show(sight);
    this.#ceremony.show(sight);
    this.#spectating.show(sight);
  }
}
