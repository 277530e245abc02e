/**
 * What the player controls, drawn ahead of the frames. engine/scene/runtime/prediction.py tells it how.
 *
 * @import {Frame, Message, Moment, Point, Shell} from "../../contract.js"
 * @import {Input} from "../input.js"
 * @import {Pose} from "../poses.js"
 * @import {Entry, SceneView} from "../view.js"
 * @import {Viewport} from "../viewport.js"
 * @import {Settings} from "./movement.js"
 * @import {Gun} from "./own-gun.js"
 *
 * @typedef {object} Parts
 * @property {number} node @property {number | null} face @property {number | null} turret
 * @property {boolean} aims @property {boolean} fires @property {boolean} jumps
 * @property {number[]} world
 * @property {string[]} solid
 * @property {{solid: string[], hits: string[], guns: string[]}} shells
 * @property {Gun | null} gun
 * @typedef {Settings & Parts} Control
 * @typedef {{node: number, x: number, y: number, facing: number, aim: number}} Drawn
 */

import { shorterTurn } from "../poses.js";
import { BodyInput } from "./body-input.js";
import { Prediction } from "./prediction.js";
import { Riding } from "./riding.js";
import { Shooting } from "./shooting.js";
import { NodeSet, worldEdges } from "./solids.js";
import { TileMaps } from "./tile-maps.js";

const TURN_RATE = 900; // degrees a second, as in engine/scene/motion/kernels/stepping.py
const LONGEST_TURN_SECONDS = 180 / TURN_RATE;
const [ON_GROUND, RISING] = [1, 2];
const SHELLS_AT = 12;
const PARTING_SECONDS = 0.3;
const DRAWN = /** @type {const} */ (["x", "y", "facing", "aim"]);

export class Motion {
  #shell;
  #parts;
  #input;
  #prediction;
  #shooting;
  #riding = new Riding();
  #tileMaps = new TileMaps();
  /** @type {{control: Control, solids: NodeSet} | null} */
  #told = null;
  /** @type {Uint8Array | null} */
  #stateBytes = null;
  /** @type {Drawn | null} */
  #drawn = null;
  /** @type {(Drawn & {left: number}) | null} A body that is no longer predicted, on its way back. */
  #parting = null;
  /** @type {{to: number, left: number} | null} The last bearing, until the server has turned to it. */
  #turn = null;
  /** @type {number | null} The last way that the body went, which is its aim until the player aims. */
  #went = null;
  /** From a frame's step to the lobby's own number for it. */
  #stepOffset = 0;
  /** @type {number | null} */
  #drawnStep = null;

