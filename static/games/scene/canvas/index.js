/**
 * The widget of a `Canvas`. Its artist sees their own bytes at once, and the server's copy changes
 * nothing when it comes.
 *
 * @import {Context, Fields, Widget} from "../layout/widgets.js"
 */

import { element } from "../../../ui/dom.js";
import { t } from "../../../ui/language.js";
import { toast } from "../../../ui/toast.js";
import { withFlag, withTools } from "./arrangement.js";
import { flagMenu } from "./flag-menu.js";
import { CLEAR, HEIGHT, UNDO, WIDTH } from "./ink.js";
import { Pen } from "./pen.js";
import { Picture } from "./picture.js";
import { SEND_MS, Sheet } from "./sheet.js";
import { Tools } from "./tools.js";

const FLAG_PIXELS = 32;
const PAINT_MS = 8; // of each display frame, at most
const LIVE_POINTS = 100; // of the artist's own, which are painted however long they take
const PLAY_SECONDS = (1.3 * SEND_MS) / 1000; // over which another's new ink appears
const PLAYED_BYTES = 400; // more than that is no live stroke, and appears at once

/** @implements {Widget} */
export class CanvasWidget {
  #canvas = element("canvas", { width: WIDTH, height: HEIGHT });
  #easel = element("div", { className: "canvas-easel" });
  #picture = new Picture();
  #tools = new Tools({ undo: () => this.#undo(), clear: () => this.#clear() });
  #pen = new Pen(this.#canvas, this.#tools, (ops) => this.#add(ops));
  #menu = flagMenu((what) =>
    what === "report" ? this.#shell.report(this.#node) : this.#act({ do: what }, true),
  );
  #sheet = new Sheet((ink) => this.#act({ do: "draw", ...ink }, false));
  #shell;
  dom;
  #node = 0;
  #isInUse = false;
  #isFull = false;
  /** How many of the sheet's bytes are shown, and how many more each second. */
  #played = { bytes: 0, rate: 0 };

  /** @param {Context} context @param {HTMLElement} dom */
  constructor({ shell }, dom) {
    this.dom = dom;
    this.#shell = shell;
    this.#canvas.setAttribute("role", "img");
    this.#easel.append(this.#canvas, this.#tools.dom);
    this.dom.append(this.#easel, this.#menu.dom);
  }

  /** @param {Fields} fields */
  update({ id, artist, sheet = 0, label, data }) {
    const isArtist = artist === this.#shell.me;
    const before = this.#sheet.bytes;
    this.#node = id;
    this.#sheet.follow({ node: id, sheet }, data, isArtist);
    const { bytes } = this.#sheet;
    if (bytes !== before || !isArtist) this.#pen.lift();
    if (bytes !== before) {
      this.#isFull = false;
      this.#menu.open(false);
    }
    if (bytes !== before || bytes.length - this.#played.bytes > PLAYED_BYTES)
      this.#played.bytes = bytes.length;
    this.#played.rate = (bytes.length - this.#played.bytes) / PLAY_SECONDS;
    this.#isInUse = Boolean(artist || bytes.length);
    this.#tools.dom.hidden = !isArtist;
    this.#canvas.setAttribute(
      "aria-label",
      label ?? (isArtist ? t("Your drawing") : t("A drawing")),
    );
  }

  settle() {
    const { dom } = this;
    const { clientWidth: width, clientHeight: height } = dom;
    const tools = this.#tools.dom.hidden ? null : withTools(width, height);
    // The flag has its room before it shows, so that the first stroke does not move the picture.
    const flag = tools || this.#shell.replay ? 0 : FLAG_PIXELS;
    const { picture, beside } = tools ?? withFlag(width, height, flag);
    this.#easel.classList.toggle("canvas-beside", beside);
    dom.style.setProperty("--picture", `${picture}px`);
    dom.style.setProperty("--flag-beside", `${beside ? flag : 0}px`);
    dom.style.setProperty("--flag-above", `${beside ? 0 : flag}px`);
    if (!tools) return;
    this.#easel.style.setProperty("--tool", `${tools.tool}px`);
    this.#easel.style.setProperty("--along", String(tools.along));
  }

  /** @param {{now: number, dt: number}} moment */
  draw({ now, dt }) {
    const { id, lobby, replay } = this.#shell;
    const isArtist = !this.#tools.dom.hidden;
    const isHost = lobby.host === id && !lobby.public;
    const isHidden = isArtist || replay || !(isHost ? this.#isInUse : this.#sheet.bytes.length);
    this.#menu.setHost(isHost);
    if (this.#menu.dom.hidden !== isHidden) this.#menu.dom.hidden = isHidden;
    this.#pen.advance(now);
    const [{ bytes }, played] = [this.#sheet, this.#played];
    played.bytes = Math.min(isArtist ? Infinity : played.bytes + played.rate * dt, bytes.length);
    const until = performance.now() + PAINT_MS;
    let owed = isArtist ? LIVE_POINTS : 0;
    const hasTime = () => owed-- > 0 || performance.now() < until;
    if (!this.#picture.paint(bytes, played.bytes, hasTime)) return;
    const part = this.#picture.raster.take();
    if (part)
      this.#canvas
        .getContext("2d")
        ?.putImageData(new ImageData(part.data, part.width), part.x, part.y);
  }

  /** @param {number[]} ops */
  #add(ops) {
    if (this.#sheet.add(ops)) return;
    this.#isFull = true;
    this.#pen.lift();
    toast("error", t("This drawing is full. Clear it to draw more."));
  }

  #undo() {
    this.#pen.lift();
    this.#add([UNDO]);
  }

  /** A clear can be undone, so it frees no room. A full drawing is wiped instead. */
  #clear() {
    this.#pen.lift();
    if (this.#isFull || !this.#sheet.add([CLEAR])) this.#act({ do: "wipe" }, true);
  }

  /** @param {object} action @param {boolean} reliable */
  #act(action, reliable) {
    const { act, lobby, signal } = this.#shell;
    if (this.dom.isConnected && !signal.aborted && lobby.phase !== "FINISHED")
      act({ ...action, node: this.#node }, { reliable });
    else this.#sheet.close();
  }
}
