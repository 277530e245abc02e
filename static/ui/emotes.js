/** The emotes, by their number on the wire. */

import { t } from "./language.js";

export const EMOTES = [
  { emoji: "👋", name: t("Wave") },
  { emoji: "👍", name: t("Thumbs up") },
  { emoji: "😂", name: t("Laugh") },
  { emoji: "😮", name: t("Wow") },
  { emoji: "😢", name: t("Sad") },
  { emoji: "😡", name: t("Angry") },
  { emoji: "🎉", name: t("Party") },
  { emoji: "❤️", name: t("Heart") },
];
