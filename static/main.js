/**
 * The home page and the game are one page. This moves between them, and keeps the address and the
 * tab's token up to date, so that a reload lands where the player was.
 *
 * A lobby has a history entry of its own, whose state holds its `place`, just after the home
 * page's. So Back stays on this page, which can ask first, and Forward knows where it leads.
 * The two entries share a `pair` id, which tells them from older ones of the same tab.
 *
 * @import {Message} from "./games/contract.js"
 * @typedef {{code: string, watching: boolean, screen?: boolean}} Place
 */

import { byId } from "./ui/dom.js";
import { Game } from "./ui/game.js";
import { Home } from "./ui/home.js";
import { codeHidden, lastPair, seat, turn, visitor } from "./ui/visitor.js";
import { LeavePrompt } from "./ui/leave-prompt.js";
import { NameField } from "./ui/name.js";
import { navigateByGamepad } from "./ui/gamepad-menu.js";

const SEAT_LOST = ["PLAYER_GONE", "UNKNOWN_TOKEN"];

const name = new NameField();
const game = new Game(name, { onLeave: () => goHome(), onHideCode: showPlace });
const home = new Home(name, { enter, goTo, preload: (renderer) => game.preload(renderer) });
const leavePrompt = new LeavePrompt({
  onStay: () => admitted && showPlace(),
  onLeave: () => (game.wouldClose ? showHome() : goHome()),
});
/** @type {Place} The lobby that this tab is in, or is trying to get into. */
let place = { code: "", watching: false };
let admitted = false;

/**
 * @param {Message} request
 * @param {(refusal: Message) => void} [onRefused] Called if the join fails.
 * @param {boolean} [screen] Whether to ask to be one more big screen.
 */
function enter(request, onRefused = goHome, screen = false) {
  admitted = false;
  place = { code: request.code ?? "", watching: request.type === "watch" };
  home.wait();
  game.enter(request, {
    joined({ code, token, sitsOut, watching: seatless }) {
      admitted = true;
      const watching = seatless && !sitsOut;
      screen &&= watching;
      place = { code, watching, screen };
      if (screen) game.send({ type: "screen" });
      if (seat.value?.token !== token) turn.value = null;
      seat.value = { ...place, token, guest: !visitor.account };
      if (!leavePrompt.open) showPlace();
      name.setInUse(!watching);
      home.hide();
    },
    ended(refusal) {
      if (admitted) goHome(refusal);
      else if (refusal.reason === "USERNAME_TAKEN" && name.addNumber())
        enter({ ...request, name: name.value }, onRefused);
      else onRefused(refusal);
    },
  });
}

/**
 * Go to a lobby by this tab's token, or else by its code, which also finds a seat that is held.
 * @param {Place} wanted
 * @param {(refusal: Message) => void} [onRefused] If given, a refused token is the end of it.
 */
function goTo({ code, watching, screen }, onRefused) {
  const byCode = () =>
    watching
      ? enter({ type: "watch", code }, goHome, screen)
      : enter({ type: "join", code, name: name.value, wait: true });
  const held = seat.value;
  // A guest's token may be someone else's after a sign-in. The lobby knows whose the seat is.
  if (held?.code !== code || (held.guest && visitor.account)) return byCode();
  enter(
    { type: "resume", token: held.token },
    onRefused ?? ((refusal) => (SEAT_LOST.includes(refusal.reason) ? byCode() : goHome(refusal))),
    screen,
  );
}

function showPlace() {
  const pair = history.state?.place ? history.state.pair : Date.now();
  lastPair.value = pair ?? null;
  if (!history.state?.place) {
    history.replaceState({ ...history.state, pair }, "", "/");
    history.pushState(history.state, "");
  }
  const address = `/play/${place.code}${place.screen ? "?screen=1" : place.watching ? "?watch=1" : ""}`;
  history.replaceState({ ...history.state, place }, "", codeHidden.value ? "/" : address);
}

/** Give up the seat. @param {Message} [refusal] */
function goHome(refusal) {
  game.leave();
  seat.value = null;
  // After signing out, the page itself holds the last person's name.
  if (refusal?.reason === "SIGNED_OUT") {
    history.replaceState({ signedOut: refusal }, "", "/");
    return location.reload();
  }
  showHome(refusal);
}

/** A seat that was not given up is held, as after a lost connection. @param {Message} [refusal] */
function showHome(refusal) {
  admitted = false;
  game.disconnect();
  leavePrompt.close();
  name.setInUse(false);
  history.replaceState({ ...history.state, place: null }, "", "/");
  home.show(refusal, place.code);
}

/** Whether Back led here from the tab's lobby. Resuming would trap whoever is on the way out. */
function wentBackPastLobby() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  return load?.type !== "navigate" && (history.state?.pair ?? null) !== lastPair.value;
}

function arrive() {
  const { code } = byId("home").dataset;
  const held = seat.value;
  if (held && wentBackPastLobby()) return showHome();
  const query = new URLSearchParams(location.search);
  const screen = query.has("screen");
  if (code) return goTo({ code, watching: screen || query.has("watch"), screen });
  if (held) return goTo(held, () => goHome());
  const { signedOut, ...state } = history.state ?? {};
  history.replaceState(state, "");
  home.show(signedOut);
}

addEventListener("popstate", ({ state }) => {
  const modal = byId("modal", HTMLDialogElement);
  if (admitted && state?.place) leavePrompt.close();
  else if (modal.open) {
    modal.close();
    history.forward(); // after a new entry made without a click, Chrome's Back would skip the page
  } else if (admitted) leavePrompt.ask(game.wouldClose);
  else if (state?.place) goTo(state.place);
  else showHome();
});
// A page that the Back button restores may belong to someone who has since signed out.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
navigateByGamepad();
arrive();