  /**
   * @param {Shell} shell
   * @param {{view: SceneView, viewport: Viewport, input: Input}} parts
   */
  constructor(shell, parts) {
    this.#shell = shell;
    this.#parts = parts;
    this.#input = new BodyInput(shell, parts.input);
    this.#prediction = new Prediction(shell.rules.stepRate);
    this.#shooting = new Shooting(parts.view, shell.rules.stepRate);
    this.#tileMaps.follow(
      parts.view,
      parts.view.ordered.map((entry) => ({ entry })),
    );
  }

  /** @param {Message} message A `control`, or a `state`. @param {Frame | null} newest */
  hear({ body }, newest) {
    if (body?.node !== this.#told?.control.node) this.#part();
    this.#told = this.#shooting.shooter = null;
    if (!body) return;
    const [solids, shellSolids, targets] = [body.solid, body.shells.solid, body.shells.hits].map(
      (roots) => new NodeSet(this.#parts.view, this.#tileMaps, roots, body.node),
    );
    this.#told = { control: body, solids };
    const obstacles = { solids: shellSolids, targets };
    this.#shooting.shooter = { node: body.node, obstacles, guns: body.shells.guns, gun: body.gun };
    this.#input.offer({ aims: body.aims, fires: body.fires, jumps: body.jumps });
    if (newest && !this.#drawn) this.follow(newest, []);
  }

  /**
   * Call it once the view has the frame.
   * @param {Frame} frame @param {{entry: Entry, old?: Entry}[]} changes
   * @returns {number[]} The shells whose sound or sparks in this frame have been played already.
   */
  follow(frame, changes) {
    const { view } = this.#parts;
    this.#tileMaps.follow(view, changes);
    this.#stepOffset = frame.count - frame.step;
    const { control: bytes, poses } = view;
    const control = this.#told?.control;
    const pose = control && poses.get(control.node)?.at(frame.step);
    const state = bytes.length ? readState(bytes) : null;
    const launched = bytes === this.#stateBytes ? [] : (state?.launched ?? []);
    this.#stateBytes = bytes;
    const played = this.#shooting.follow(frame, changes, launched, this.#drawn);
    if (!control || !pose || !state) this.#part();
    else this.#prediction.confirm(frame, { ...control, ...state, x: pose.x, y: pose.y });
    return played;
  }

  /** Reads and sends the input, and predicts. @param {Moment} moment @returns {boolean} Whether to paint. */
  advance(moment) {
    const { view, viewport } = this.#parts;
    const [before, parting] = [this.#drawn, this.#parting];
    const entry = before && view.entries.get(before.node);
    // The player answered the picture that is still on screen, not the one about to be drawn.
    const origin = entry ? viewport.toStage(before.x, before.y, entry) : null;
    const seen = (this.#drawnStep ?? moment.step) + this.#stepOffset;
    this.#input.read(origin, seen, before && [before.x, before.y]);
    this.#drawnStep = moment.step;
    this.#prediction.note(moment, this.#input.intent);
    if (parting && (parting.left -= moment.dt / PARTING_SECONDS) <= 0) this.#parting = null;
    if (this.#shell.lobby.phase === "FINISHED") this.#part();
    const hasShells = this.#shooting.advance(moment, this.#input.trigger, this.#muzzle());
    if (!this.#told) return hasShells || Boolean(parting);

    const { control, solids } = this.#told;
    const edges = worldEdges(control.world);
    this.#prediction.carry(this.#riding.moved(solids, view.step));
    const predicted = this.#prediction.advance(moment, (x, y, reach) => [
      ...solids.near(x, y, reach, view.step),
      ...edges,
    ]);
    if (!predicted) return hasShells || Boolean(parting);
    const at = this.#riding.stand(predicted, control, solids, view.step, moment);
    const [facing, aim] = [this.#facing(control, moment), this.#aim(control)];
    const drawn = (this.#drawn = { node: control.node, x: at[0], y: at[1], facing, aim });
    // A correction only ever comes nearer to its end, and the last of it cannot be seen.
    const isStill = before && DRAWN.every((it) => Math.abs(drawn[it] - before[it]) < 1e-4);
    return hasShells || Boolean(parting) || !isStill;
  }

  get entries() {
    return this.#shooting.entries;
  }

  takePlayed() {
    return this.#shooting.takePlayed();
  }

  /** Whether a node is drawn ahead of the frames. @param {number} id */
  has(id) {
    const { node, face, turret } = (this.#drawn && this.#told?.control) ?? {};
    const isPart = id === node || id === face || id === turret || id === this.#parting?.node;
    return isPart || this.#shooting.has(id);
  }

  /** @param {number} id @param {Pose} pose @returns {Pose} */
  override(id, pose) {
    const [drawn, control, parting] = [this.#drawn, this.#told?.control, this.#parting];
    if (id === parting?.node) {
      // One that has left the scene stays where it was last seen.
      const share = this.#parts.view.entries.has(id) ? parting.left : 1;
      const [x, y] = [pose.x + (parting.x - pose.x) * share, pose.y + (parting.y - pose.y) * share];
      pose = { ...pose, x, y };
    }
    if (!drawn || !control) return this.#shooting.override(id, pose);
    const { node, face, turret } = control;
    if (id === node) pose = { ...pose, x: drawn.x, y: drawn.y };
    if (id === face) pose = { ...pose, angle: drawn.facing };
    if (id === turret) pose = { ...pose, angle: drawn.aim - this.#carried(control, drawn.facing) };
    return this.#shooting.override(id, pose);
  }

  /** With the aim that the server will fire along. */
  #muzzle() {
    const [drawn, control, { intent, sentAim }] = [this.#drawn, this.#told?.control, this.#input];
    if (!drawn || !control) return null;
    this.#went = bearing(intent.heading, control) ?? this.#went;
    const atFirst = control.face && !control.turret ? drawn.facing : drawn.aim;
    return { x: drawn.x, y: drawn.y, aim: sentAim ?? this.#went ?? atFirst };
  }

  #part() {
    if (this.#drawn) this.#parting = { ...this.#drawn, left: 1 };
    this.#prediction.reset();
    this.#drawn = this.#turn = null;
  }

  /** With no heading it takes the server's angle, which the game may have set. @param {Control} control @param {Moment} moment */
  #facing(control, { dt }) {
    const sent = this.#angle(control.face);
    const from = this.#drawn?.facing ?? sent;
    const [held, { isSettled }] = [bearing(this.#input.intent.heading, control), this.#prediction];
    if (held !== null) this.#turn = { to: held, left: LONGEST_TURN_SECONDS };
    else if (this.#turn && isSettled && (this.#turn.left -= dt) <= 0) this.#turn = null;
    const wanted = this.#turn?.to ?? (isSettled ? sent : from);
    if (control.gravity) return wanted;
    const turn = shorterTurn(wanted - from);
    return from + Math.min(Math.max(turn, -TURN_RATE * dt), TURN_RATE * dt);
  }

  /** @param {Control} control */
  #aim(control) {
    const sent = this.#angle(control.turret) + this.#carried(control, this.#angle(control.node));
    const resting = this.#prediction.isSettled ? sent : (this.#drawn?.aim ?? sent);
    return this.#input.aim ?? bearing(this.#input.intent.heading, control) ?? resting;
  }

  /** The angle that a turret's is measured from. @param {Control} control @param {number} facing */
  #carried({ node, face, turret }, facing) {
    return turret === node ? 0 : face === node ? facing : this.#angle(node);
  }

  /** In the newest frame. @param {number | null} id */
  #angle(id) {
    const { poses, step } = this.#parts.view;
    return poses.get(id ?? 0)?.at(step).angle ?? 0;
  }
}

/** What a pose does not say of a body, and the shells that it has just launched. @param {Uint8Array} bytes */
function readState(bytes) {
  const data = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const launched = [];
  for (let at = SHELLS_AT; at < bytes.length; at += 4) launched.push(data.getUint32(at, true));
  return {
    onGround: Boolean(bytes[1] & ON_GROUND),
    rising: Boolean(bytes[1] & RISING),
    vx: data.getFloat32(2, true),
    vy: data.getFloat32(6, true),
    coyote: bytes[10] / 1000,
    buffer: bytes[11] / 1000,
    launched,
  };
}

/** Where a heading points, if anywhere. With gravity, that is left or right. @param {Point} heading @param {Control} control */
function bearing([x, y], { gravity }) {
  if (gravity) y = 0;
  return x || y ? (Math.atan2(y, x) * 180) / Math.PI : null;
}
