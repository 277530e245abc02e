/**
 * A lobby as one viewer knows it, and the renderer that draws it, live or from a replay.
 *
 * It keeps the promises of contract.js. It names no game: the lobby says which renderer to load.
 *
 * @import {Frame, Lobby, Message, Moment, Player, Renderer, Rules, Stage} from "./contract.js"
 * @typedef {{create(stage: Stage): Renderer}} RendererModule
 * @typedef {Pick<Stage, "replay" | "steer" | "act" | "hint">} Powers
 */

const LONGEST_FRAME_SECONDS = 0.25;

/** @type {Map<string, RendererModule>} */
const loaded = new Map();

/** @param {string} name @returns {Promise<RendererModule>} */
export async function loadRenderer(name) {
  const module = await import(`./${name}/index.js`);
  loaded.set(name, module);
  return module;
}

/**
 * Call back once per display frame.
 * @param {(now: number, dt: number) => void} draw
 * @param {AbortSignal} [signal]
 */
export function everyFrame(draw, signal) {
  /** @param {number} now @param {number} before */
  const frame = (now, before) => {
    if (signal?.aborted) return;
    requestAnimationFrame((next) => frame(next, now));
    draw(now, Math.min((now - before) / 1000, LONGEST_FRAME_SECONDS));
  };
  requestAnimationFrame((now) => frame(now, now));
}

export class Screen {
  /** @type {Lobby | null} */
  lobby = null;
  /** @type {Map<number, Player>} */
  players = new Map();
  /** @type {number | null} */
  me = null;
  /** @type {number | null} */
  following = null;
  speed = 1;
  /** @type {Renderer | null} */
  renderer = null;
  /** Called just before a renderer is replaced. */
  onReplace = () => {};
  /** @type {(cause: unknown) => void} Called when one cannot be loaded. */
  onFailure = () => {};
  #root;
  #powers;
  #madeFor = "";
  #hasPicture = false;
  #dropped = new AbortController();
  /** @type {((renderer: Renderer) => void)[]} What came while the renderer was loading. */
  #backlog = [];

  /** @param {HTMLElement} root @param {Powers} powers */
  constructor(root, powers) {
    this.#root = root;
    this.#powers = powers;
  }

  /** @param {Message} message */
  hear(message) {
    if (message.type === "state") {
      this.lobby = message.lobby;
      this.players.clear();
    } else if (message.type === "lobby") {
      this.lobby = /** @type {Lobby & Message} */ (message);
    }
    if (message.type === "state" || message.type === "roster") {
      for (const player of message.players) this.players.set(player.id, player);
      for (const { id } of message.gone ?? []) this.players.delete(id);
      if (!this.players.has(this.following ?? 0)) this.following = null;
    }
    if (message.type === "state") this.#prepare(message.lobby, message.rules);
    this.#pass((renderer) => renderer.hear(message));
  }

  /** @param {Frame} frame */
  frame(frame) {
    this.#pass((renderer) => {
      renderer.frame(frame);
      this.#hasPicture = true;
    });
  }

  /** @param {Moment} moment */
  draw(moment) {
    if (this.#hasPicture) this.renderer?.draw(moment);
  }

  /** Drop the renderer. The next `state` makes another. */
  clear() {
    this.#dropped.abort();
    this.#dropped = new AbortController();
    this.#root.replaceChildren();
    this.renderer = null;
    this.#hasPicture = false;
    this.#madeFor = "";
    this.#backlog = [];
  }

  /** @param {(renderer: Renderer) => void} delivery */
  #pass(delivery) {
    if (this.renderer) delivery(this.renderer);
    else if (this.#madeFor) this.#backlog.push(delivery);
  }

  /** @param {Lobby} lobby @param {Rules} rules */
  #prepare(lobby, rules) {
    const madeFor = JSON.stringify([lobby.mode, lobby.match, rules, this.me]);
    if (madeFor === this.#madeFor) return;
    this.clear();
    this.onReplace();
    this.#madeFor = madeFor;
    const stage = this.#stage(rules);
    const start = (/** @type {RendererModule} */ module) => {
      if (stage.signal.aborted) return;
      const renderer = (this.renderer = module.create(stage));
      for (const delivery of this.#backlog.splice(0)) delivery(renderer);
    };
    const module = loaded.get(lobby.renderer);
    const fail = (/** @type {unknown} */ cause) => {
      if (!stage.signal.aborted) this.clear(); // or the backlog would grow for ever
      this.onFailure(cause);
    };
    if (module) start(module);
    else loadRenderer(lobby.renderer).then(start).catch(fail);
  }

  /** @param {Rules} rules @returns {Stage} */
  #stage(rules) {
    const screen = this;
    return {
      ...this.#powers,
      root: this.#root,
      signal: this.#dropped.signal,
      rules,
      players: this.players,
      me: this.me,
      get lobby() {
        return /** @type {Lobby} */ (screen.lobby);
      },
      get following() {
        return screen.following;
      },
      get speed() {
        return screen.speed;
      },
    };
  }
}
