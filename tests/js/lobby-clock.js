/** The timeline's clock, for frames that arrive on a made-up one. */

import { Timeline } from "../../static/net/timeline.js";

/** The clock at each [milliseconds, step]. With no step, no frame arrives then. */
export function readings(moments) {
  const timeline = new Timeline({ stepRate: 10, snapshotRate: 10 });
  return moments.map(([now, step]) => {
    if (step !== undefined) timeline.arrive(step, now);
    return timeline.clock(now);
  });
}
