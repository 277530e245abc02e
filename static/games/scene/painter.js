/**
 * Draws every kind of node, and knows the box that each one fills.
 *
 * @import {Surface} from "../../render/surface.js"
 * @import {Bundle} from "./bundle.js"
 * @import {Box, Lens} from "./lens.js"
 * @import {Layout} from "./lettering.js"
 * @import {Entry} from "./picture.js"
 * @import {Point} from "../contract.js"
 */

import { colour, FONT } from "../../render/surface.js";
import { layOut } from "./lettering.js";
import { SubType } from "./squish.js";

const GROUND = colour("night");
const [OUTLINE_TENTHS, LINE_TENTHS] = [2, 5]; // of a unit, for a shape with no `border`
/** @type {Record<string, number>} */
const ANCHORS = { left: 0, center: 0.5, right: 1 };
const GENERIC_FONTS = ["serif", "sans-serif", "monospace", "cursive"];

export class Painter {
  #surface;
  #lens;
  #bundle;
  /** @type {WeakMap<Entry, Layout & {key: string}>} */
  #layouts = new WeakMap();

  /** @param {Surface} surface @param {Lens} lens @param {Bundle} bundle */
  constructor(surface, lens, bundle) {
    this.#surface = surface;
    this.#lens = lens;
    this.#bundle = bundle;
  }

  /** @param {Entry[]} entries */
  paint(entries) {
    const pen = this.#surface.begin(GROUND);
    const { density } = this.#surface;
    // Whole device pixels, so that a backdrop leaves no line of what it covers along its edge.
    const { x, y, width, height } = this.#lens.plane;
    const [left, top] = [x, y].map((edge) => Math.ceil(edge * density) / density);
    const [right, bottom] = [x + width, y + height].map(
      (edge) => Math.floor(edge * density) / density,
    );
    pen.save();
    pen.beginPath();
    pen.rect(left, top, right - left, bottom - top);
    pen.clip();
    pen.lineCap = pen.lineJoin = "round";
    pen.textBaseline = "middle";
    for (const entry of entries) {
      if (entry.shadow) {
        pen.shadowColor = entry.shadow.color;
        pen.shadowBlur = (entry.shadow.blur / 10) * this.#lens.projection(entry).across * density;
      }
      if (entry.text) this.#text(pen, entry);
      else if (entry.asset) this.#image(pen, entry);
      else this.#shape(pen, entry);
      if (entry.shadow) pen.shadowColor = "transparent";
    }
    pen.restore();
  }

  /** @param {Entry} entry @returns {Box} */
  box(entry) {
    const { x, y, across, down } = this.#lens.projection(entry);
    const numbers = this.#lens.numbers(entry);
    const [left, top] = [x + numbers[0] * across, y + numbers[1] * down];
    if (entry.asset)
      return { x: left, y: top, width: numbers[2] * across, height: numbers[3] * down };
    if (entry.text) {
      const layout = this.#layout(entry);
      const width = entry.wrap ? entry.wrap[0] * across : layout.width;
      return {
        x: left - width * ANCHORS[entry.text.align],
        y: top - layout.height / 2,
        width,
        height: layout.height,
      };
    }
    const isCircle = entry.subType === SubType.CIRCLE;
    const reach =
      across *
      (isCircle
        ? numbers[2]
        : entry.subType === SubType.LINE
          ? (entry.border ?? LINE_TENTHS) / 20
          : 0);
    let [west, north, east, south] = [left, top, left, top];
    for (const [px, py] of isCircle ? [] : this.corners(entry)) {
      [west, north, east, south] = [
        Math.min(west, px),
        Math.min(north, py),
        Math.max(east, px),
        Math.max(south, py),
      ];
    }
    return {
      x: west - reach,
      y: north - reach,
      width: east - west + 2 * reach,
      height: south - north + 2 * reach,
    };
  }

