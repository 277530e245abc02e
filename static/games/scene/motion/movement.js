/**
 * One body's step among the solids near it: the twin of engine/scene/motion/kernels/movement.py,
 * which gives the reasons.
 *
 * @import {Contact, RoundedBox, Shape} from "./sweeps.js"
 *
 * @typedef {{shape: Shape, speed: number, gravity: number, jump: number}} Settings
 * @typedef {object} State
 * @property {number} x @property {number} y @property {number} vx @property {number} vy
 * @property {number} coyote @property {number} buffer
 * @property {boolean} onGround @property {boolean} rising
 * @typedef {Settings & State} Body
 */

import { MISS, overlap, sweep } from "./sweeps.js";

const SKIN = 1 / 1024;
const COYOTE_SECONDS = 0.1;
const BUFFER_SECONDS = 0.12;
const RELEASED_GRAVITY = 3;
const FASTEST_FALL_SECONDS = 0.5;
const PUSH_SECONDS = 0.2;
const STILL = 0.5;
export const FLOOR = -0.7;
const STOPPED = 0.1;
const SLIDES = 3;

/** @param {Settings} body */
export const extent = ({ shape }) => Math.max(shape[0], shape[1]) + shape[2];

/** How far from its middle a solid can matter in the next step. @param {Body} body @param {number} seconds */
export function reach(body, seconds) {
  const rise = Math.sqrt(2 * body.gravity * body.jump) + RELEASED_GRAVITY * body.gravity * seconds;
  const travel = (body.speed + Math.abs(body.vx) + Math.abs(body.vy) + rise) * seconds;
  return travel + 2 * extent(body) + 4 * SKIN;
}

/**
 * Go in the direction `x`, `y`. `held` and `pressed` are of the jump button.
 * @param {Body} body @param {number} x @param {number} y
 * @param {boolean} held @param {boolean} pressed @param {RoundedBox[]} near @param {number} seconds
 */
export function move(body, x, y, held, pressed, near, seconds) {
  pushOut(body, near);
  if (body.gravity > 0 && x) x *= Math.sqrt(x * x + y * y) / Math.max(Math.abs(x), Math.abs(y));
  const dx = (x * body.speed + body.vx) * seconds;
  if (body.gravity > 0) {
    slide(body, dx, 0, near, false);
    fall(body, held, pressed, near, seconds);
  } else {
    slide(body, dx, (y * body.speed + body.vy) * seconds, near, false);
    body.vy = faded(body.vy, seconds);
  }
  body.vx = faded(body.vx, seconds);
}

/** @param {Body} body @param {RoundedBox[]} near */
export function pushOut(body, near) {
  /** @type {Contact} */
  let deepest = [-1, 0, 0];
  for (const box of near) {
    const found = overlap(body.x, body.y, body.shape, box);
    if (isLess(deepest, found)) deepest = found;
  }
  if (deepest[0] < 0) return;
  const depth = Math.min(deepest[0], extent(body)) + SKIN;
  slide(body, deepest[1] * depth, deepest[2] * depth, near, false);
}

/**
 * @param {Body} body @param {boolean} held @param {boolean} pressed
 * @param {RoundedBox[]} near @param {number} seconds
 */
function fall(body, held, pressed, near, seconds) {
  if (pressed) body.buffer = BUFFER_SECONDS;
  if (body.buffer > 0 && body.coyote > 0 && body.jump > 0) {
    body.vy = -Math.sqrt(2 * body.gravity * body.jump);
    body.buffer = body.coyote = 0;
    body.rising = true;
  }
  const gravity = body.gravity * (body.rising && !held ? RELEASED_GRAVITY : 1);
  const fastest = Math.max(body.vy, body.gravity * FASTEST_FALL_SECONDS);
  const vy = Math.min(body.vy + gravity * seconds, fastest);
  let dy = ((body.vy + vy) / 2) * seconds;
  if (body.onGround && dy >= 0) dy = Math.max(dy, 2 * SKIN);
  const before = body.y;
  const landed = slide(body, 0, dy, near, true);
  const stopped = Math.abs(body.y - before) < STOPPED * Math.abs(dy);
  body.onGround = dy > 0 && (landed || stopped);
  body.vy = body.onGround || stopped ? 0 : vy;
  body.rising &&= body.vy < 0;
  body.coyote = body.onGround ? COYOTE_SECONDS : Math.max(body.coyote - seconds, 0);
  body.buffer = Math.max(body.buffer - seconds, 0);
}

/**
 * @param {Body} body @param {number} dx @param {number} dy
 * @param {RoundedBox[]} near @param {boolean} lands
 */
function slide(body, dx, dy, near, lands) {
  const [wantedX, wantedY] = [dx, dy];
  for (let left = SLIDES; left && dx * wantedX + dy * wantedY > 0; left--) {
    const [met, nx, ny] = firstContact(body, dx, dy, near);
    if (met === MISS) {
      body.x += dx;
      body.y += dy;
      break;
    }
    const into = dx * nx + dy * ny;
    const share = Math.max(met + SKIN / into, 0);
    body.x += dx * share;
    body.y += dy * share;
    if (lands && ny < FLOOR) return true;
    [dx, dy] = [(dx - nx * into) * (1 - share), (dy - ny * into) * (1 - share)];
  }
  return false;
}

/** @param {Body} body @param {number} dx @param {number} dy @param {RoundedBox[]} near */
function firstContact({ x, y, shape }, dx, dy, near) {
  /** @type {Contact} */
  let first = [MISS, 0, 0];
  for (const box of near) {
    const [depth, nx, ny] = overlap(x, y, shape, box);
    /** @type {Contact} */
    const found = depth < 0 ? sweep(x, y, dx, dy, shape, box) : [0, nx, ny];
    if (dx * found[1] + dy * found[2] < 0 && isLess(found, first)) first = found;
  }
  return first;
}

/** @param {Contact} one @param {Contact} other */
function isLess(one, other) {
  if (one[0] !== other[0]) return one[0] < other[0];
  return one[1] === other[1] ? one[2] < other[2] : one[1] < other[1];
}

/** @param {number} speed @param {number} seconds */
function faded(speed, seconds) {
  const left = speed * Math.max(1 - seconds / PUSH_SECONDS, 0);
  return Math.abs(left) > STILL ? left : 0;
}
