/**
 * What a big screen adds to the game's page: a waiting room, the code in a corner, and a podium.
 * Only a big screen loads this, and css/big-screen.css.
 *
 * @import {UiState} from "../game.js"
 */

import { loadStyles } from "../../games/loader.js";
import { byId } from "../dom.js";
import { showsCard } from "../next-step.js";
import { moveFocusByGamepad } from "./gamepad.js";
import { Invitation } from "./invitation.js";
import { Line } from "./line.js";
import { Podium } from "./podium.js";
import { WaitingRoom } from "./waiting-room.js";

/** @typedef {{start: () => void, openPanel: () => void}} Actions */

export class BigScreen {
  #page = byId("game");
  #corner = new Invitation("corner");
  #line = new Line("strip-line");
  #podium = new Podium();
  #waitingRoom;

  /** @param {Actions} actions */
  static async load(actions) {
    await loadStyles(byId("game").dataset.bigScreenStyles ?? "");
    return new BigScreen(actions);
  }

  /** @param {Actions} actions */
  constructor(actions) {
    this.#waitingRoom = new WaitingRoom(actions);
    byId("stage").before(this.#corner.dom, this.#line.dom, this.#waitingRoom.dom);
    moveFocusByGamepad();
  }

  /** @param {UiState | null} state Null once the page is no big screen. */
  show(state) {
    const waiting = state?.lobby.phase === "WAITING" && state.startsIn === null;
    this.#page.classList.toggle("gathering", waiting);
    const invites = waiting && !showsCard(state.lobby); // the waiting room has the code
    this.#corner.show(invites || state?.lobby.locked ? null : (state?.invite ?? null));
    this.#line.show(waiting ? undefined : state?.lobby);
    this.#waitingRoom.show(waiting ? state : null);
    this.#podium.show(state?.lobby.phase === "FINISHED" ? state : null);
  }
}
