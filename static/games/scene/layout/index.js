/**
 * Lays a scene's elements over its picture: the main part, and a HUD at corners and edges.
 *
 * @import {Moment, Shell} from "../../contract.js"
 * @import {Bundle} from "../bundle.js"
 * @import {Entry, SceneView} from "../view.js"
 */

import { element } from "../../../ui/dom.js";
import { fit, textSize } from "./fit.js";
import { GamepadFocus } from "./gamepad.js";
import { Taps } from "./taps.js";
import { arrange, hasGrowing, Tree } from "./tree.js";
import { isElement } from "./widgets.js";

const KEYBOARD_PIXELS = 100; // less of the screen than this is covered by a toolbar
const BANDS = {
  top: ["top left", "top", "top right"],
  middle: ["left", "center", "right"],
  bottom: ["bottom left", "bottom", "bottom right"],
};
const STACKING = ["everyone", "screen", "player", "host"]; // of the parts at one place
const hasMouse = matchMedia("(pointer: fine)");

export class Layout {
  #shell;
  #view;
  #tree;
  #gamepad = new GamepadFocus();
  #dom = element("div", { className: "layout", hidden: true });
  #main = element("div", { className: "l-main", tabIndex: -1 });
  /** What all share, and what is this device's own. */
  #sides = [0, 1].map(() => element("div", { className: "l-side" }));
  /** @type {Map<string, HTMLElement>} */
  #anchors = new Map();
  #changed = false;
  #resized = false;

  /** @param {Shell} shell @param {SceneView} view @param {Bundle} bundle */
  constructor(shell, view, bundle) {
    const { root, signal } = shell;
    this.#shell = shell;
    this.#view = view;
    this.#tree = new Tree({ shell, view, bundle, taps: new Taps() });
    const [top, middle, bottom] = Object.entries(BANDS).map(([band, places]) =>
      element("div", { className: `l-band l-${band}` }, ...places.map((at) => this.#anchor(at))),
    );
    this.#main.append(...this.#sides);
    middle.firstElementChild?.after(this.#main);
    this.#dom.append(top, middle, bottom);
    root.append(this.#dom);
    // Only what takes a pointer is ever the target of one, and that press is not the game's.
    this.#dom.addEventListener("pointerdown", (event) => event.stopPropagation());
    const resize = () => (this.#resized = true);
    const observer = new ResizeObserver(resize);
    observer.observe(root);
    observer.observe(this.#dom);
    for (const type of ["resize", "scroll"])
      visualViewport?.addEventListener(type, resize, { signal });
    signal.addEventListener("abort", () => {
      observer.disconnect();
      root.parentElement?.style.removeProperty("--hud-bottom");
    });
  }

  /** Call it after each frame, @param {{entry: Entry}[]} changes */
  follow(changes) {
    this.#changed ||=
      changes.some(({ entry }) => isElement(entry)) ||
      [...this.#tree.shown.keys()].some((id) => !this.#view.entries.has(id));
  }

  /** @param {Moment} moment */
  draw(moment) {
    if (this.#changed) this.#update();
    if (this.#dom.hidden) return;
    this.#tree.draw(moment);
    if (this.#changed || this.#resized) this.#fit();
    this.#changed = this.#resized = false;
    const { rules, screen } = this.#shell; // on a big screen the shell moves the focus
    if (!this.#main.hidden && !rules.steered && !screen) this.#gamepad.poll(this.#dom);
  }

  /** @param {string} at */
  #anchor(at) {
    const anchor = element("div", { className: "l-anchor" });
    anchor.dataset.at = at;
    this.#anchors.set(at, anchor);
    return anchor;
  }

  #update() {
    const focused = /** @type {HTMLElement | null} */ (this.#dom.querySelector(":focus"));
    const fields = new Set(this.#main.querySelectorAll("input"));
    const parts = this.#tree.update(this.#view.ordered.filter(isElement));
    parts.sort((a, b) => STACKING.indexOf(a.fields.to) - STACKING.indexOf(b.fields.to));
    /** @type {Map<HTMLElement, HTMLElement[]>} */
    const places = new Map([...this.#anchors.values(), ...this.#sides].map((it) => [it, []]));
    for (const {
      fields: { at, to },
      dom,
    } of parts) {
      const side = this.#sides[Number(STACKING.indexOf(to) >= STACKING.indexOf("player"))];
      if (dom.childElementCount) places.get(this.#anchors.get(at) ?? side)?.push(dom);
    }
    for (const [place, children] of places) arrange(place, children);
    for (const side of this.#sides) side.classList.toggle("l-grows", hasGrowing(side));
    this.#main.hidden = !this.#sides.some((side) => side.childElementCount);
    this.#dom.hidden = !parts.length;
    if (this.#dom.hidden) {
      this.#changed = false;
      this.#shell.root.parentElement?.style.removeProperty("--hud-bottom");
    }
    if (focused && document.activeElement !== focused) {
      const fallback = this.#main.hidden ? this.#shell.root : this.#main;
      (focused.isConnected ? focused : fallback).focus({ preventScroll: true });
    }
    // On a phone the keyboard would cover what the player has yet to read.
    if (hasMouse.matches && !document.activeElement?.closest("input, select, textarea, dialog"))
      [...this.#main.querySelectorAll("input")]
        .find((it) => !fields.has(it) && !it.readOnly)
        ?.focus();
  }

  #fit() {
    const { root } = this.#shell;
    const { style, classList } = this.#dom;
    const { top, bottom, width, height } = root.getBoundingClientRect();
    // On iOS the keyboard shrinks only the visual viewport. A replay is on a page that scrolls.
    const seen = this.#shell.replay || visualViewport?.scale !== 1 ? null : visualViewport;
    const covered = seen ? Math.max(bottom - seen.offsetTop - seen.height, 0) : 0;
    // Above a keyboard the main part also needs the room of the shell's buttons.
    const isTyping = covered > KEYBOARD_PIXELS && this.#main.querySelector("input:focus") !== null;
    classList.toggle("l-typing", isTyping);
    style.top = `${seen ? Math.max(seen.offsetTop - top, 0) : 0}px`;
    style.bottom = `${covered}px`;
    const size = textSize(width, height);
    const isUpright = width < height || root.matches(".width-under-560");
    style.setProperty("--size", `${size}px`);
    classList.toggle("l-upright", isUpright);
    if (!this.#main.hidden) {
      const maySplit = !isUpright && this.#sides.every((side) => side.childElementCount);
      fit(this.#main, size, { maySplit, isFar: this.#shell.screen });
      this.#main.tabIndex = this.#main.matches(".l-scrolls") ? 0 : -1;
    }
    for (const { widget } of this.#tree.shown.values()) widget.settle?.();
    if (this.#resized)
      this.#main.querySelector("input:focus")?.scrollIntoView({ block: "nearest" });
    const band = /** @type {HTMLElement} */ (this.#dom.lastElementChild);
    root.parentElement?.style.setProperty("--hud-bottom", `${band.offsetHeight}px`);
  }
}
