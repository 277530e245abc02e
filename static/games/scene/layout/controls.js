/**
 * Buttons and fields. What they send arrives once, even across a lost connection.
 *
 * One that cannot be used is marked so and not `disabled`, which would drop the focus.
 *
 * @import {Shell} from "../../contract.js"
 * @import {Context, Fields, Widget} from "./widgets.js"
 */

import { onKeyDown } from "../../../input/keys.js";
import { element } from "../../../ui/dom.js";
import { t } from "../../../ui/language.js";
import { sendTyped } from "../typing.js";
import { Flag } from "../view.js";
import { marks } from "./marks.js";
import { playerTag, setWords } from "./words.js";

/** @param {Shell} shell @param {Fields} fields */
const isUsable = (shell, { flags, maxLength, disabled, seatless }) =>
  Boolean(
    (flags & Flag.CLICK || maxLength) &&
    !disabled &&
    (shell.me !== null || (shell.hasRole && seatless)),
  );

/** @param {Context} context @returns {Widget} */
export function button({ shell, taps }) {
  const [tag, words] = [playerTag(shell), element("span", { className: "l-words" })];
  const slot = element("span", { className: "l-details" });
  const dom = element("button", { type: "button" });
  const mark = marks(dom);
  dom.append(
    mark.shape,
    element("span", { className: "l-face" }, tag.dom, words, slot),
    mark.verdict,
  );
  let [node, order, shownAt, usable] = [0, "", 0, false];
  dom.onclick = ({ detail }) => {
    if (usable && taps.admit(shownAt)) shell.act({ do: "click", node }, { reliable: true });
    // Or the next Space, meant for the game, would click again.
    if (detail && (shell.rules.hearsKeys || !dom.closest(".l-main"))) shell.root.focus();
  };
  onKeyDown(dom, (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  const update = (/** @type {Fields} */ fields) => {
    if (fields.id !== node || fields.order !== order) shownAt = performance.now();
    [node, order, usable] = [fields.id, fields.order, isUsable(shell, fields)];
    tag.update(fields);
    mark.update({ answer: fields.answer, state: fields.state });
    setWords(words, fields.text, shell);
    dom.ariaDisabled = String(!usable);
    dom.ariaPressed = fields.state === "chosen" ? "true" : null;
    dom.tabIndex = usable ? 0 : -1;
    dom.classList.toggle("l-primary", Boolean(fields.primary));
    dom.classList.toggle("l-disabled", Boolean(fields.disabled));
  };
  return { dom, slot, update };
}

/** @param {Context} context @returns {Widget} */
export function field({ shell }) {
  const input = element("input", {
    type: "text",
    autocomplete: "off",
    enterKeyHint: "send",
    dir: "auto",
  });
  const send = element("button", { className: "l-button l-primary" });
  const error = element("p", { role: "alert" });
  const dom = element("form", {}, input, send, error);
  let node = 0;
  // The field keeps the focus, and a phone its keyboard, for the next line.
  send.onmousedown = (event) => event.preventDefault();
  dom.onsubmit = (event) => {
    event.preventDefault();
    if (!input.readOnly) sendTyped(shell, node, input);
  };
  const update = (/** @type {Fields} */ fields) => {
    const [label, usable] = [fields.prompt || t("Type here"), isUsable(shell, fields)];
    node = fields.id;
    Object.assign(input, { placeholder: label, ariaLabel: label, readOnly: !usable });
    Object.assign(input, { maxLength: fields.maxLength, ariaInvalid: String(!!fields.error) });
    send.disabled = !usable;
    setWords(send, fields.button ?? t("Send"), shell);
    setWords(error, fields.error, shell);
  };
  return { dom, update };
}
