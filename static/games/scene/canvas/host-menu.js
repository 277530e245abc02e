/** The host's way to clear or skip someone's drawing. It takes two presses, so a stray one is safe. */

import { element } from "../../../ui/dom.js";
import { t } from "../../../ui/language.js";
import { button, icon } from "./tools.js";

/** @param {(what: "wipe" | "skip") => void} act */
export function hostMenu(act) {
  /** @param {boolean} isOpen */
  const open = (isOpen) => {
    choices.hidden = !isOpen;
    flag.setAttribute("aria-expanded", String(isOpen));
  };
  /** @param {string} words @param {"wipe" | "skip"} what */
  const choice = (words, what) => {
    const onclick = () => {
      act(what);
      flag.focus();
      open(false);
    };
    return element("button", { type: "button", onclick }, words);
  };
  const flag = button(t("Clear or skip this drawing"), () => open(choices.hidden), icon("flag"));
  const choices = element("div", {}, choice(t("Clear"), "wipe"), choice(t("Skip"), "skip"));
  open(false);
  return { dom: element("div", { className: "canvas-host" }, flag, choices), open };
}
