/**
 * A node's handle is the element that stands for it in a drag: a layout's own, or the overlay's
 * button over a drawn node. Each has `data-node`.
 *
 * @import {Point, Shell} from "../../contract.js"
 * @import {Entry, SceneView} from "../view.js"
 */

import { t } from "../../../ui/language.js";

/** @param {Shell} shell @param {Entry | undefined} entry */
export const mayDrag = ({ me }, entry) => me !== null && Boolean(entry?.drag?.includes(me));

/**
 * One that is no button can take the focus only while it needs to.
 * @param {Shell} shell @param {HTMLElement} handle @param {Entry} entry
 */
export function markAsHandle(shell, handle, entry) {
  const [isDraggable, isButton] = [mayDrag(shell, entry), handle.matches("button")];
  handle.dataset.node = String(entry.id);
  handle.classList.toggle("scene-draggable", isDraggable);
  if (isDraggable) {
    handle.tabIndex = 0;
    handle.removeAttribute("aria-disabled");
    handle.setAttribute("aria-description", t("Press Space to pick it up."));
    return;
  }
  handle.removeAttribute("aria-description");
  if (isButton) return;
  if (entry.drop) handle.tabIndex = -1;
  else handle.removeAttribute("tabindex");
}

/** @param {Element} handle @returns {Point} */
export function middleOf(handle) {
  const { left, top, width, height } = handle.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

export class Handles {
  #root;
  #view;

  /** @param {HTMLElement} root @param {SceneView} view */
  constructor(root, view) {
    this.#root = root;
    this.#view = view;
  }

  /** @param {number} id @returns {HTMLElement | null} */
  of(id) {
    return this.#root.querySelector(`[data-node="${id}"]`);
  }

  /** @param {HTMLElement} handle */
  entry(handle) {
    return this.#view.entries.get(Number(handle.dataset.node));
  }

  /**
   * The nearest that holds an element, and passes a test.
   * @param {EventTarget | null} inner @param {(handle: HTMLElement) => unknown} test
   */
  around(inner, test) {
    for (let each = /** @type {HTMLElement | null} */ (inner); each; each = each.parentElement)
      if (each.dataset.node && test(each)) return each;
  }

  /** Where a node may be dropped. @param {number | undefined} id */
  targetsFor(id = 0) {
    const order = this.#view.entries.get(id)?.order;
    return this.#all().filter((each) => {
      const entry = this.entry(each);
      return order && entry?.drop && !entry.order.startsWith(order);
    });
  }

  /** @param {HTMLElement[]} targets @param {HTMLElement} [over] */
  highlight(targets, over) {
    for (const each of this.#all()) {
      each.classList.toggle("scene-target", targets.includes(each));
      each.classList.toggle("scene-over", each === over);
    }
  }

  #all() {
    return /** @type {HTMLElement[]} */ ([...this.#root.querySelectorAll("[data-node]")]);
  }
}
