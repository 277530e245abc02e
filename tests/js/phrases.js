import { inLanguage } from "../../static/games/scene/phrases.js";

export const translateAll = (texts, catalogue) => texts.map((text) => inLanguage(text, catalogue));
