/**
 * The host's controls. The form is generated from the game's own settings, sends each change at
 * once, and otherwise shows only what the server has accepted. A value that cannot be sent, or that
 * the server refuses, stays in its field with the reason.
 *
 * @import {Player} from "../games/contract.js"
 * @import {ContentPicker} from "./content.js"
 * @import {Send, UiState} from "./game.js"
 * @import {Preset, Setting, Value} from "./presets.js"
 * @typedef {HTMLInputElement | HTMLSelectElement} Field
 */

import { byId, element, setText, showList } from "./dom.js";
import { t } from "./language.js";
import { nextStep } from "./next-step.js";
import { participants } from "./participants.js";
import { BIG_SCREEN_SEATS, presets, roomFor } from "./presets.js";

const UP_FRONT = ["maxPlayers", "bots"];
const ANSWER_MS = 5000; // a command is retried for 4 s

/** @param {Setting} setting @returns {Field} */
function makeField({ kind, value, low, high, choices }) {
  if (kind === "bool") return element("input", { type: "checkbox", role: "switch" });
  if (choices.length) {
    const options = choices.map(([choice, label]) => new Option(label, choice));
    return element("select", {}, value === null && new Option(t("Automatic"), ""), ...options);
  }
  const placeholder = String(value ?? t("Automatic"));
  if (kind === "str") return element("input", { placeholder });
  return element("input", {
    type: "number",
    min: String(low),
    max: String(high),
    step: kind === "int" ? "1" : "any",
    placeholder,
  });
}

/** @param {Setting} setting @param {Field} field @returns {Value} Null leaves it to the preset. */
function readField({ kind }, field) {
  if (kind === "bool") return /** @type {HTMLInputElement} */ (field).checked;
  return field.value === "" ? null : kind === "str" ? field.value : Number(field.value);
}

/** @param {Record<string, Value>} settings */
const inOrder = (settings) => JSON.stringify(settings, Object.keys(settings).sort());

