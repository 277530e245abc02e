/**
 * The keys, sticks and buttons that drive a body. Which there are depends on what the body can do.
 *
 * It is read once per drawn frame, so that the server and the prediction date each change alike.
 *
 * @import {Hints, Point, Shell} from "../../contract.js"
 * @import {Button, Controls} from "../../../input/controls.js"
 * @import {BodySteering, Input} from "../input.js"
 * @import {Trigger} from "./own-gun.js"
 * @import {Intent} from "./prediction.js"
 * @typedef {{aims: boolean, fires: boolean, jumps: boolean}} Abilities
 */

import { Aim } from "../../../input/aim.js";
import { decodeDirection, encodeDirection } from "../../../input/direction.js";
import { onInputLost } from "../../../input/keys.js";
import { t } from "../../../ui/language.js";
import { coarse } from "../input.js";

const [JUMP, FIRE] = ["Jump", "Fire"];
const [PAD_A, PAD_X, PAD_RIGHT_TRIGGER] = [0, 2, 7];
const SHOT_MS = 100; // a shot's aim is sent for this long, or later steering might replace it unread
const AIM_STEP = 0.5; // degrees: the server logs every change, and a hand is never still

export class BodyInput {
  /** @type {Intent} As the server will read it. */
  intent = { heading: [0, 0], jumping: false, jumps: 0 };
  /** @type {Trigger} */
  trigger = { held: false, presses: 0 };
  /** @type {number | null} Degrees, once the player has aimed. */
  aim = null;
  #shell;
  #input;
  #abilities = "";
  /** @type {Controls | null} */
  #controls = null;
  /** @type {Button | null} */
  #fire = null;
  /** @type {[key: string, down: boolean][]} Since the last reading. */
  #changes = [];
  #aiming;
  #aims = false;
  /** @type {Omit<BodySteering, "direction">} */
  #sight = { aim: null, seen: 0, stance: null };
  #shotAt = -Infinity;

  /** @param {Shell} shell @param {Input} input */
  constructor(shell, input) {
    const { root, signal } = shell;
    this.#shell = shell;
    this.#input = input;
    this.#aiming = new Aim(shell);
    /** @param {PointerEvent} event */
    const click = ({ type, target, pointerType, button, buttons }) => {
      if (pointerType !== "mouse") return;
      const isPress = type === "pointerdown" && !button && target instanceof HTMLCanvasElement;
      if (isPress || !(buttons & 1)) this.#holdFire("mouse", isPress);
    };
    root.addEventListener("pointerdown", click, { signal });
    // A button that is let go while another is down causes only a move.
    addEventListener("pointermove", click, { signal });
    addEventListener("pointerup", click, { signal });
    this.#aiming.stick.onTap = () => [true, false].forEach((down) => this.#holdFire("tap", down));
  }

  /** As the server will have it, which just after a press is not `aim`. */
  get sentAim() {
    return this.#sight.aim;
  }

  /** @param {Abilities} abilities */
  offer(abilities) {
    if (JSON.stringify(abilities) === this.#abilities) return;
    this.#abilities = JSON.stringify(abilities);
    const { aims, fires, jumps } = abilities;
    const { rules, signal, hint } = this.#shell;
    /** @param {string} key @param {string} label @param {string[]} codes @param {number[]} pads @returns {Button} */
    const button = (key, label, codes, pads) => ({
      label,
      pads,
      codes: codes.filter((code) => !(code in rules.buttons)),
      onChange: (down) => this.#changes.push([key, down]),
    });
    const jump = button(JUMP, t("Jump"), ["Space", "ArrowUp", "KeyW"], [PAD_A]);
    const fireKeys = ["KeyX", "KeyJ", ...(jumps ? [] : ["Space"])];
    const fire = button(FIRE, aims ? "" : t("Fire"), fireKeys, [PAD_X, PAD_RIGHT_TRIGGER]);
    const isFirst = !this.#controls;
    const buttons = [...(jumps ? [jump] : []), ...(fires ? [fire] : [])];
    const controls = (this.#controls = this.#input.drive(buttons));
    // After the controls have let go. A hidden page draws no frame, in which that would be read.
    if (isFirst) onInputLost(() => this.read(null, this.#sight.seen, this.#sight.stance), signal);
    [this.#fire, this.#aims] = [fires ? fire : null, aims];
    controls.stick.side = aims ? "left" : "both";
    this.#aiming.stick.side = aims ? "right" : "neither";
    if (!rules.hint.keys) hint(hints(abilities));
  }

  /**
   * @param {Point | null} origin Where the body is on screen, in the root's CSS pixels.
   * @param {number} seen The lobby's step at which others are on screen.
   * @param {Point | null} stance The body's place on screen, in the world's units.
   */
  read(origin, seen, stance) {
    if (!this.#controls) return;
    const direction = encodeDirection(coarse(this.#controls.heading()));
    const angle = this.#aims ? this.#aiming.read(origin) : null;
    this.aim = angle === null ? null : (Math.round(angle / AIM_STEP) * AIM_STEP) % 360;
    this.#holdFire("stick", this.#aiming.isPulled);
    let { jumping, jumps } = this.intent;
    const changes = this.#changes.splice(0);
    let { held, presses } = this.trigger;
    for (const [key, down] of changes) {
      if (key === JUMP) [jumping, jumps] = [down, jumps + +down];
      if (key === FIRE) [held, presses] = [down, presses + +down];
    }
    const [now, shoots] = [performance.now(), presses > this.trigger.presses];
    this.intent = { heading: decodeDirection(direction), jumping, jumps };
    this.trigger = { held, presses };
    if (shoots || now > this.#shotAt + SHOT_MS) this.#sight = { aim: this.aim, seen, stance };
    if (shoots) this.#shotAt = now;
    this.#input.steerBody({ direction, ...this.#sight }, changes);
  }

  /** @param {string} holder @param {boolean} down */
  #holdFire(holder, down) {
    if (this.#fire) this.#controls?.hold(this.#fire, holder, down);
  }
}

/** For a game that has no hint of its own. @param {Abilities} abilities @returns {Hints} */
function hints({ aims, fires, jumps }) {
  const line = (/** @type {(string | false)[]} */ ...said) => said.filter(Boolean).join(" ");
  return {
    keys: line(
      t("Move with the arrow keys or WASD."),
      jumps && t("Jump with Space."),
      aims && t("Aim with the mouse."),
      fires && (aims ? t("Click to fire.") : jumps ? t("Fire with X.") : t("Fire with Space.")),
    ),
    touch: line(
      aims ? t("Drag on the left to move.") : t("Drag anywhere to move."),
      aims && (fires ? t("Drag on the right to aim and fire.") : t("Drag on the right to aim.")),
    ),
    gamepad: line(
      t("Move with the left stick."),
      jumps && t("Jump with A."),
      aims && t("Aim with the right stick."),
      fires && t("Fire with the right trigger."),
    ),
  };
}
