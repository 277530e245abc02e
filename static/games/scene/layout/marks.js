/** What buttons and bars show beside their words, so that colour is never the only signal. */

import { element } from "../../../ui/dom.js";
import { t } from "../../../ui/language.js";

const SHAPES = [t("Triangle"), t("Diamond"), t("Circle"), t("Square"), t("Star"), t("Hexagon")];
/** @type {Record<string, string>} */
const VERDICTS = { right: t("Correct"), wrong: t("Wrong") };

/** @param {HTMLElement} owner It gets the answer's colour, and its state's. */
export function marks(owner) {
  const shape = element("span", { className: "l-shape", role: "img" });
  const verdict = element("span", { className: "l-verdict", role: "img" });
  const update = (/** @type {{answer?: number, state?: string}} */ { answer, state = "" }) => {
    Object.assign(owner.dataset, { answer: answer ?? "", state });
    Object.assign(shape, { hidden: answer === undefined, ariaLabel: SHAPES[answer ?? 0] });
    Object.assign(verdict, { hidden: !VERDICTS[state], ariaLabel: VERDICTS[state] });
  };
  return { shape, verdict, update };
}
