/** Asks whether Back was meant: on a phone, steering near the edge can be taken for it. */

import { byId, setText } from "./dom.js";
import { t } from "./language.js";

export class LeavePrompt {
  #dialog = byId("leave-prompt", HTMLDialogElement);

  /** @param {{onStay: () => void, onLeave: () => void}} listeners */
  constructor({ onStay, onLeave }) {
    const stay = () => {
      this.close();
      onStay();
    };
    byId("stay").onclick = this.#dialog.oncancel = stay;
    byId("leave-anyway").onclick = onLeave;
  }

  get open() {
    return this.#dialog.open;
  }

  /** @param {boolean} keepsLobby Whether leaving will hold the seat, to keep the lobby open. */
  ask(keepsLobby) {
    const cost = keepsLobby
      ? t("The lobby stays open for a while, and its link still works.")
      : t("You will give up your place in it.");
    setText(byId("leave-cost"), cost);
    if (!this.open) this.#dialog.showModal();
  }

  close() {
    this.#dialog.close();
  }
}
