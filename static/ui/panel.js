/**
 * The lobby panel, which is also the menu: who is here, the evening's score and the host's controls.
 * It opens by itself while a lobby waits for people, and closes for the countdown. A big screen
 * has a waiting room of its own instead.
 *
 * @import {Lobby, Message, Player} from "../games/contract.js"
 * @import {Sentence} from "./dom.js"
 * @import {Send, UiState} from "./game.js"
 * @import {NameField} from "./name.js"
 */

import { onKeyDown } from "../input/keys.js";
import { waitingFor } from "./countdown.js";
import { byId, element, nameText, setText, showList } from "./dom.js";
import { showEvening } from "./evening.js";
import { Hosting } from "./hosting.js";
import { messageOf, plural, sentence, t } from "./language.js";
import { visitor } from "./visitor.js";
import { toast } from "./toast.js";
import { nameTag } from "./name-tag.js";
import { nextStep, showsCard } from "./next-step.js";
import { participants, placeInLine } from "./participants.js";
import { titleOf } from "./presets.js";
import { sound } from "./sound.js";

const LISTED_PLAYERS = 250; // every seat of a private lobby, but not a whole arena
const ANNOUNCED_UP_TO = 12; // players; a larger lobby would announce too many joins and leaves

/** @type {Record<string, string>} */
const PART_MARKS = { watching: t("watching"), kicked: t("kicked") };

/** @param {number} id @param {Lobby} lobby */
function roleOf(id, { host, owner }) {
  if (id === host) return id === owner ? t("host") : t("stand-in host");
  return id === owner ? t("owner") : "";
}

/** Tell someone who has gained or lost the host's controls. @param {UiState} before @param {UiState} now */
function announceRole(before, now) {
  const { lobby, hosting, owning } = now;
  if (before.hosting === hosting && before.owning === owning) return;
  const owner = participants(now).find(({ id }) => id === lobby.owner)?.name ?? t("The owner");
  const [start, name, end] = hosting
    ? sentence("{name} is not around, so you stand in as host.", owner)
    : sentence("{name} is now the host.", owner);
  const words = owning ? [t("You are now the host.")] : [start, nameText(name), end];
  toast("news", element("span", {}, ...words));
}

/** @param {Player} player @param {Sentence} words */
const toastAbout = (player, [start, , end = ""]) =>
  toast("chatter", start.trim(), nameTag(player), end.trim());

export class Panel {
  #panel = byId("panel");
  #newName = byId("new-name", HTMLInputElement);
  #send;
  #nameField;
  #hosting;
  /** @type {UiState | null} */
  #state = null;
  #period = "";
  #name = "";
  #renaming = false;

