/**
 * The bar at the top left: mute, emotes and ping, and their shortcuts.
 *
 * @import {Player} from "../games/contract.js"
 * @import {Send} from "./game.js"
 */

import { isForGame, onKeyDown } from "../input/keys.js";
import { byId, element, setText } from "./dom.js";
import { EMOTES } from "./emotes.js";
import { t } from "./language.js";
import { connectMute } from "./mute.js";
import { toast } from "./toast.js";
import { nameTag } from "./name-tag.js";
import { sound } from "./sound.js";

export class Bar {
  #ping = byId("ping");

  /** @param {Send} send @param {() => boolean} hasShortcuts */
  constructor(send, hasShortcuts) {
    connectMute();
    const [opener, picker] = [byId("emote"), byId("emotes")];
    const showPicker = (/** @type {boolean} */ open) => {
      picker.hidden = !open;
      opener.ariaExpanded = String(open);
    };
    const pick = (/** @type {number} */ emote) => {
      send({ type: "emote", emote });
      if (picker.contains(document.activeElement)) byId("stage").focus();
      showPicker(false);
    };
    opener.onclick = () => showPicker(picker.hidden);
    byId("stage").addEventListener("pointerdown", () => showPicker(false));
    picker.append(
      ...EMOTES.map(({ emoji, name }, emote) =>
        element(
          "button",
          {
            type: "button",
            ariaLabel: name,
            title: `${name} (${emote + 1})`,
            onclick: () => pick(emote),
          },
          emoji,
        ),
      ),
    );
    // After a click, Space must go back to the game rather than press the same button again.
    opener.parentElement?.addEventListener(
      "click",
      ({ detail }) => detail && byId("stage").focus(),
    );
    onKeyDown(window, (event) => {
      if (event.repeat || !hasShortcuts() || !isForGame(event)) return;
      const emote = EMOTES.findIndex((_, index) => event.code === `Digit${index + 1}`);
      if (emote >= 0) pick(emote);
      else if (event.code === "KeyM" || event.key === "m") byId("mute").click();
    });
  }

  /** @param {number} roundTrip In milliseconds. */
  showPing(roundTrip) {
    setText(this.#ping, roundTrip ? t("{count} ms", { count: Math.ceil(roundTrip) }) : "");
  }

  /** @param {Player | undefined} player @param {number} emote */
  showEmote(player, emote) {
    if (!player) return;
    toast("chatter", nameTag(player), element("span", { className: "emote" }, EMOTES[emote].emoji));
    sound.play("pop", { volume: 0.5 });
  }
}
