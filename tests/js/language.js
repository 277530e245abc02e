/** Runs ui/language.js on a catalogue. */

import { translated } from "../../static/ui/language.js";

export const translate = (phrases, catalogue) => phrases.map((it) => translated(it, catalogue));
