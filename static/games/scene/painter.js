/**
 * Draws every kind of node, and knows the box that each one fills before its placement is applied.
 *
 * @import {Surface} from "../../render/surface.js"
 * @import {Bundle} from "./bundle.js"
 * @import {Box, Viewport} from "./viewport.js"
 * @import {Placed, Placement, Placements} from "./placements.js"
 * @import {Layout} from "./text-layout.js"
 * @import {Look} from "./pictures.js"
 * @import {Entry} from "./view.js"
 * @import {Point} from "../contract.js"
 */

import { colour, directionOf, FONT } from "../../render/surface.js";
import { Pictures } from "./pictures.js";
import { AT_REST, place } from "./placements.js";
import { paintChunk } from "./tiles.js";
import { layOut } from "./text-layout.js";
import { SubType } from "./squish.js";

const BACKGROUND = colour("night");
const [OUTLINE_TENTHS, LINE_TENTHS] = [2, 5]; // of a unit, for a shape with no `border`
/** @type {Record<string, number>} */
const ANCHORS = { left: 0, center: 0.5, right: 1 };
const GENERIC_FONTS = ["serif", "sans-serif", "monospace", "cursive"];

const SIZES_PER_DOUBLING = 4; // at which a sprite is kept, so that a zoom does not draw it anew each time

export class Painter {
  pictures;
  #surface;
  #viewport;
  #bundle;
  #placements;
  /** @type {WeakMap<Entry, Layout & {key: string}>} */
  #layouts = new WeakMap();

  /** @param {Surface} surface @param {Viewport} viewport @param {Bundle} bundle @param {Placements} placements */
  constructor(surface, viewport, bundle, placements) {
    this.pictures = new Pictures(bundle);
    this.#placements = placements;
    this.#surface = surface;
    this.#viewport = viewport;
    this.#bundle = bundle;
  }

  /** Work out where every node is, for `paint` and `target`. */
  place() {
    this.#placements.placeAll((entry) => this.#pivot(entry));
  }

  /** @param {Placed[]} nodes @param {(context: CanvasRenderingContext2D) => void} paintOver Draws over them. */
  paint(nodes, paintOver) {
    this.pictures.isPlaying = false;
    const context = this.#surface.begin(BACKGROUND);
    const { density } = this.#surface;
    // Whole device pixels, so that a backdrop has no antialiased seam along its edge.
    const { x, y, width, height } = this.#viewport.plane;
    const [left, top] = [x, y].map((edge) => Math.ceil(edge * density) / density);
    const [right, bottom] = [x + width, y + height].map(
      (edge) => Math.floor(edge * density) / density,
    );
    context.save();
    context.beginPath();
    context.rect(left, top, right - left, bottom - top);
    context.clip();
    context.lineCap = context.lineJoin = "round";
    context.textBaseline = "middle";
    let applied = AT_REST;
    for (const node of nodes) {
      const { entry, placement } = node;
      if (!placement.opacity) continue;
      if (placement !== applied) this.#apply(context, (applied = placement));
      if (entry.shadow) {
        context.shadowColor = entry.shadow.color;
        context.shadowBlur =
          (entry.shadow.blur / 10) * this.#viewport.projection(entry).unit * density;
      }
      if (entry.kind === "sprite") this.#sprite(context, node);
      else if (entry.kind === "tiles") this.#tiles(context, node);
      else if (entry.text) this.#text(context, entry);
      else if (entry.asset) this.#image(context, entry);
      else if (!entry.kind) this.#shape(context, entry);
      if (entry.shadow) context.shadowColor = "transparent";
    }
    this.#apply(context, AT_REST);
    paintOver(context);
    context.restore();
  }

  /** Where a node takes input: a box, and what turns, scales and moves it. @param {Entry} entry */
  target(entry) {
    const node = this.#placements.get(entry.id);
    if (entry.kind !== "group")
      return { box: this.box(entry), placement: node?.placement ?? AT_REST };
    const corners = this.#placements.all
      .filter((each) => each.entry.order.startsWith(entry.order) && each.entry.kind !== "group")
      .flatMap(({ entry: part, placement }) => {
        const { x, y, width, height } = this.box(part);
        return [x, x + width].flatMap((at) =>
          [y, y + height].map((to) => place(placement, at, to)),
        );
      });
    return { box: around(corners, 0), placement: AT_REST };
  }

