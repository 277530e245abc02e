/**
 * Loads chat/ where chat is on, or once someone wants to report, and hands it what it has missed.
 *
 * @import {Message} from "../games/contract.js"
 * @import {Actions, Chat} from "./chat/index.js"
 * @import {UiState} from "./game.js"
 */

import { byId } from "./dom.js";

const FOR_CHAT = ["chat", "chatStatus", "reported"];

export class ChatLoader {
  /** @type {Promise<Chat> | undefined} */
  #loading;
  /** @type {Chat | undefined} */
  #chat;
  /** @type {UiState | null} */
  #state = null;
  #actions;

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
    byId("chat-people-link").onclick = () => this.#use((chat) => chat.open("people"));
  }

  /** True if chat has shown the message itself. @param {Message} message */
  hear(message) {
    if (FOR_CHAT.includes(message.type)) this.#use((chat) => chat.hear(message));
    return message.type === "error" && "text" in message && Boolean(this.#chat?.explains(message));
  }

  /** @param {UiState | null} state Null outside a lobby. */
  show(state) {
    this.#state = state;
    if (this.#loading || state?.lobby.chat) this.#use((chat) => chat.show(state));
  }

  /** @param {number} node */
  reportPicture(node) {
    this.#use((chat) => chat.reportPicture(node));
  }

  /** Calls are made in order. @param {(chat: Chat) => void} call */
  #use(call) {
    this.#loading ??= import("./chat/index.js").then(async ({ Chat }) => {
      this.#chat = await Chat.load(this.#actions);
      if (this.#state) this.#chat.show(this.#state);
      return this.#chat;
    });
    this.#loading.then(call, () => dispatchEvent(new Event("loadfailed")));
  }
}
