/** The lobby's code, link and QR code. While they are hidden, none is on screen or in the address. */

import { byId, setText } from "./dom.js";
import { codeHidden } from "./visitor.js";
import { t } from "./language.js";

const COPIED_MS = 1500;

export class Invite {
  #code = "";
  #link = "";
  #hide = byId("hide-code", HTMLInputElement);

  /** @param {() => void} onHideCode */
  constructor(onHideCode) {
    this.#hide.onchange = () => {
      codeHidden.value = this.#hide.checked;
      this.show(this.#code, this.#link);
      onHideCode();
    };
    copyOnClick(byId("copy"), () => this.#link);
  }

  /** Null while it is hidden. */
  get shown() {
    return this.#hide.checked ? null : { code: this.#code, link: this.#link };
  }

  /** @param {string} code @param {string} link */
  show(code, link) {
    [this.#code, this.#link] = [code, link];
    const hidden = (this.#hide.checked = Boolean(codeHidden.value));
    setText(byId("lobby-code"), hidden ? "••••••" : code);
    setText(byId("link"), hidden ? t("The link is hidden") : link);
    Object.assign(byId("qr"), { hidden, src: `/play/${code}/qr.svg` });
    // The tab keeps its token, so "/" leads back to the seat as well.
    const signIn = document.getElementById("sign-in");
    if (signIn instanceof HTMLAnchorElement)
      signIn.search = hidden ? "?next=/" : `?next=/play/${code}`;
  }
}

/** @param {HTMLElement} button @param {() => string} link */
export function copyOnClick(button, link) {
  button.onclick = () => {
    setText(button, copy(link(), button) ? t("Copied!") : t("Could not copy"));
    setTimeout(() => setText(button, t("Copy link")), COPIED_MS);
  };
}

/**
 * The older way to copy, because plain http on a LAN has no `navigator.clipboard`.
 * @param {string} text @param {HTMLElement} shown Something on screen.
 */
function copy(text, shown) {
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  // Safari copies only while something is selected.
  getSelection()?.selectAllChildren(shown);
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  getSelection()?.removeAllRanges();
  return copied;
}
