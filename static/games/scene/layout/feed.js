/**
 * A log that stays at its newest line, unless its reader has scrolled back.
 *
 * @import {Widget} from "./widgets.js"
 */

import { element } from "../../../ui/dom.js";
import { t } from "../../../ui/language.js";

const AT_END_PIXELS = 8;

/** @returns {Widget} */
export function feed() {
  const slot = element("div", { role: "log" });
  const dom = element("div", {}, slot);
  /** @type {number | null} Null at the end. A move in the page would lose the browser's own. */
  let scrolledTo = null;
  let settledAt = 0;
  slot.onscroll = () => {
    const { scrollTop, scrollHeight, clientHeight } = slot;
    if (scrollTop === settledAt) return;
    settledAt = scrollTop;
    scrolledTo = scrollHeight - clientHeight - scrollTop > AT_END_PIXELS ? scrollTop : null;
  };
  return {
    dom,
    slot,
    update({ label }) {
      slot.ariaLabel = label ?? t("Latest");
    },
    settle() {
      if (dom.closest(".l-main")) slot.tabIndex = 0;
      slot.scrollTop = scrolledTo ?? slot.scrollHeight;
      settledAt = slot.scrollTop;
    },
  };
}
