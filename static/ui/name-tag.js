/** A person as every list shows them: look, name and marks. */

import { element, nameText } from "./dom.js";
import { swatch } from "./swatch.js";
import { t } from "./language.js";

/**
 * @param {{name: string, look?: number, teamName?: string, bot?: boolean, away?: boolean, left?: boolean}} person
 * @param {(string | false)[]} marks Further ones, such as "host".
 */
export function nameTag({ name, look, teamName, bot, away, left }, ...marks) {
  const badges = [teamName, ...marks, bot && t("bot"), away && t("away"), left && t("left")];
  return element(
    "span",
    { className: "name-tag" },
    look !== undefined && swatch(look),
    nameText(name),
    ...badges.map((mark) => mark && element("span", { className: "badge" }, mark)),
  );
}
