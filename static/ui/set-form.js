/** Refuses a set that is too large before it is sent, since the server would only cut the request off. */

import { byId } from "./dom.js";
import { t } from "./language.js";

const text = byId("set-text", HTMLTextAreaElement);
const file = byId("set-file", HTMLInputElement);
const form = /** @type {HTMLFormElement} */ (text.form);

form.addEventListener("input", () => {
  // A form sends each line break as two bytes.
  const bytes = new Blob([text.value.replaceAll("\n", "\r\n"), ...(file.files ?? [])]).size;
  const problem = bytes > Number(form.dataset.maxBytes) ? t("A set can have at most 1 MB.") : "";
  file.setCustomValidity(file.value && problem);
  text.setCustomValidity(file.value ? "" : problem);
});
