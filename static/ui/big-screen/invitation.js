/** How to join, as a room reads it: the address, the code and the QR code. */

import { element, setSentence, setText } from "../dom.js";
import { sentence, t } from "../language.js";

export class Invitation {
  #address = element("p", { className: "address" });
  #code = element("p", { className: "code", translate: false });
  #qr = element("img", { alt: t("QR code of the link") });

  /** @param {string} id */
  constructor(id) {
    this.dom = element("div", { id, className: "invitation" }, this.#address, this.#code, this.#qr);
  }

  /** @param {{code: string, link: string} | null} invite */
  show(invite) {
    this.dom.hidden = !invite;
    if (!invite || invite.code === this.#code.textContent) return;
    setSentence(this.#address, sentence("Join at {name}", new URL(invite.link).host));
    setText(this.#code, invite.code);
    this.#qr.src = `/play/${invite.code}/qr.svg`;
  }
}
