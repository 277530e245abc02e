/**
 * The player's input, as steering: the twin of `InputState` in engine/scene/runtime/inputs.py.
 * Only what the game listens for is sent.
 *
 * @import {Point, Shell} from "../contract.js"
 * @import {Overlay} from "./overlay.js"
 * @import {Viewport} from "./viewport.js"
 */

import { Controls } from "../../input/controls.js";
import { encodeDirection } from "../../input/direction.js";
import { heldKeys, onInputLost } from "../../input/keys.js";
import { gameText } from "../../ui/language.js";

const POINTER = "Pointer";
const REMEMBERED = 8; // presses, and places
const PLACES_AT = 20 + REMEMBERED; // after the presses, and a byte that only bots need

export class Input {
  #shell;
  #overlay;
  /** @type {Controls | null} */
  #controls = null;
  /** @type {Set<number>} */
  #held = new Set();
  #pointer = [0, 0];
  /** @type {{count: number, latest: number[], places: number[][]}} */
  #presses;

  /** @param {Shell} shell @param {Viewport} viewport @param {Overlay} overlay */
  constructor(shell, viewport, overlay) {
    const { root, rules, signal } = shell;
    this.#shell = shell;
    this.#overlay = overlay;
    // The count outlives a renderer, since the server compares each with the one before.
    this.#presses = shell.persistent.presses ??= { count: 0, latest: [], places: [] };
    if (shell.screen) return; // it only hovers
    const buttons = Object.entries(rules.buttons).map(([code, label], pad) => ({
      label: gameText(label, shell.lobby.mode),
      pad,
      codes: [code],
      onChange: (/** @type {boolean} */ down) => this.#hold(code, down),
    }));
    if (rules.steered || buttons.length) {
      this.#controls = new Controls(shell, { buttons, mouse: false, onRelease: () => this.send() });
    }
    root.classList.toggle("scene-unsteered", !rules.steered);
    signal.addEventListener("abort", () => root.classList.remove("scene-unsteered"));
    if (rules.hearsKeys)
      heldKeys(signal, (code, down) => code in rules.buttons || this.#hold(code, down));
    if (!rules.hearsPointer) return;
    /** @param {PointerEvent} event */
    const point = ({ clientX, clientY }) => {
      const { left, top } = root.getBoundingClientRect();
      this.#pointer = viewport.toScene(clientX - left, clientY - top);
    };
    const press = (/** @type {PointerEvent} */ event) => {
      if (
        !event.isPrimary ||
        event.button ||
        /** @type {Element} */ (event.target).closest("form, .touch-buttons")
      )
        return;
      this.#hold(POINTER, false); // in case its release was never heard
      point(event);
      this.#hold(POINTER, true);
    };
    const release = (/** @type {PointerEvent} */ event) => {
      if (!event.isPrimary || !this.#held.has(0)) return;
      if (event.type === "pointerup") point(event);
      this.#hold(POINTER, false);
    };
    root.addEventListener("pointerdown", press, { signal });
    if (rules.hearsMoves)
      root.addEventListener("pointermove", (event) => event.isPrimary && point(event), { signal });
    addEventListener("pointerup", release, { signal });
    addEventListener("pointercancel", release, { signal });
    onInputLost(() => this.#hold(POINTER, false), signal);
  }

  send() {
    const heading = this.#controls?.heading() ?? [0, 0];
    const { count, latest, places } = this.#presses;
    const view = new DataView(new ArrayBuffer(PLACES_AT + 4 * places.length));
    const bytes = new Uint8Array(view.buffer);
    if (this.#shell.rules.steered) bytes.set(encodeDirection(coarse(heading)));
    setPlace(view, 2, this.#pointer);
    view.setUint32(6, this.#overlay.hovered, true);
    for (const key of this.#held) bytes[10 + (key >> 3)] |= 1 << (key % 8);
    bytes.set([count, ...latest], 18);
    places.forEach((place, index) => setPlace(view, PLACES_AT + 4 * index, place));
    this.#shell.steer(bytes);
  }

  /** @param {string} code @param {boolean} down */
  #hold(code, down) {
    const key = this.#shell.rules.keyCodes.indexOf(code);
    if (key < 0) return;
    const presses = this.#presses;
    if (code === POINTER && down !== this.#held.has(key))
      presses.places = [this.#pointer, ...presses.places.slice(0, REMEMBERED - 1)];
    this.#held[down ? "add" : "delete"](key);
    if (down) {
      presses.count = (presses.count + 1) % 256;
      presses.latest = [key + 1, ...presses.latest.slice(0, REMEMBERED - 1)];
    }
    this.send();
  }
}

/** @param {DataView} view @param {number} at @param {number[]} place */
function setPlace(view, at, place) {
  place.forEach((each, axis) =>
    view.setUint16(at + 2 * axis, Math.round(Math.min(Math.max(each, 0), 100) * 100), true),
  );
}

/**
 * Round to 32 bearings and 4 speeds: the server logs every change, and a thumb is never still.
 * @param {Point} heading
 * @returns {Point}
 */
function coarse([x, y]) {
  const bearing = (Math.round((Math.atan2(y, x) / Math.PI) * 16) * Math.PI) / 16;
  const speed = Math.min(Math.ceil(Math.hypot(x, y) * 4) / 4, 1);
  return [Math.cos(bearing) * speed, Math.sin(bearing) * speed];
}
