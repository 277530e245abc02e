/** A canvas's resolution, on a made-up machine and clock. */

import { Resolution } from "../../static/render/resolution.js";

/**
 * The densities that each spell goes through. In one, a frame's script takes `script` ms, its
 * pixels `raster` ms at a density of 1, and frames begin at least `gap` ms apart.
 */
export function densities(full, least, spells) {
  const resolution = new Resolution();
  let now = 0;
  return spells.map(({ seconds, script = 1, raster, gap = 1000 / 60 }) => {
    const seen = [];
    for (const until = now + 1000 * seconds; now < until;) {
      const density = resolution.density(full, now);
      if (density !== seen.at(-1)) seen.push(density);
      const ended = now + script + raster * density ** 2;
      resolution.note({ began: now, drawn: now + script, ended }, full, least);
      now = Math.max(ended, now + gap);
    }
    return seen;
  });
}
