/** The browser's decoder of a scene's frames, as tests/js/test_scene_twins.py calls it. */

import { firedFrom } from "../../static/games/scene/motion/own-shells.js";
import { Shots } from "../../static/games/scene/shots.js";
import { SceneView } from "../../static/games/scene/view.js";

/** @typedef {[hex: string, keyframe: boolean]} Step Its frame is empty if none came. */

/** @param {SceneView} view @param {Step} step @param {number} index */
function apply(view, [hex, keyframe], index) {
  const payload = new DataView(Uint8Array.from(Buffer.from(hex, "hex")).buffer);
  return hex ? view.apply({ payload, keyframe, step: 1000 + index, previous: 999 + index }) : [];
}

/** @param {string | undefined} css */
const channels = (css) =>
  css?.match(/[\d.]+/g)?.map((each, at) => Math.round(Number(each) * (at === 3 ? 255 : 1))) ?? null;

/** What a view has after each step. @param {Step[]} steps */
export function decode(steps) {
  const view = new SceneView("1.4");
  return steps.map((step, index) => {
    apply(view, step, index);
    return view.ordered.map(({ id, kind, text, numbers, ...entry }) => [
      id,
      kind
        ? [kind, entry.fields, entry.words, [...(entry.data ?? [])]]
        : [entry.subType, channels(entry.fill), channels(entry.color), text?.text, text?.align],
      numbers,
      Object.values(view.poses.get(id)?.at(1000 + index) ?? [0, 0, 0, 1, 1]),
    ]);
  });
}

/** How many of the frames are refused, each after so many good ones. @param {Step[]} steps @param {[number, Step][]} damaged */
export function refusals(steps, damaged) {
  return damaged.filter(([after, step]) => {
    const view = new SceneView("1.4");
    steps.slice(0, after).forEach((good, index) => apply(view, good, index));
    try {
      apply(view, step, after);
      return false;
    } catch {
      return true;
    }
  }).length;
}

/** A node's pose at fractional steps, once all frames have come. @param {Step[]} steps @param {number} id @param {number[]} times */
export function poses(steps, id, times) {
  const view = new SceneView("1.4");
  steps.forEach((step, index) => apply(view, step, index));
  return times.map((time) => view.poses.get(id)?.at(1000 + time));
}

/** What guns' shells play. @param {Step[]} steps */
export function shots(steps) {
  const view = new SceneView("1.4");
  const all = new Shots(view);
  return steps.flatMap((step, index) => {
    const frame = /** @type {any} */ ({ step: 1000 + index, keyframe: step[1] });
    return all.follow(frame, apply(view, step, index));
  });
}

/** The shells that a player's browser takes for their own. @param {Step[]} steps @param {any} control */
export function ownShells(steps, { node, shells }) {
  const view = new SceneView("1.4");
  return steps.flatMap((step, index) => {
    const changes = apply(view, step, index);
    const body = view.poses.get(node)?.at(view.step);
    return body ? firedFrom(body, shells.guns, view, changes) : [];
  });
}
