/**
 * Tells the server the stage's shape, in a game that fills any screen, so that it sends what shows.
 *
 * @import {Shell} from "../contract.js"
 */

const GAP_MS = 500; // between two messages while a window is dragged

export class Resizing {
  #shell;
  #told = 0;
  #toldAt = -Infinity;

  /** @param {Shell} shell */
  constructor(shell) {
    this.#shell = shell;
  }

  /** The server may have lost it. */
  forget() {
    [this.#told, this.#toldAt] = [0, -Infinity];
  }

  /** @param {{width: number, height: number}} room @param {number} now */
  tell({ width, height }, now) {
    const { act, lobby, me, rules } = this.#shell;
    const aspect = width / height;
    if (rules.aspect || me === null || lobby.phase === "FINISHED" || !width || !height) return;
    if (aspect === this.#told || now < this.#toldAt + GAP_MS) return;
    [this.#told, this.#toldAt] = [aspect, now];
    act({ do: "resize", aspect });
  }
}
