/** Keeps the second half of a double tap off whatever the first half brought onto the screen. */

const DOUBLE_TAP_MS = 500; // the usual limit of a double click

export class Taps {
  #lastAt = -Infinity;

  /**
   * @param {number} shownAt When the button that was tapped appeared.
   * @returns {boolean} Whether the tap counts.
   */
  admit(shownAt) {
    const now = performance.now();
    if (shownAt > this.#lastAt && now - this.#lastAt < DOUBLE_TAP_MS) return false;
    this.#lastAt = now;
    return true;
  }
}
