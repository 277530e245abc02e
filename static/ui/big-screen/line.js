/**
 * Who plays next, as many as fit, for a room to read.
 * @import {Lobby} from "../../games/contract.js"
 */

import { element, setText, showList } from "../dom.js";
import { t } from "../language.js";
import { nameTag } from "../name-tag.js";
import { FittedList } from "./fit.js";

const LISTED = 40; // more would fit at no size

export class Line {
  #heading = element("h3");
  #names = element("ol");
  #fitted = new FittedList(this.#names, 1.25);

  /** @param {string} id */
  constructor(id) {
    this.dom = element("div", { id, className: "line" }, this.#heading, this.#names);
  }

  /** @param {Lobby | undefined} lobby */
  show(lobby) {
    const line = lobby?.line ?? [];
    this.dom.hidden = line.length === 0;
    setText(this.#heading, t("In line: {count}", { count: line.length }));
    const rows = line.slice(0, LISTED).map(({ name, away }, index) => ({ name, away, index }));
    showList(this.#names, rows, (row) =>
      element("li", {}, element("b", {}, String(row.index + 1)), nameTag(row)),
    );
    this.#fitted.fit();
  }
}
