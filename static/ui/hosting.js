/**
 * The host's controls. The form is generated from the game's own settings, sends each change at
 * once, and otherwise shows only what the server has accepted.
 *
 * @import {Send, Sight} from "./game.js"
 * @import {Offer, Setting, Value} from "./offers.js"
 * @typedef {HTMLInputElement | HTMLSelectElement} Field
 */

import { byId, element } from "./dom.js";
import { offers, roomFor } from "./offers.js";

const UP_FRONT = ["maxPlayers", "bots"];

/** "maxPlayers" is "Max players". @param {string} key */
const labelOf = (key) =>
  key[0].toUpperCase() + key.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** @param {Setting} setting @returns {Field} */
function makeField({ kind, value, low, high, choices }) {
  if (kind === "bool") return element("input", { type: "checkbox", role: "switch" });
  if (choices.length) {
    const options = choices.map((choice) => new Option(labelOf(choice), choice));
    return element("select", {}, value === null && new Option("Automatic", ""), ...options);
  }
  const placeholder = String(value ?? "Automatic");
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

export class Hosting {
  #form = byId("plan", HTMLFormElement);
  #choice = byId("offer", HTMLSelectElement);
  #locked = byId("locked", HTMLInputElement);
  #generatedNames = byId("generated-names", HTMLInputElement);
  /** @type {Offer | undefined} */
  #offer;
  /** @type {Map<Setting, Field>} */
  #fields = new Map();
  /** @type {Record<string, Value>} */
  #chosen = {};
  /** While true, the server's word on the settings is older than what the form shows. */
  #awaiting = false;
  #refusals = 0;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    byId("start").onclick = () => send({ type: "start" });
    byId("end").onclick = () => send({ type: "end" });
    this.#locked.onchange = () => send({ type: "options", locked: this.#locked.checked });
    this.#generatedNames.onchange = () =>
      send({ type: "options", generatedNames: this.#generatedNames.checked });
    this.#form.onsubmit = (event) => event.preventDefault();
    this.#choice.onchange = () => {
      const offer = offers[this.#choice.selectedIndex];
      this.#configure(offer, roomFor(offer, Number(this.#chosen.maxPlayers)));
    };
  }

  /** @param {Sight} sight */
  show({ lobby, hosting, startsIn, refusals }) {
    const playing = lobby.phase === "ACTIVE";
    byId("hosting").hidden = !hosting;
    byId("start").hidden = !hosting || playing || startsIn !== null;
    byId("end").hidden = !hosting || !playing;
    this.#locked.checked = Boolean(lobby.locked);
    this.#generatedNames.checked = Boolean(lobby.generatedNames);
    this.#form.hidden = playing;
    const offer =
      offers.find(({ preset }) => preset === lobby.preset) ??
      offers.find(({ mode }) => mode === lobby.mode);
    const settings = lobby.settings ?? {};
    const accepted =
      offer === this.#offer && JSON.stringify(settings) === JSON.stringify(this.#chosen);
    if (accepted || refusals !== this.#refusals) this.#awaiting = false;
    this.#refusals = refusals;
    if (hosting && !this.#awaiting) this.#fill(offer, settings);
  }

  /** @param {Offer} offer @param {Record<string, Value>} settings */
  #configure(offer, settings) {
    this.#send({ type: "configure", mode: offer.mode, preset: offer.preset, settings });
    this.#awaiting = true;
    this.#fill(offer, settings);
  }

  /** @param {Setting} setting @param {Field} field */
  #change(setting, field) {
    if (!this.#offer || !field.reportValidity()) return;
    const settings = Object.entries({ ...this.#chosen, [setting.key]: readField(setting, field) });
    this.#configure(
      this.#offer,
      Object.fromEntries(settings.filter(([, value]) => value !== null)),
    );
  }

  /** @param {Offer | undefined} offer @param {Record<string, Value>} settings */
  #fill(offer, settings) {
    if (offer !== this.#offer) this.#build(offer);
    this.#choice.selectedIndex = offer ? offers.indexOf(offer) : -1;
    this.#chosen = settings;
    for (const [setting, field] of this.#fields) {
      const value = settings[setting.key] ?? setting.value;
      if (setting.kind === "bool") Object.assign(field, { checked: value });
      else if (field !== document.activeElement) field.value = String(value ?? "");
    }
  }

  /** @param {Offer | undefined} offer */
  #build(offer) {
    this.#offer = offer;
    this.#fields = new Map(offer?.settings.map((setting) => [setting, makeField(setting)]));
    const [main, more] = [byId("main-settings"), byId("more-settings")];
    main.replaceChildren();
    more.replaceChildren();
    for (const [setting, field] of this.#fields) {
      const { key, kind, help } = setting;
      field.onchange = () => this.#change(setting, field);
      const note = element("small", { id: `help-${key}` }, help);
      field.name = key;
      field.setAttribute("aria-describedby", note.id);
      const label =
        kind === "bool"
          ? element("label", { className: "switch" }, field, labelOf(key))
          : element("label", {}, labelOf(key), field);
      (UP_FRONT.includes(key) ? main : more).append(element("div", { title: help }, label, note));
    }
  }
}