  /** @param {CanvasRenderingContext2D} context @param {Placement} placement */
  #apply(context, { cos, sin, dx, dy, opacity }) {
    const { density } = this.#surface;
    const [a, b] = [cos * density, sin * density];
    context.setTransform(a, b, -b, a, dx * density, dy * density);
    context.globalAlpha = opacity;
  }

  /** @param {Entry} entry */
  #pivot(entry) {
    const {
      x,
      y,
      width = 0,
      height = 0,
    } = /** @type {Box} */ (entry.kind ? this.#viewport.projection(entry) : this.box(entry));
    return [x + width / 2, y + height / 2];
  }

  /** @param {CanvasRenderingContext2D} context @param {Placed} node */
  #sprite(context, { entry, placement }) {
    const { x, y, unit } = this.#viewport.projection(entry);
    const look = /** @type {Look & {size: number, upright?: boolean}} */ (entry.fields);
    const scale = Math.hypot(placement.cos, placement.sin);
    const width = look.size * unit;
    const doublings = Math.log2(width * Math.max(scale, 1) * this.#surface.density);
    const kept = 2 ** (Math.ceil(doublings * SIZES_PER_DOUBLING) / SIZES_PER_DOUBLING);
    const picture = this.pictures.get(look, Math.ceil(kept));
    if (!picture) return;
    const height = (width * picture.height) / picture.width;
    if (!look.upright)
      return context.drawImage(picture, x - width / 2, y - height / 2, width, height);
    context.save();
    context.translate(x, y);
    context.rotate(-Math.atan2(placement.sin, placement.cos));
    if (placement.cos < -1e-6) context.scale(-1, 1);
    context.drawImage(picture, -width / 2, -height / 2, width, height);
    context.restore();
  }

  /** @param {CanvasRenderingContext2D} context @param {Placed} node */
  #tiles(context, { entry, parent, placement }) {
    if (parent?.entry.kind !== "tilemap") return;
    const { density } = this.#surface;
    const { x, y, scaleX, scaleY } = this.#viewport.projection(entry);
    const [left, top] = place(placement, x, y).map((edge) => Math.round(edge * density));
    const { cos, sin } = placement;
    context.save();
    context.setTransform(cos, sin, -sin, cos, left, top);
    const { width, height } = context.canvas;
    const squared = cos * cos + sin * sin;
    const back = { ...AT_REST, cos: cos / squared, sin: -sin / squared };
    const corners = [0, width].flatMap((at) =>
      [0, height].map((to) => place(back, at - left, to - top)),
    );
    const scale = [scaleX * density, scaleY * density];
    paintChunk(context, entry, parent.entry, scale, around(corners, 0), this.pictures);
    context.restore();
  }

  /** @param {Entry} entry @returns {Box} */
  box(entry) {
    const { x, y, scaleX, scaleY, unit } = this.#viewport.projection(entry);
    if (entry.kind === "tilemap") {
      const { at, size, tileSize } = entry.fields ?? {};
      const [width, height] = [size[0] * tileSize * scaleX, size[1] * tileSize * scaleY];
      return { x: x + at[0] * scaleX, y: y + at[1] * scaleY, width, height };
    }
    if (entry.kind) return around([[x, y]], ((entry.fields?.size ?? 0) * unit) / 2);
    const numbers = this.#viewport.numbers(entry);
    const [left, top] = [x + numbers[0] * scaleX, y + numbers[1] * scaleY];
    if (entry.asset)
      return { x: left, y: top, width: numbers[2] * scaleX, height: numbers[3] * scaleY };
    if (entry.text) {
      const layout = this.#layout(entry);
      const width = entry.wrap ? entry.wrap[0] * scaleX : layout.width;
      return {
        x: left - width * ANCHORS[entry.text.align],
        y: top - layout.height / 2,
        width,
        height: layout.height,
      };
    }
    const isCircle = entry.subType === SubType.CIRCLE;
    const reach =
      unit *
      (isCircle
        ? numbers[2]
        : entry.subType === SubType.LINE
          ? (entry.border ?? LINE_TENTHS) / 20
          : 0);
    return around(isCircle ? [[left, top]] : this.corners(entry), reach);
  }

  /** @param {Entry} entry A polygon or line. */
  corners(entry) {
    const { x, y, scaleX, scaleY } = this.#viewport.projection(entry);
    const numbers = this.#viewport.numbers(entry);
    /** @type {Point[]} */
    const corners = [];
    for (let at = 0; at < numbers.length; at += 2)
      corners.push([x + numbers[at] * scaleX, y + numbers[at + 1] * scaleY]);
    return corners;
  }

  /** @param {CanvasRenderingContext2D} context @param {Entry} entry */
  #shape(context, entry) {
    const { x, y, scaleX, scaleY, unit } = this.#viewport.projection(entry);
    const numbers = this.#viewport.numbers(entry);
    const isLine = entry.subType === SubType.LINE;
    context.beginPath();
    if (entry.subType === SubType.CIRCLE) {
      context.arc(
        x + numbers[0] * scaleX,
        y + numbers[1] * scaleY,
        numbers[2] * unit,
        0,
        2 * Math.PI,
      );
    } else if (entry.corner) {
      roundOff(context, this.corners(entry), entry.corner * unit);
    } else {
      for (let at = 0; at < numbers.length; at += 2)
        context.lineTo(x + numbers[at] * scaleX, y + numbers[at + 1] * scaleY);
    }
    if (entry.fill && !isLine) {
      context.fillStyle = entry.fill;
      context.fill();
    }
    const ink = isLine ? (entry.color ?? entry.fill) : entry.color;
    if (!ink || entry.border === 0) return;
    if (!isLine) context.closePath();
    context.strokeStyle = ink;
    context.lineWidth = ((entry.border ?? (isLine ? LINE_TENTHS : OUTLINE_TENTHS)) / 10) * unit;
    context.stroke();
  }

  /** @param {CanvasRenderingContext2D} context @param {Entry} entry */
  #text(context, entry) {
    const { x, y, scaleX, scaleY } = this.#viewport.projection(entry);
    const [left, middle] = this.#viewport.numbers(entry);
    const { lines, font, leading } = this.#layout(entry);
    context.font = font;
    context.direction = directionOf(entry.text?.text ?? "");
    context.textAlign = /** @type {CanvasTextAlign} */ (entry.text?.align);
    context.fillStyle = entry.color ?? "";
    const top = y + middle * scaleY - ((lines.length - 1) * leading) / 2;
    lines.forEach((line, row) => context.fillText(line, x + left * scaleX, top + row * leading));
  }

  /** @param {Entry} entry */
  #layout(entry) {
    const projection = this.#viewport.projection(entry);
    const font = entry.text?.font ?? "";
    const own = this.#bundle.fonts.get(font) ?? GENERIC_FONTS.find((generic) => generic === font);
    const key = `${projection.unit} ${projection.scaleX} ${own}`;
    let layout = this.#layouts.get(entry);
    if (layout?.key !== key) {
      layout = {
        key,
        ...layOut(this.#surface.context, entry, own ? `${own}, ${FONT}` : FONT, projection),
      };
      this.#layouts.set(entry, layout);
    }
    return layout;
  }

  /** @param {CanvasRenderingContext2D} context @param {Entry} entry */
  #image(context, entry) {
    const image = this.#bundle.images.get(entry.asset?.key ?? "");
    if (!image) return;
    const { x, y, width, height } = this.box(entry);
    const [left = 0, top = 0, right = 0, bottom = 0] = entry.asset?.crop ?? [];
    if (!(left || top || right || bottom)) return context.drawImage(image, x, y, width, height);
    const [scaleX, scaleY] = [image.width / 100, image.height / 100];
    context.drawImage(
      image,
      left * scaleX,
      top * scaleY,
      (100 - left - right) * scaleX,
      (100 - top - bottom) * scaleY,
      x,
      y,
      width,
      height,
    );
  }
}

/** @param {Point[]} points @param {number} margin @returns {Box} */
function around(points, margin) {
  let [west, north] = points[0] ?? [0, 0];
  let [east, south] = [west, north];
  for (const [x, y] of points) {
    [west, east] = [Math.min(west, x), Math.max(east, x)];
    [north, south] = [Math.min(north, y), Math.max(south, y)];
  }
  const [width, height] = [east - west + 2 * margin, south - north + 2 * margin];
  return { x: west - margin, y: north - margin, width, height };
}

/** @param {CanvasRenderingContext2D} context @param {Point[]} outline @param {number} radius */
function roundOff(context, outline, radius) {
  const corners = outline.filter(
    (corner, index) => String(corner) !== String(outline.at(index - 1)),
  );
  corners.forEach(([x, y], index) => {
    /** @param {Point} other @returns {Point} */
    const towards = ([otherX, otherY]) => {
      const share = Math.min(radius / Math.hypot(otherX - x, otherY - y), 0.5);
      return [x + (otherX - x) * share, y + (otherY - y) * share];
    };
    context.lineTo(...towards(corners[(index || corners.length) - 1]));
    context.quadraticCurveTo(x, y, ...towards(corners[(index + 1) % corners.length]));
  });
}
