/**
 * Counts down to a tick of the game's own clock, so it is right after a reload and in a replay.
 *
 * @import {Context, Widget} from "./widgets.js"
 */

import { announce } from "../../../ui/announcer.js";
import { element, setText } from "../../../ui/dom.js";
import { plural, t } from "../../../ui/language.js";
import { minutes } from "../../../ui/wording.js";

const LONGEST_IN_SECONDS = 99; // the ring holds two digits, so a longer one shows minutes too
const URGENT_SECONDS = 5;
const SPOKEN_SECONDS = 10; // left, when a screen reader is told

/** @param {Context} context @returns {Widget} */
export function countdown({ shell, view }) {
  const dom = element("div", { role: "timer", ariaLabel: t("Time left") });
  let [ends, seconds, shown] = [0, 0, NaN];
  return {
    dom,
    update(fields) {
      [ends, seconds, shown] = [fields.end_tick, fields.seconds ?? 0, NaN];
      dom.classList.toggle("l-long", seconds > LONGEST_IN_SECONDS);
    },
    draw({ clock }) {
      const exact = (ends - view.tick - (clock - view.step)) / shell.rules.stepRate;
      const left = Math.ceil(Math.min(Math.max(exact, 0), seconds));
      if (left === shown) return;
      if (left === SPOKEN_SECONDS && shown > left && shell.me !== null)
        announce(plural("{count} second left.", "{count} seconds left.", left));
      shown = left;
      setText(dom, seconds > LONGEST_IN_SECONDS ? minutes(left) : String(left));
      dom.style.setProperty("--share", String(left / Math.ceil(seconds || 1)));
      dom.classList.toggle("l-urgent", left <= URGENT_SECONDS && seconds > SPOKEN_SECONDS);
    },
  };
}