  /** @param {Entry} entry A polygon or line. */
  corners(entry) {
    const { x, y, across, down } = this.#lens.projection(entry);
    const numbers = this.#lens.numbers(entry);
    /** @type {Point[]} */
    const corners = [];
    for (let at = 0; at < numbers.length; at += 2)
      corners.push([x + numbers[at] * across, y + numbers[at + 1] * down]);
    return corners;
  }

  /** @param {CanvasRenderingContext2D} pen @param {Entry} entry */
  #shape(pen, entry) {
    const { x, y, across, down } = this.#lens.projection(entry);
    const numbers = this.#lens.numbers(entry);
    const isLine = entry.subType === SubType.LINE;
    pen.beginPath();
    if (entry.subType === SubType.CIRCLE) {
      pen.arc(x + numbers[0] * across, y + numbers[1] * down, numbers[2] * across, 0, 2 * Math.PI);
    } else if (entry.corner) {
      roundOff(pen, this.corners(entry), entry.corner * across);
    } else {
      for (let at = 0; at < numbers.length; at += 2)
        pen.lineTo(x + numbers[at] * across, y + numbers[at + 1] * down);
    }
    if (entry.fill && !isLine) {
      pen.fillStyle = entry.fill;
      pen.fill();
    }
    const ink = isLine ? (entry.color ?? entry.fill) : entry.color;
    if (!ink || entry.border === 0) return;
    if (!isLine) pen.closePath();
    pen.strokeStyle = ink;
    pen.lineWidth = ((entry.border ?? (isLine ? LINE_TENTHS : OUTLINE_TENTHS)) / 10) * across;
    pen.stroke();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Entry} entry */
  #text(pen, entry) {
    const { x, y, across, down } = this.#lens.projection(entry);
    const [left, middle] = this.#lens.numbers(entry);
    const { lines, font, leading } = this.#layout(entry);
    pen.font = font;
    pen.textAlign = /** @type {CanvasTextAlign} */ (entry.text?.align);
    pen.fillStyle = entry.color ?? "";
    const top = y + middle * down - ((lines.length - 1) * leading) / 2;
    lines.forEach((line, row) => pen.fillText(line, x + left * across, top + row * leading));
  }

  /** @param {Entry} entry */
  #layout(entry) {
    const unit = this.#lens.projection(entry).across;
    const font = entry.text?.font ?? "";
    const own = this.#bundle.fonts.get(font) ?? GENERIC_FONTS.find((generic) => generic === font);
    const key = `${unit} ${own}`;
    let layout = this.#layouts.get(entry);
    if (layout?.key !== key) {
      layout = { key, ...layOut(this.#surface.pen, entry, own ? `${own}, ${FONT}` : FONT, unit) };
      this.#layouts.set(entry, layout);
    }
    return layout;
  }

  /** @param {CanvasRenderingContext2D} pen @param {Entry} entry */
  #image(pen, entry) {
    const image = this.#bundle.images.get(entry.asset?.key ?? "");
    if (!image) return;
    const { x, y, width, height } = this.box(entry);
    const [left = 0, top = 0, right = 0, bottom = 0] = entry.asset?.crop ?? [];
    if (!(left || top || right || bottom)) return pen.drawImage(image, x, y, width, height);
    const [across, down] = [image.width / 100, image.height / 100];
    pen.drawImage(
      image,
      left * across,
      top * down,
      (100 - left - right) * across,
      (100 - top - bottom) * down,
      x,
      y,
      width,
      height,
    );
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Point[]} outline @param {number} radius */
function roundOff(pen, outline, radius) {
  const corners = outline.filter(
    (corner, index) => String(corner) !== String(outline.at(index - 1)),
  );
  corners.forEach(([x, y], index) => {
    /** @param {Point} other @returns {Point} */
    const towards = ([otherX, otherY]) => {
      const share = Math.min(radius / Math.hypot(otherX - x, otherY - y), 0.5);
      return [x + (otherX - x) * share, y + (otherY - y) * share];
    };
    pen.lineTo(...towards(corners[(index || corners.length) - 1]));
    pen.quadraticCurveTo(x, y, ...towards(corners[(index + 1) % corners.length]));
  });
}
