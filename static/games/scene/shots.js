/**
 * A gun's shell carries what to play as it leaves and lands, so the server sends no effect for
 * either. engine/scene/guns.py declares them.
 *
 * @import {Frame} from "../contract.js"
 * @import {PoseTrack} from "./poses.js"
 * @import {Entry, SceneView} from "./view.js"
 * @typedef {{place: number[], sound?: string, sparks?: number[]}} Played
 * @typedef {[ticks: number, sound: string | null, sparks: number[] | null]} Shot
 */

/** Whether a node that has just been shown is a shell that was fired in that frame. @param {Entry} entry @param {SceneView} view */
function wasJustFired({ id, fields }, view) {
  const left = (view.poses.get(id)?.movingUntil ?? 0) - view.step;
  // A server that has fallen behind takes two steps for one frame.
  return left >= (fields?.shot?.[0] ?? Infinity) - 1;
}

/**
 * The shells that were fired in the newest frame, each with its pose as it left.
 * @param {SceneView} view @param {{entry: Entry, old?: Entry}[]} changes
 */
export function justFired(view, changes) {
  return changes.flatMap(({ entry, old }) => {
    const start = !old && wasJustFired(entry, view) && view.poses.get(entry.id)?.at(view.step);
    return start ? [{ entry, start }] : [];
  });
}

export class Shots {
  /** @type {Map<number, {track: PoseTrack, sparks: number[]}>} */
  #flying = new Map();
  #view;

  /** @param {SceneView} view */
  constructor(view) {
    this.#view = view;
  }

  /**
   * @param {Frame} frame @param {ReturnType<SceneView["apply"]>} changes
   * @returns {(Played & {id: number})[]} Each with its shell.
   */
  follow({ step, keyframe }, changes) {
    const view = this.#view;
    const played = [];
    if (keyframe) this.#flying.clear();
    for (const [id, { track, sparks }] of this.#flying) {
      if (view.poses.get(id) === track) continue;
      this.#flying.delete(id);
      const { x, y } = track.at(step - 0.5);
      if (step < track.movingUntil) played.push({ id, place: [x, y], sparks });
    }
    for (const { entry, old } of changes) {
      /** @type {Shot | undefined} */
      const shot = entry.fields?.shot;
      const track = view.poses.get(entry.id);
      if (old || !shot || !track) continue;
      const [, sound, sparks] = shot;
      const { x, y } = track.at(step);
      if (sparks) this.#flying.set(entry.id, { track, sparks });
      if (sound && !keyframe && wasJustFired(entry, view))
        played.push({ id: entry.id, place: [x, y], sound });
    }
    return played;
  }
}