export class Hosting {
  #form = byId("match-config", HTMLFormElement);
  #choice = byId("preset", HTMLSelectElement);
  #locked = byId("locked", HTMLInputElement);
  #generatedNames = byId("generated-names", HTMLInputElement);
  #chat = byId("chat-allowed", HTMLInputElement);
  #heir = byId("heir", HTMLSelectElement);
  /** @type {Preset | undefined} */
  #preset;
  /** @type {Map<Setting, Field>} */
  #fields = new Map();
  /** @type {Record<string, Value>} */
  #chosen = {};
  /** @type {Map<Preset | undefined, Record<string, Value>>} What each game had when it was left. */
  #remembered = new Map();
  #people = 0;
  #isBigScreen = false;
  /**
   * From sending a change until the server accepts or refuses it.
   * @type {{changed?: Setting, timer: number, listeners: ((accepted: boolean) => void)[]} | null}
   */
  #awaiting = null;
  #refusals = 0;
  /** @type {Promise<ContentPicker> | undefined} Loaded for the first game that needs it. */
  #picker;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    byId("end").onclick = () => send({ type: "end" });
    this.#locked.onchange = () => send({ type: "options", locked: this.#locked.checked });
    this.#generatedNames.onchange = () =>
      send({ type: "options", generatedNames: this.#generatedNames.checked });
    this.#chat.onchange = () => send({ type: "options", chat: this.#chat.checked });
    this.#form.onsubmit = (event) => event.preventDefault();
    this.#choice.onchange = () => {
      const preset = presets[this.#choice.selectedIndex];
      const seats = Math.max(
        Number(this.#chosen.maxPlayers ?? 0),
        this.#isBigScreen ? BIG_SCREEN_SEATS : 0,
      );
      const room = seats < this.#people ? {} : roomFor(preset, seats); // the server makes more
      const settings = { ...room, ...this.#remembered.get(preset) };
      this.#remembered.set(this.#preset, this.#chosen);
      this.#configure(preset, settings);
    };
    byId("handover").onsubmit = (event) => {
      event.preventDefault();
      send({ type: "handover", playerId: Number(this.#heir.value) });
      byId("close-panel").focus({ preventScroll: true }); // these controls are about to go
    };
  }

  reset() {
    this.#remembered.clear();
    this.#answered(false);
    this.#build(undefined);
  }

  /**
   * Wait until no change is on its way. What was refused is sent again, as the reason may have gone.
   * @returns {Promise<boolean>} Whether the server accepted it.
   */
  async settle() {
    for (const [setting, field] of this.#fields)
      if (field.validity.customError) this.#change(setting, field);
    const awaiting = this.#awaiting;
    return !awaiting || new Promise((resolve) => awaiting.listeners.push(resolve));
  }

  /** True if it is about a value that the host typed. @param {string} message */
  takeRefusal(message) {
    const setting = this.#awaiting?.changed;
    const field = setting && this.#fields.get(setting);
    this.#answered(false);
    if (!field || setting.kind === "bool") return false;
    field.setCustomValidity(message);
    return !this.#check(setting, field);
  }

  /** @param {boolean} accepted */
  #answered(accepted) {
    clearTimeout(this.#awaiting?.timer);
    for (const listener of this.#awaiting?.listeners ?? []) listener(accepted);
    this.#awaiting = null;
  }

  /** The first field whose value cannot be used. */
  rejectedField() {
    return [...this.#fields].find(([setting, field]) => !this.#check(setting, field))?.[1];
  }

  /** @param {UiState} state */
  show(state) {
    const { lobby, id, hosting, owning, startsIn, refusals, screen } = state;
    this.#isBigScreen = screen;
    const playing = lobby.phase === "ACTIVE";
    byId("hosting").hidden = !hosting;
    byId("start").hidden = !hosting || playing || startsIn !== null || !!lobby.playlist?.vote;
    setText(
      byId("start"),
      lobby.playlist?.entries.length || lobby.playlist?.champion
        ? nextStep(state).label
        : t("Start"),
    );
    byId("end").hidden = !hosting || !playing;
    this.#locked.checked = Boolean(lobby.locked);
    this.#generatedNames.checked = Boolean(lobby.generatedNames);
    this.#generatedNames.disabled = this.#generatedNames.checked && !owning;
    this.#chat.checked = Boolean(lobby.chat);
    this.#chat.disabled = Boolean(lobby.generatedNames) || !(lobby.chat || owning);
    this.#form.hidden = playing;
    const people = participants(state);
    this.#people = people.length;
    this.#showHeirs(owning ? people.filter((each) => each.id !== id && !each.away) : []);
    const preset =
      presets.find(({ preset }) => preset === lobby.preset) ??
      presets.find(({ mode }) => mode === lobby.mode);
    const settings = lobby.settings ?? {};
    const accepted = preset === this.#preset && inOrder(settings) === inOrder(this.#chosen);
    if (accepted || refusals !== this.#refusals) this.#answered(accepted);
    this.#refusals = refusals;
    if (!hosting || this.#awaiting) return;
    this.#fill(preset, settings);
    this.#showContent(lobby.brought ?? undefined);
  }

  /** @param {number | undefined} brought */
  async #showContent(brought) {
    const preset = this.#preset;
    const setting = preset?.settings.find(({ key }) => key === preset.content);
    byId("content").hidden = !setting;
    if (!preset || !setting) return;
    const { key, label, choices: titles, value } = setting;
    const title = String(this.#chosen[key] ?? value);
    this.#picker ??= import("./content.js").then((it) => new it.ContentPicker(this.#send));
    this.#picker.catch(() => dispatchEvent(new Event("loadfailed"))); // which reloads the page
    const choose = (/** @type {string} */ title) =>
      this.#configure(preset, { ...this.#chosen, [key]: title });
    (await this.#picker).show({ mode: preset.mode, label, titles, title, brought, choose });
  }

  /** @param {Player[]} heirs */
  #showHeirs(heirs) {
    byId("handover").hidden = heirs.length === 0;
    const choices = heirs.map(({ id, name }) => ({ value: String(id), name }));
    showList(this.#heir, [{ value: "", name: t("New host…") }, ...choices], ({ value, name }) =>
      element("option", { value, translate: !value }, name),
    );
  }

  /** Say what is wrong with a field, and return whether it is fine. @param {Setting} setting @param {Field} field */
  #check({ key, label, kind, low, high }, field) {
    // What an admin has set may be beyond what a host can choose.
    const { valid, customError } = field.validity;
    const fine = valid || (!customError && field.value === String(this.#chosen[key]));
    field.ariaInvalid = String(!fine);
    const values = { setting: label, low: String(low), high: String(high) };
    const bounds =
      kind === "int"
        ? t("{setting} must be a whole number from {low} to {high}.", values)
        : t("{setting} must be a number from {low} to {high}.", values);
    setText(byId(`error-${key}`), fine ? "" : customError ? field.validationMessage : bounds);
    return fine;
  }

  /** @param {Preset} preset @param {Record<string, Value>} settings @param {Setting} [changed] */
  #configure(preset, settings, changed) {
    this.#send({ type: "configure", mode: preset.mode, preset: preset.preset, settings });
    const timer = this.#awaiting?.timer ?? setTimeout(() => this.#answered(false), ANSWER_MS);
    this.#awaiting ??= { changed, timer, listeners: [] };
    this.#fill(preset, settings);
  }

  /** @param {Setting} setting @param {Field} field */
  #change(setting, field) {
    field.setCustomValidity("");
    if (!this.#preset || !this.#check(setting, field)) return;
    const settings = Object.entries({ ...this.#chosen, [setting.key]: readField(setting, field) });
    this.#configure(
      this.#preset,
      Object.fromEntries(settings.filter(([, value]) => value !== null)),
      setting,
    );
  }

  /** @param {Preset | undefined} preset @param {Record<string, Value>} settings */
  #fill(preset, settings) {
    if (preset !== this.#preset) this.#build(preset);
    this.#choice.selectedIndex = preset ? presets.indexOf(preset) : -1;
    this.#chosen = settings;
    for (const [setting, field] of this.#fields) {
      const value = settings[setting.key] ?? setting.value;
      if (setting.kind === "bool") Object.assign(field, { checked: value });
      else if (field !== document.activeElement && field.ariaInvalid !== "true")
        field.value = String(value ?? "");
    }
  }

  /** @param {Preset | undefined} preset */
  #build(preset) {
    this.#preset = preset;
    const plain = preset?.settings.filter(({ key }) => key !== preset.content);
    this.#fields = new Map(plain?.map((setting) => [setting, makeField(setting)]));
    const [main, more] = [byId("main-settings"), byId("more-settings")];
    main.replaceChildren();
    more.replaceChildren();
    for (const [setting, field] of this.#fields) {
      const { key, kind, help } = setting;
      field.onchange = () => this.#change(setting, field);
      const note = element("small", { id: `help-${key}` }, help);
      const error = element("p", {
        id: `error-${key}`,
        className: "errorlist",
        role: "alert",
      });
      field.name = key;
      field.setAttribute("aria-describedby", `${error.id} ${note.id}`);
      const label =
        kind === "bool"
          ? element("label", { className: "switch" }, field, setting.label)
          : element("label", {}, setting.label, field);
      (UP_FRONT.includes(key) ? main : more).append(
        element("div", { title: help }, label, error, note),
      );
    }
  }
}
