/** Opens the leaderboard, stats and match pages over the game, so that the seat is kept. */

import { onKeyDown } from "../input/keys.js";
import { byId, element, setText } from "./dom.js";
import { t } from "./language.js";

/** @param {() => string} mode The one being played, which the leaderboard opens on. */
export function openLinksOverGame(mode) {
  const modal = byId("modal", HTMLDialogElement);
  // An iframe left in place would add to the history, and go on playing a replay.
  modal.onclose = () => modal.querySelector("iframe")?.remove();
  modal.addEventListener("click", ({ target }) => target === modal && modal.close());
  byId("game").addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a[data-over-game]");
    if (!(link instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    const address = new URL(link.href);
    address.searchParams.set("embed", "1");
    if (link.hasAttribute("data-for-mode")) address.searchParams.set("mode", mode());
    const frame = element("iframe", { src: address.href, title: link.text });
    frame.onload = () =>
      frame.contentWindow &&
      onKeyDown(frame.contentWindow, ({ code }) => code === "Escape" && modal.close());
    setText(byId("modal-title"), link.text);
    modal.append(frame);
    modal.showModal();
  });
}

/** @param {string} key A match's. */
export function matchLink(key) {
  const link = element("a", { href: `/matches/${key}` }, t("Match page"));
  link.toggleAttribute("data-over-game");
  return link;
}
