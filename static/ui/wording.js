/** Formats scores, places, times and names. */

import { language, t } from "./language.js";

const ORDINALS = new Intl.PluralRules(language, { type: "ordinal" });
const FIGURES = new Intl.NumberFormat(language, { numberingSystem: "latn" });

/** A score or an amount, as accounts/formats.py writes it: 2,984. */
export const figure = (number = 0) => FIGURES.format(number);

/** A language translates only the forms that its own rule picks. @param {number} place */
export function ordinal(place) {
  const form = ORDINALS.select(place);
  if (form === "one") return t("{place}st", { place });
  if (form === "two") return t("{place}nd", { place });
  return form === "few" ? t("{place}rd", { place }) : t("{place}th", { place });
}

/** @param {number} seconds */
export function minutes(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

const [BOT, AWAY] = [t("bot"), t("away")];

/** For a canvas, which has no badges. @param {{name: string, bot?: boolean, away?: boolean}} player */
export const markedName = ({ name, bot, away }) =>
  bot || away ? `${name} · ${bot ? BOT : AWAY}` : name;
