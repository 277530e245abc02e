/** Reports a drawing, or for the host clears or skips it. It takes two presses, so a stray one is safe. */

import { element } from "../../../ui/dom.js";
import { t } from "../../../ui/language.js";
import { button, icon } from "./tools.js";

/** @param {(what: "wipe" | "skip" | "report") => void} act */
export function flagMenu(act) {
  /** @param {boolean} isOpen */
  const open = (isOpen) => {
    choices.hidden = !isOpen;
    flag.setAttribute("aria-expanded", String(isOpen));
  };
  /** @param {string} words @param {"wipe" | "skip" | "report"} what */
  const choice = (words, what) => {
    const onclick = () => {
      flag.focus();
      act(what);
      open(false);
    };
    return element("button", { type: "button", onclick }, words);
  };
  const onFlag = () => (isHost ? open(choices.hidden) : act("report"));
  const flag = button(t("Report this drawing"), onFlag, icon("flag"));
  const choices = element(
    "div",
    {},
    choice(t("Clear"), "wipe"),
    choice(t("Skip"), "skip"),
    choice(t("Report"), "report"),
  );
  let isHost = false;
  /** @param {boolean} hosting */
  const setHost = (hosting) => {
    if (hosting === isHost) return;
    isHost = hosting;
    flag.title = isHost ? t("Clear, skip or report this drawing") : t("Report this drawing");
    flag.setAttribute("aria-label", flag.title);
    open(false);
  };
  open(false);
  return { dom: element("div", { className: "canvas-flag" }, flag, choices), open, setHost };
}
