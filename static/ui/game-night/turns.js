/**
 * Taking turns: the switch for only watching, and word of a seat that has come or gone.
 *
 * @import {UiState} from "../game.js"
 * @import {Actions} from "./index.js"
 */

import { byId } from "../dom.js";
import { t } from "../language.js";
import { showsCard } from "../next-step.js";
import { participants } from "../participants.js";
import { sound } from "../sound.js";
import { toast } from "../toast.js";
import { turn } from "../visitor.js";
import { toggle } from "./controls.js";

export class Turns {
  #onlyWatch;

  /** @param {Actions} actions */
  constructor({ send }) {
    this.#onlyWatch = toggle(t("Only watch"), (passing) => send({ type: "pass", passing }));
    byId("roster").after(this.#onlyWatch.dom);
  }

  /** @param {UiState | null} state */
  show(state) {
    const own = state && participants(state).find(({ id }) => id === state.id);
    this.#onlyWatch.dom.hidden = !own;
    if (state && !own) turn.value = null;
    if (!state || !own) return;
    const [seated, passes] = [state.players.has(own.id), Boolean(own.passes)];
    const waits = !seated && !passes;
    this.#onlyWatch.input.checked = passes;
    if (showsCard(state.lobby)) return; // the next game's seats are not known yet
    const before = turn.value;
    turn.value = { waits, seated, passes };
    if (seated && before?.waits) {
      toast("news", t("It is your turn: you have a seat."));
      sound.play("pop");
    } else if (waits && !before?.waits) {
      toast("news", t("There are more people than seats, so you watch until it is your turn."));
    } else if (seated && passes && !before?.passes) {
      toast("news", t("You will only watch from the next match on."));
    }
  }
}
