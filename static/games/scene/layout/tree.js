/**
 * Keeps the page's elements in step with the scene's.
 *
 * A widget lasts as long as its element, and then passes to a new element of the same kind and
 * words in the same place. So focus, scrolling and half-typed text survive a whole new tree.
 *
 * @import {Moment} from "../../contract.js"
 * @import {Entry} from "../view.js"
 * @import {Context, Fields, Widget} from "./widgets.js"
 * @typedef {{entry: Entry, fields: Fields, children: Branch[], likeness: string}} Branch
 * @typedef {{widget: Widget, entry: Entry, fields: Fields, likeness: string}} Shown
 */

import { announce } from "../../../ui/announcer.js";
import { markAsHandle } from "../dragging/handles.js";
import { WIDGETS } from "./widgets.js";

export class Tree {
  /** @type {Map<number, Shown>} By element. */
  shown = new Map();
  #context;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
  }

  /**
   * @param {Entry[]} elements In the scene's order.
   * @returns {{fields: Fields, dom: HTMLElement}[]} The parts, for the caller to place.
   */
  update(elements) {
    const before = this.shown;
    const staying = new Set(elements.map(({ id }) => id));
    /** @type {Map<string, Shown[]>} */
    const spare = new Map();
    for (const [id, each] of before)
      if (!staying.has(id)) spare.set(each.likeness, [...(spare.get(each.likeness) ?? []), each]);
    this.shown = new Map();

    /** @param {Branch} branch @returns {HTMLElement} */
    const show = ({ entry, fields, children, likeness }) => {
      const old = before.get(fields.id) ?? spare.get(likeness)?.shift();
      const widget = old?.widget ?? this.#make(fields.kind);
      this.shown.set(fields.id, { widget, entry, fields, likeness });
      if (entry !== old?.entry) {
        widget.update(fields);
        markAsHandle(this.#context.shell, widget.dom, entry);
      }
      if (fields.announce && fields.text && fields.text !== old?.fields.text) announce(fields.text);
      const { dom, slot } = widget;
      if (slot) arrange(slot, children.map(show));
      const isColumn = fields.kind === "column" || fields.kind === "part";
      const grow = fields.grow ?? Number(isColumn && hasGrowing(dom));
      dom.classList.toggle("l-grows", grow > 0);
      dom.style.setProperty("--grow", grow);
      return dom;
    };
    return branches(elements).map((part) => ({ fields: part.fields, dom: show(part) }));
  }

  /** @param {Moment} moment */
  draw(moment) {
    for (const [id, { widget }] of this.shown) {
      widget.draw?.(moment);
      const pose = this.#context.view.poses.get(id)?.at(moment.step);
      const { style } = widget.dom;
      if (!pose && !style.transform) continue;
      const { x, y, angle, scale, opacity } = pose ?? {
        x: 0,
        y: 0,
        angle: 0,
        scale: 1,
        opacity: 1,
      };
      const shift = `calc(var(--width) * ${x / 100}), calc(var(--height) * ${y / 100})`;
      style.transform = pose ? `translate(${shift}) rotate(${angle}deg) scale(${scale})` : "";
      style.opacity = opacity < 1 ? String(opacity) : "";
    }
  }

  /** @param {string} kind */
  #make(kind) {
    const widget = WIDGETS[kind](this.#context);
    widget.dom.classList.add(`l-${kind}`);
    return widget;
  }
}

/** A column grows with what is in it. @param {HTMLElement} parent */
export const hasGrowing = (parent) => parent.querySelector(":scope > .l-grows") !== null;

/** @param {Entry[]} elements @returns {Branch[]} */
function branches(elements) {
  /** @type {Branch[]} */
  const parts = [];
  /** @type {Branch[]} */
  const path = [];
  for (const entry of elements) {
    const fields = /** @type {Fields} */ ({ ...entry, ...entry.fields, ...entry.words });
    while (path.length && !fields.order.startsWith(path[path.length - 1].fields.order)) path.pop();
    const { at, to } = path[0]?.fields ?? fields;
    const words = [fields.text, fields.label, fields.player];
    const depth = words.some(Boolean) ? 0 : path.length; // all that tells one column from another
    const likeness = JSON.stringify([at, path.length ? "" : to, fields.kind, depth, words]);
    const branch = { entry, fields, children: [], likeness };
    (path.at(-1)?.children ?? parts).push(branch);
    path.push(branch);
  }
  return parts;
}

/**
 * Give a parent these children. The one with the focus is not moved, since that would drop it.
 * @param {HTMLElement} parent @param {HTMLElement[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(/** @type {Element[]} */ (children));
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    const stays =
      child === next || (child.parentElement === parent && child.contains(document.activeElement));
    if (stays) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
