/**
 * A lobby as one viewer knows it, and the renderer that draws it, live or from a replay.
 *
 * It implements the shell's side of contract.js. It names no game: the lobby says which renderer to load.
 *
 * @import {Frame, Leaver, Lobby, Message, Moment, Player, Renderer, Rules, Shell} from "./contract.js"
 * @import {RendererModule} from "./loader.js"
 * @typedef {Pick<Shell, "replay" | "steer" | "act" | "hint" | "token" | "report">} Actions
 */

import { gameText } from "../ui/language.js";
import { trackSize } from "../ui/size.js";
import { RendererLoader } from "./loader.js";

export class LobbyView {
  /** @type {Lobby | null} */
  lobby = null;
  /** @type {Map<number, Player>} */
  players = new Map();
  /** @type {{name: string, look: number}[]} */
  teams = [];
  /** @type {Map<number, Leaver>} */
  leavers = new Map();
  /** @type {number | null} */
  me = null;
  /** @type {number | null} */
  following = null;
  speed = 1;
  /** The viewer's own id, seated or not. */
  id = 0;
  /** @type {Renderer | null} */
  renderer = null;
  /** Called just before a renderer is replaced. */
  onReplace = () => {};
  loader = new RendererLoader();
  #root;
  #actions;
  #persistent = {};
  #madeFor = "";
  #hasFrame = false;
  #dropped = new AbortController();
  /** @type {((renderer: Renderer) => void)[]} What came while the renderer was loading. */
  #backlog = [];

  /** @param {HTMLElement} root @param {Actions} actions */
  constructor(root, actions) {
    this.#root = root;
    trackSize(root);
    this.#actions = actions;
  }

  get screen() {
    return Boolean(this.lobby?.screens?.includes(this.id));
  }

  get #hasRole() {
    return this.screen || (this.me === null && this.lobby?.host === this.id);
  }

  /** @param {Message} message */
  hear(message) {
    if (message.type === "state") {
      this.lobby = message.lobby;
      this.teams = message.rules.teamList ?? [];
      this.players.clear();
      this.leavers.clear();
      for (const leaver of message.leavers ?? []) this.leavers.set(leaver.id, leaver);
    } else if (message.type === "lobby") {
      this.lobby = /** @type {Lobby & Message} */ (message);
    } else if (message.type === "votes" && this.lobby?.playlist?.vote) {
      this.lobby.playlist.vote.counts = message.counts;
    }
    if (message.type === "state" || message.type === "roster") {
      for (const player of message.players) this.players.set(player.id, player);
      for (const { id, why } of message.gone ?? []) {
        const gone = this.players.get(id);
        if (gone && !this.lobby?.endless)
          this.leavers.set(id, { id, name: gone.name, bot: gone.bot, kicked: why === "kicked" });
        this.players.delete(id);
      }
      if (!this.players.has(this.following ?? 0)) this.following = null;
    }
    if (["state", "lobby", "roster"].includes(message.type)) this.#showTeams();
    if (message.type === "state") this.#prepare(message.lobby, message.rules);
    this.#pass((renderer) => renderer.hear(message));
  }

  /** @param {Frame} frame */
  frame(frame) {
    this.#pass((renderer) => {
      renderer.frame(frame);
      this.#hasFrame = true;
    });
  }

  /** @param {Moment} moment */
  draw(moment) {
    if (this.#hasFrame) this.renderer?.draw(moment);
  }

  /** Drop the renderer. The next `state` makes another. */
  clear() {
    this.#dropped.abort();
    this.#dropped = new AbortController();
    this.#root.replaceChildren();
    this.renderer = null;
    this.#hasFrame = false;
    this.#madeFor = "";
    this.#backlog = [];
  }

  /** Put teams' names into the reader's language, and give each player their team's look. */
  #showTeams() {
    /** @type {{name: string, english?: string}[]} */
    const named = [...this.teams, ...(this.lobby?.results?.teams ?? [])];
    for (const team of named)
      team.name = gameText((team.english ??= team.name), this.lobby?.mode ?? "");
    for (const player of this.teams.length ? this.players.values() : []) {
      const team = this.teams[(player.team ?? 0) - 1];
      if (team) this.players.set(player.id, { ...player, look: team.look, teamName: team.name });
    }
  }

  /** @param {(renderer: Renderer) => void} delivery */
  #pass(delivery) {
    if (this.renderer) delivery(this.renderer);
    else if (this.#madeFor) this.#backlog.push(delivery);
  }

  /** @param {Lobby} lobby @param {Rules} rules */
  #prepare(lobby, rules) {
    const madeFor = JSON.stringify([
      lobby.mode,
      lobby.match,
      rules,
      this.me,
      this.screen,
      this.#hasRole,
    ]);
    if (madeFor === this.#madeFor) return;
    this.clear();
    this.onReplace();
    this.#madeFor = madeFor;
    const shell = this.#shell(rules);
    const start = (/** @type {RendererModule} */ module) => {
      if (shell.signal.aborted) return;
      const preparing = module.prepare?.(lobby.mode);
      if (preparing) return void preparing.then(() => start(module)).catch(fail);
      this.#showTeams(); // their names may be in the catalogue that has just come
      const renderer = (this.renderer = module.create(shell));
      for (const delivery of this.#backlog.splice(0)) delivery(renderer);
    };
    const fail = (/** @type {unknown} */ cause) => {
      console.error(cause);
      if (shell.signal.aborted) return;
      this.clear(); // or the backlog would grow for ever
      dispatchEvent(new Event("loadfailed")); // templates/lobbies/startup.html reloads the page
    };
    // At once if possible: a seeking replay is silent only for what it delivers synchronously.
    const module = this.loader.loaded.get(lobby.renderer);
    if (module) start(module);
    else this.loader.load(lobby.renderer).then(start).catch(fail);
  }

  /** @param {Rules} rules @returns {Shell} */
  #shell(rules) {
    const view = this;
    return {
      ...this.#actions,
      root: this.#root,
      signal: this.#dropped.signal,
      rules,
      persistent: this.#persistent,
      players: this.players,
      leavers: this.leavers,
      id: this.id,
      me: this.me,
      screen: this.screen,
      hasRole: this.#hasRole,
      get lobby() {
        return /** @type {Lobby} */ (view.lobby);
      },
      get following() {
        return view.following;
      },
      get speed() {
        return view.speed;
      },
    };
  }
}
