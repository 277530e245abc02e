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
    byId("copy").onclick = () => {
      setText(byId("copy"), copy(this.#link) ? t("Copied!") : t("Could not copy"));
      setTimeout(() => setText(byId("copy"), t("Copy link")), COPIED_MS);
    };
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

/** The older way to copy, because plain http on a LAN has no `navigator.clipboard`. @param {string} text */
function copy(text) {
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  // Safari copies only while something is selected.
  getSelection()?.selectAllChildren(byId("lobby-code"));
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  getSelection()?.removeAllRanges();
  return copied;
}
