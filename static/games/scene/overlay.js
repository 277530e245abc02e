/**
 * Real buttons and text fields, laid over the nodes that take input. The browser then does the hit
 * testing, the focus and the on-screen keyboard, and screen readers can find them.
 *
 * A widget lasts as long as its node, so that typed text and focus survive changes to the scene.
 *
 * @import {Shell} from "../contract.js"
 * @import {Box, Viewport} from "./viewport.js"
 * @import {Painter} from "./painter.js"
 * @import {Entry, SceneView} from "./view.js"
 * @typedef {{control: HTMLElement, entry: Entry, isField: boolean, placed: string}} Widget
 */

import { element } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { markAsHandle, mayDrag } from "./dragging/handles.js";
import { isElement } from "./layout/widgets.js";
import { place } from "./placements.js";
import { Flag } from "./view.js";
import { SubType } from "./squish.js";
import { sendTyped } from "./typing.js";

const hasMouse = matchMedia("(pointer: fine)");

/** Whether this viewer may use a node's controls. @param {Shell} shell @param {Entry} entry */
export const mayUse = (shell, entry) => shell.me !== null || (shell.hasRole && entry.seatless);

/** @param {Entry} entry */
const takesInput = (entry) => entry.flags & (Flag.CLICK | Flag.HOVER) || entry.maxLength;

export class Overlay {
  /** The ids of the nodes under the pointer and under the focus, or 0. */
  #under = { pointer: 0, focus: 0 };
  #layer = element("div", { className: "scene-overlay" });
  /** @type {Map<number, Widget>} */
  #widgets = new Map();
  #shell;
  #viewport;
  #painter;

  /** @param {Shell} shell @param {Viewport} viewport @param {Painter} painter */
  constructor(shell, viewport, painter) {
    this.#shell = shell;
    this.#viewport = viewport;
    this.#painter = painter;
    shell.root.append(this.#layer);
  }

  get hovered() {
    return Object.values(this.#under).find((id) => this.#widgets.has(id)) ?? 0;
  }

  /** @param {SceneView} view */
  update(view) {
    const shell = this.#shell;
    const isDragging =
      view.ordered.some(({ drop }) => drop) && view.ordered.some((entry) => mayDrag(shell, entry));
    const isOwn = (/** @type {Entry} */ entry) =>
      (takesInput(entry) && mayUse(shell, entry)) || (isDragging && mayDrag(shell, entry));
    const usable = (/** @type {Entry} */ entry) =>
      !isElement(entry) && (isOwn(entry) || (isDragging && entry.drop));
    const focused = /** @type {HTMLElement | null} */ (this.#layer.querySelector(":focus"));
    for (const [id, { control, isField }] of this.#widgets) {
      const entry = view.entries.get(id);
      if (entry && usable(entry) && isField === Boolean(entry.maxLength)) continue;
      control.remove();
      this.#widgets.delete(id);
    }
    let next = this.#layer.firstElementChild;
    for (const entry of view.ordered.filter(usable)) {
      const known = this.#widgets.get(entry.id);
      const widget = known ?? this.#make(entry);
      if (!known || entry !== widget.entry) {
        markAsHandle(shell, widget.control, entry);
        widget.control.classList.toggle("scene-only-pile", !isOwn(entry));
        if (!widget.isField) widget.control.tabIndex = isOwn(entry) ? 0 : -1;
      }
      widget.entry = entry;
      if (widget.control === next) next = next.nextElementSibling;
      else this.#layer.insertBefore(widget.control, next);
      const name =
        entry.label ??
        view
          .subtree(entry)
          .flatMap(({ text }) => text?.text || [])
          .join(", ");
      const field = widget.isField ? widget.control.querySelector("input") : null;
      const named = field ?? widget.control;
      const label = name || (field ? t("Type here") : t("Button {number}", { number: entry.id }));
      if (named.ariaLabel !== label) named.ariaLabel = label;
      if (!field) continue;
      Object.assign(field, { placeholder: label, maxLength: entry.maxLength });
      // On a phone the keyboard would cover what the player has yet to read.
      const busy = document.activeElement?.closest("input, select, textarea, dialog");
      if (!known && hasMouse.matches && !busy) field.focus({ preventScroll: true });
    }
    // An element that is moved or removed drops the focus.
    if (focused && document.activeElement === document.body)
      (focused.isConnected ? focused : this.#shell.root).focus();
  }

  place() {
    const { plane } = this.#viewport;
    Object.assign(this.#layer.style, pixels(plane));
    for (const widget of this.#widgets.values()) {
      const { entry } = widget;
      const { box, placement } = this.#painter.target(entry);
      const [x, y] = place(placement, box.x, box.y);
      const { cos, sin } = placement;
      const style = {
        ...pixels({ ...box, x: x - plane.x, y: y - plane.y }),
        transform: cos === 1 && !sin ? "" : `matrix(${[cos, sin, -sin, cos]}, 0, 0)`,
        clipPath: "",
      };
      if (entry.subType === SubType.CIRCLE && !widget.isField) style.clipPath = "circle(50%)";
      if (entry.subType === SubType.POLYGON && !widget.isField) {
        style.clipPath = `polygon(${this.#painter.corners(entry).map(([x, y]) => `${x - box.x}px ${y - box.y}px`)})`;
      }
      const placed = Object.values(style).join();
      if (placed !== widget.placed) Object.assign(widget.control.style, style);
      widget.placed = placed;
    }
  }

  /** @param {Entry} entry */
  #make(entry) {
    const { id } = entry;
    const isField = Boolean(entry.maxLength);
    const control = isField ? this.#field(id) : element("button", { type: "button" });
    if (!isField) control.onclick = (event) => this.#click(id, event);
    control.addEventListener("pointerenter", () => (this.#under.pointer = id));
    control.addEventListener("pointerleave", () => (this.#under.pointer = 0));
    control.addEventListener("focusin", () => (this.#under.focus = id));
    control.addEventListener("focusout", () => (this.#under.focus = 0));
    const widget = { control, entry, isField, placed: "" };
    this.#widgets.set(id, widget);
    return widget;
  }

  /** @param {number} node */
  #field(node) {
    const input = element("input", {
      type: "text",
      autocomplete: "off",
      enterKeyHint: "send",
      dir: "auto",
    });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      sendTyped(this.#shell, node, input);
    };
    return element(
      "form",
      { onsubmit },
      input,
      element("button", { className: "primary" }, t("Send")),
    );
  }

  /** @param {number} id @param {MouseEvent} event */
  #click(id, { detail, clientX, clientY }) {
    const { root, act } = this.#shell;
    const byKeyboard = detail === 0;
    // A node that only listens for hovering lets a click through to the one behind it.
    const behind = byKeyboard
      ? []
      : document
          .elementsFromPoint(clientX, clientY)
          .map((each) => Number(each.getAttribute("data-node")));
    const entry = [id, ...behind]
      .map((each) => this.#widgets.get(each)?.entry)
      .find((each) => each && each.flags & Flag.CLICK);
    if (!entry) return;
    const { left, top } = root.getBoundingClientRect();
    act({
      do: "click",
      node: entry.id,
      at: byKeyboard ? null : this.#viewport.toScene(clientX - left, clientY - top, entry),
    });
    if (!byKeyboard) root.focus(); // or the next Space, meant for the game, would click again
  }
}

/** @param {Box} box */
const pixels = ({ x, y, width, height }) => ({
  left: `${x}px`,
  top: `${y}px`,
  width: `${width}px`,
  height: `${height}px`,
});