  /** @param {Send} send @param {NameField} nameField */
  constructor(send, nameField) {
    this.#nameField = nameField;
    this.#send = send;
    this.#hosting = new Hosting(send);
    byId("start").onclick = () => this.start();
    byId("menu").onclick = () => this.open(this.#panel.hidden);
    byId("close-panel").onclick = () => this.open(false);
    // On a phone the menu would cover the results.
    byId("end").addEventListener("click", () => this.open(false));
    const picker = this.#panel.querySelector(".languages");
    picker?.addEventListener("toggle", () => picker.scrollIntoView({ block: "nearest" }));
    onKeyDown(window, ({ code }) => {
      if (code !== "Escape" || !this.#state || document.querySelector("dialog[open]")) return;
      this.open(this.#panel.hidden);
      if (!this.#panel.hidden) byId("close-panel").focus();
    });
    byId("rename").onsubmit = (event) => {
      event.preventDefault();
      this.#renaming = true;
      send({ type: "rename", name: this.#newName.value });
    };
  }

  reset() {
    this.#state = null;
    this.#period = "";
    this.open(false);
    this.#hosting.reset();
  }

  /** Start a match, or go on through the playlist. */
  async start() {
    if ((await this.settled()) && this.#state) this.#send({ type: nextStep(this.#state).type });
  }

  /** Wait until the server has the host's settings. False, and shown, if one cannot be used. */
  async settled() {
    const accepted = await this.#hosting.settle();
    const field = this.#hosting.rejectedField();
    if (!field) return accepted;
    this.open(true);
    field.closest("details")?.setAttribute("open", "");
    field.focus();
    field.parentElement?.scrollIntoView({ block: "center" });
    return false;
  }

  /** True if an error is shown beside the setting that caused it. @param {Message} error */
  explains(error) {
    return this.#hosting.takeRefusal(messageOf(error)) && !this.#panel.hidden;
  }

  /** @param {UiState} state */
  show(state) {
    const { lobby, startsIn, id, watching, screen } = state;
    if (this.#state) announceRole(this.#state, state);
    this.#state = state;
    const cameLate =
      lobby.phase === "FINISHED" &&
      !(lobby.public || watching || lobby.results?.standings.some((each) => each.id === id));
    const hasCard = showsCard(lobby);
    const gathering = !hasCard && (cameLate || (lobby.phase === "WAITING" && startsIn === null));
    // A public lobby's next match comes by itself, and must not close a menu that is being read.
    const stage = gathering ? "gathering" : lobby.public ? "playing" : `match ${lobby.match}`;
    const usual = screen ? `big screen ${startsIn === null} ${lobby.phase}` : stage;
    const period = hasCard ? `card ${lobby.phase}` : usual;
    if (period !== this.#period) this.open(gathering && !screen);
    else if (!this.#panel.hidden) this.#fill(state);
    this.#hosting.show(state); // also while closed, since Start may be waiting for it
    this.#period = period;
  }

  /** Say who came and went. @param {Message} roster @param {ReadonlyMap<number, Player>} before @param {Lobby} lobby */
  announceRoster(roster, before, lobby) {
    if (before.size > ANNOUNCED_UP_TO || lobby.endless) return;
    const sittingOut = new Set(
      [...(lobby.line ?? []), ...(lobby.passing ?? [])].map((it) => it.id),
    );
    for (const player of roster.players) {
      if (player.bot || before.has(player.id) || sittingOut.has(player.id)) continue;
      toastAbout(player, sentence("{name} joined"));
      sound.play("pop");
    }
    for (const { id, why } of roster.gone) {
      const player = before.get(id);
      if (player && !player.bot && why !== "sitsOut")
        toastAbout(
          { ...player, away: false },
          why === "kicked" ? sentence("{name} was removed") : sentence("{name} left"),
        );
    }
  }

  /** @param {boolean} open */
  open(open) {
    if (!open && this.#panel.contains(document.activeElement)) byId("stage").focus();
    this.#panel.hidden = !open;
    byId("menu").ariaExpanded = String(open);
    if (open && this.#state) this.#fill(this.#state);
  }

  /** @param {UiState} state */
  #fill(state) {
    const { lobby } = state;
    setText(byId("panel-title"), titleOf(lobby));
    setText(
      byId("panel-status"),
      waitingFor(state) || (lobby.public ? t("Public lobby") : t("Private lobby")),
    );
    this.#fillRoster(state);
    this.#fillName(state);
    this.#fillEvening(lobby);
    byId("tv-tip").hidden = !state.hosting || Boolean(lobby.screens?.length);
  }

  /** @param {UiState} state */
  #fillRoster({ lobby, players, id, hosting }) {
    const seated = [...players.values()].sort((a, b) => Number(a.bot ?? 0) - Number(b.bot ?? 0));
    const taken = seated.filter(({ bot }) => !bot).length;
    const { line = [], passing = [] } = lobby;
    const watching = lobby.spectators - line.length;
    const notes = [
      t("{taken} of {seats}", { taken, seats: lobby.maxPlayers }),
      line.length && plural("{count} in line", "{count} in line", line.length),
      watching && plural("{count} watching", "{count} watching", watching),
      lobby.locked && t("locked"),
    ];
    setText(byId("seats"), notes.filter(Boolean).join(" · "));
    const rows = [
      ...seated.slice(0, LISTED_PLAYERS).map((person) => ({ person, part: "" })),
      ...line.map((person, index) => ({ person, part: placeInLine(index) })),
      ...[...passing, ...(lobby.watchers ?? [])].map((person) => ({ person, part: "watching" })),
      ...((hosting && lobby.kicked) || []).map((person) => ({ person, part: "kicked" })),
    ].map((row) => ({
      ...row,
      own: row.person.id === id,
      role: row.part === "kicked" ? "" : roleOf(row.person.id, lobby),
      removable: hosting && ![id, lobby.owner].includes(row.person.id) && !("bot" in row.person),
    }));
    showList(byId("roster"), rows, ({ person, part, own, role, removable }) => {
      const [type, label] = part === "kicked" ? ["unkick", t("Let back")] : ["kick", t("Kick")];
      const name =
        person.name || (lobby.screens?.includes(person.id) ? t("Big screen") : t("Spectator"));
      const onclick = () => {
        this.#send({ type, playerId: person.id });
        byId("close-panel").focus({ preventScroll: true }); // this button is about to go
      };
      return element(
        "li",
        { className: own ? "you" : "" },
        nameTag({ ...person, name }, own && t("you"), role, PART_MARKS[part] ?? part),
        removable &&
          element(
            "button",
            { type: "button", className: "quiet", ariaLabel: `${label} ${name}`, onclick },
            label,
          ),
      );
    });
  }

  /** @param {UiState} state */
  #fillName(state) {
    const { lobby } = state;
    const name = participants(state).find(({ id }) => id === state.id)?.name;
    byId("rename").hidden =
      !name || visitor.account || Boolean(lobby.generatedNames) || lobby.phase === "ACTIVE";
    if (!name || name === this.#name) return;
    this.#name = this.#newName.value = name;
    if (this.#renaming && !lobby.generatedNames) {
      this.#nameField.value = name;
      this.#nameField.setInUse(true);
    }
    this.#renaming = false;
  }

  /** @param {Lobby} lobby */
  #fillEvening(lobby) {
    const { evening = [], results } = lobby;
    byId("evening-part").hidden = evening.length === 0;
    showEvening(byId("evening"), lobby);
    Object.assign(byId("last-match"), {
      hidden: !results,
      href: `/matches/${results?.key}#replay`,
    });
  }
}
