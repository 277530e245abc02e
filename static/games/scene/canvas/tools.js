/** An artist's colours, sizes, fill, eraser, undo and clear. */

import { element } from "../../../ui/dom.js";
import { t } from "../../../ui/language.js";
import { COLORS, PAPER } from "./ink.js";

const COLOR_NAMES = [
  ...[t("White"), t("Grey"), t("Pink"), t("Peach")],
  ...[t("Yellow"), t("Lime"), t("Sky blue"), t("Lilac")],
  ...[t("Black"), t("Brown"), t("Red"), t("Orange")],
  ...[t("Gold"), t("Green"), t("Blue"), t("Purple")],
];
const SIZES = [t("Fine pen"), t("Medium pen"), t("Thick pen"), t("Very thick pen")];
const BLACK = 8;
// Outlines, in a square of 24.
const ICONS = {
  fill: "M6 2l5 5M3 12l8-8 8 8-8 8zM3 12h16M21 16c2 3 1.5 5 0 5s-2-2 0-5",
  eraser: "M8 20l-5-5L14 4l7 7-9 9zM8 10l7 7M12 20h9",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 010 11h-4",
  clear: "M4 6h16M9 6V3h6v3M6 6l1 15h10l1-15M10 10v7M14 10v7",
  flag: "M5 22V3h14l-3 5 3 5H5",
};

export class Tools {
  dom = element("div", { className: "canvas-tools", hidden: true });
  size = 1;
  #color = BLACK;
  /** @type {"pen" | "fill" | "eraser"} */
  #tool = "pen";
  /** @type {Map<HTMLElement, () => boolean>} Each choice, and whether it is the one in use. */
  #choices = new Map();

  /** @param {{undo: () => void, clear: () => void}} commands */
  constructor({ undo, clear }) {
    this.dom.setAttribute("role", "group");
    this.dom.setAttribute("aria-label", t("Drawing tools"));
    COLORS.forEach((hex, color) => {
      const choose = () => ([this.#color, this.#tool] = [color, this.#but("eraser")]);
      const isChosen = () => this.#color === color && this.#tool !== "eraser";
      this.#choice(COLOR_NAMES[color], choose, isChosen).style.background = hex;
    });
    SIZES.forEach((name, size) => {
      const choose = () => ([this.size, this.#tool] = [size, this.#but("fill")]);
      const dot = element("span", { className: "canvas-dot" });
      dot.style.setProperty("--dot", String(size));
      this.#choice(name, choose, () => this.size === size && !this.isFilling).append(dot);
    });
    for (const [name, tool] of /** @type {const} */ ([
      [t("Fill"), "fill"],
      [t("Eraser"), "eraser"],
    ])) {
      const toggle = () => (this.#tool = this.#tool === tool ? "pen" : tool);
      this.#choice(name, toggle, () => this.#tool === tool).append(icon(tool));
    }
    this.dom.append(
      button(t("Undo"), undo, icon("undo")),
      button(t("Clear"), clear, icon("clear")),
    );
    this.#show();
  }

  get color() {
    return this.#tool === "eraser" ? PAPER : this.#color;
  }

  get isFilling() {
    return this.#tool === "fill";
  }

  /** The tool in use, or the pen in place of this one. @param {string} tool */
  #but(tool) {
    return this.#tool === tool ? "pen" : this.#tool;
  }

  /** @param {string} name @param {() => unknown} choose @param {() => boolean} isChosen */
  #choice(name, choose, isChosen) {
    const made = button(name, () => {
      choose();
      this.#show();
    });
    this.#choices.set(made, isChosen);
    return this.dom.appendChild(made);
  }

  #show() {
    for (const [choice, isChosen] of this.#choices)
      choice.setAttribute("aria-pressed", String(isChosen()));
  }
}

/** @param {string} name @param {() => void} onclick @param {Node[]} face */
export function button(name, onclick, ...face) {
  const made = element("button", { type: "button", title: name, onclick }, ...face);
  made.setAttribute("aria-label", name);
  return made;
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}
