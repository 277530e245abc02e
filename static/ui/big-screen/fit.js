/** Nobody scrolls a television, so a list takes the largest size at which all of it fits. */

const SIZES = [2, 1.7, 1.45, 1.25, 1.1, 1, 0.92, 0.84]; // rem

export class FittedList {
  #list;
  #sizes;

  /** @param {HTMLElement} list It must clip its rows. @param {number} largest In rem. */
  constructor(list, largest) {
    this.#list = list;
    this.#sizes = SIZES.filter((size) => size <= largest);
    new ResizeObserver(() => this.fit()).observe(list);
  }

  /** Call it when the rows have changed. Those that fit at no size are left out. */
  fit() {
    const list = this.#list;
    const rows = /** @type {HTMLElement[]} */ ([...list.children]);
    const box = list.getBoundingClientRect();
    const isOutside = (/** @type {HTMLElement} */ row) => {
      const { left, right, bottom } = row.getBoundingClientRect();
      return bottom > box.bottom + 1 || right > box.right + 1 || left < box.left - 1;
    };
    for (const size of this.#sizes) {
      list.style.setProperty("--fitted", `${size}rem`);
      if (!rows.some(isOutside)) break;
    }
    const outside = rows.map(isOutside);
    rows.forEach((row, index) => row.classList.toggle("left-out", outside[index]));
  }
}
