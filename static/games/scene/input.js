/**
 * The player's input, as steering: the twin of `InputState` in engine/scene/runtime/inputs.py.
 * Only what the game listens for is sent.
 *
 * @import {Point, Shell} from "../contract.js"
 * @import {Button} from "../../input/controls.js"
 * @import {Overlay} from "./overlay.js"
 * @import {Viewport} from "./viewport.js"
 * @typedef {{direction: Point, aim: number | null, seen: number, stance: Point | null}} BodySteering
 */

import { Controls } from "../../input/controls.js";
import { encodeDirection } from "../../input/direction.js";
import { heldKeys, onInputLost } from "../../input/keys.js";
import { gameText } from "../../ui/language.js";

const POINTER = "Pointer";
const REMEMBERED = 8; // presses, and places
const FLAGS_AT = 19 + REMEMBERED;
const [HAS_AIM, HAS_SEEN, HAS_STANCE] = [0x80, 0x40, 0x20];
const [AIM_UNITS, SEEN_UNITS, STANCE_UNITS] = [10, 16, 32]; // in a degree, a step, and a world's unit
const SEEN_AGAIN_STEPS = 30; // while a key is held, and nothing changes
const PADS = [...Array(12).keys()]; // a gamepad's buttons, up to its direction pad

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
  /** @type {BodySteering | null} Once the player has had a body. */
  #body = null;
  /** @type {{steering: string, seen: number, stance: Point | null}} The last two are news only with some other change. */
  #told = { steering: "", seen: 0, stance: null };

  /** @param {Shell} shell @param {Viewport} viewport @param {Overlay} overlay */
  constructor(shell, viewport, overlay) {
    const { root, rules, signal } = shell;
    this.#shell = shell;
    this.#overlay = overlay;
    // The count outlives a renderer, since the server compares each with the one before.
    this.#presses = shell.persistent.presses ??= { count: 0, latest: [], places: [] };
    if (shell.hasRole) return; // it only hovers
    if (rules.steered || Object.keys(rules.buttons).length) this.#offer([]);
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

  /** From now on the caller reads the controls, and calls `steerBody`. @param {Button[]} buttons */
  drive(buttons) {
    this.#body ??= { direction: [0, 0], aim: null, seen: 0, stance: null };
    this.#shell.root.classList.remove("scene-unsteered");
    return this.#offer(buttons);
  }

  /** @param {BodySteering} body @param {[key: string, down: boolean][]} keys Those that changed. */
  steerBody(body, keys) {
    this.#body = body;
    for (const [key, down] of keys) this.#hold(key, down);
    this.send();
  }

  send() {
    const body = this.#body;
    const heading = (!body && this.#controls?.heading()) || [0, 0];
    const { count, latest, places } = this.#presses;
    const placesAt = FLAGS_AT + (body ? 9 : 1);
    const view = new DataView(new ArrayBuffer(placesAt + 4 * places.length));
    const bytes = new Uint8Array(view.buffer);
    if (body) bytes.set(body.direction);
    else if (this.#shell.rules.steered) bytes.set(encodeDirection(coarse(heading)));
    setPlace(view, 2, this.#pointer);
    view.setUint32(6, this.#overlay.hovered, true);
    for (const key of this.#held) bytes[10 + (key >> 3)] |= 1 << (key % 8);
    bytes.set([count, ...latest], 18);
    places.forEach((place, index) => setPlace(view, placesAt + 4 * index, place));
    if (body) this.#addSight(view, body);
    this.#shell.steer(bytes);
  }

  /** @param {DataView} view @param {BodySteering} body */
  #addSight(view, { aim, seen, stance }) {
    view.setUint8(FLAGS_AT, HAS_SEEN | (aim === null ? 0 : HAS_AIM) | (stance ? HAS_STANCE : 0));
    view.setUint16(FLAGS_AT + 1, (aim ?? 0) * AIM_UNITS, true);
    const steering = new Uint8Array(view.buffer).join();
    const isOld = this.#held.size && Math.abs(seen - this.#told.seen) > SEEN_AGAIN_STEPS;
    if (steering !== this.#told.steering || isOld) this.#told = { steering, seen, stance };
    view.setUint16(FLAGS_AT + 3, Math.round(this.#told.seen * SEEN_UNITS), true);
    for (const [axis, at] of this.#told.stance?.entries() ?? [])
      view.setUint16(FLAGS_AT + 5 + 2 * axis, Math.round(at * STANCE_UNITS), true);
  }

  /** @param {Button[]} first The game's own buttons follow, on what is left of a gamepad's. */
  #offer(first) {
    const free = PADS.filter((pad) => !first.some(({ pads }) => pads.includes(pad)));
    const own = Object.entries(this.#shell.rules.buttons).map(([code, label], index) => ({
      label: gameText(label, this.#shell.lobby.mode),
      pads: free.slice(index, index + 1),
      codes: [code],
      onChange: (/** @type {boolean} */ down) => this.#hold(code, down),
    }));
    this.#controls ??= new Controls(this.#shell, { mouse: false, onRelease: () => this.send() });
    this.#controls.setButtons([...first, ...own]);
    return this.#controls;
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
export function coarse([x, y]) {
  const bearing = (Math.round((Math.atan2(y, x) / Math.PI) * 16) * Math.PI) / 16;
  const speed = Math.min(Math.ceil(Math.hypot(x, y) * 4) / 4, 1);
  return [Math.cos(bearing) * speed, Math.sin(bearing) * speed];
}
