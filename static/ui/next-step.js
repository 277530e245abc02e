/**
 * Where the playlist has got to, and so what the host's main button does and says.
 * @import {UiState} from "./game.js"
 */

import { t } from "./language.js";
import { contenders } from "./participants.js";
import { titleOf } from "./presets.js";

/** Whether a vote or a champion takes the waiting room's place. @param {UiState["lobby"]} lobby */
export const showsCard = ({ playlist }) => Boolean(playlist?.vote || playlist?.champion);

/** @param {UiState} state @returns {{type: "start" | "continue", label: string}} */
export function nextStep(state) {
  const { phase, playlist } = state.lobby;
  const finished = phase === "FINISHED";
  const entry = playlist?.setUp ? undefined : playlist?.entries.find((each) => !each.withdrawn);
  const isLast = playlist?.champion || (playlist?.played && playlist.entries.length && !entry);
  if (finished && isLast) return { type: "continue", label: t("Show the champion") };
  if (!entry) return { type: "start", label: finished ? t("Play again") : t("Start") };
  if (entry.vote) return { type: "start", label: t("Start the vote") };
  // The waiting room is where teams are picked, and where more people can come.
  const mustGather = entry.teams || contenders(state).length < (entry.minPlayers ?? 0);
  const label = t("Next: {game}", { game: titleOf(entry) });
  return { type: mustGather ? "continue" : "start", label };
}
