/** Places on a live board: the twin of engine/standings.py. Final results come with their own. */

/**
 * Best first, with equals sharing a place and keeping their order. Whoever was kicked is last.
 *
 * @template {{score: number, kicked?: boolean}} T
 * @param {T[]} entries
 * @returns {(T & {place: number})[]}
 */
export function ranked(entries) {
  const worth = (/** @type {T} */ { score, kicked }) => (kicked ? -Number.MAX_VALUE : score);
  const ordered = [...entries].sort((one, other) => worth(other) - worth(one));
  let place = 1;
  return ordered.map((entry, index) => {
    if (worth(entry) !== worth(ordered[place - 1])) place = index + 1;
    return { ...entry, place };
  });
}
