/**
 * The built-in pictures, which engine/scene/assets.py lists. Each fills the square from -50 to 50,
 * and points right if it points at all.
 *
 * A paint is a fixed colour, or a shade of the tint: from -1, black, through 0 to 1, white.
 *
 * @typedef {string | number} Paint
 * @typedef {[path: string, fill: Paint | null, outline?: Paint, width?: number]} Part
 */

const [INK, STEEL, SKIN, SHINE, SHADE] = [
  "#151a2e",
  "#4b5470",
  "#ffd6b0",
  "#ffffffa0",
  "#00000030",
];
const OUTLINE = 4;

/** @type {(x: number, y: number, radius: number) => string} */
const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/** @type {(x: number, y: number, width: number, height: number, radius?: number) => string} */
const box = (x, y, width, height, r = 0) =>
  `M${x + r} ${y}h${width - 2 * r}q${r} 0 ${r} ${r}v${height - 2 * r}q0 ${r} ${-r} ${r}` +
  `h${2 * r - width}q${-r} 0 ${-r} ${-r}v${2 * r - height}q0 ${-r} ${r} ${-r}z`;

const SQUARE = box(-50, -50, 100, 100);
const TREADS = [-34, -21, -8, 5, 18, 31].map((x) => `M${x - 1} -39v12M${x - 1} 27v12`).join("");
const BRICKS = [
  box(-48, -48, 46, 29, 3) +
    box(2, -48, 46, 29, 3) +
    box(-48, 19, 46, 29, 3) +
    box(2, 19, 46, 29, 3),
  box(-54, -15, 27, 30, 3) + box(-23, -15, 46, 30, 3) + box(27, -15, 27, 30, 3),
];
const LEAVES = [[-23, -22], [20, -24], [26, 18], [-2, 26], [-26, 14]]; // prettier-ignore

const ARMY = "#7fb069";
/** @type {Part[]} */
const HULL = [
  [box(-46, -43, 88, 22, 8) + box(-46, 21, 88, 22, 8), "#2b3148", INK],
  [TREADS, null, STEEL, 5],
  ["M-41 -28H24L38 -17V17L24 28H-41z", -0.12, INK],
  ["M24 -25L35 -16V16L24 25z", 0.3],
  ["M-35 -15v30M-28 -15v30", null, -0.5, 3],
];
/** @type {Part[]} */
const TURRET = [
  [box(10, -5, 34, 10), 0.1, INK, 3],
  [box(38, -7, 10, 14, 2), -0.3, INK, 3],
  [box(-18, -16, 36, 32, 12), 0.18, INK, 3],
  [disc(-2, 0, 7), -0.25, -0.55, 2],
];

/** @type {Record<string, {color: string, parts: Part[]}>} With the colour that it has untinted. */
// prettier-ignore
export const SHAPES = {
  tank: { color: ARMY, parts: [...HULL, ...TURRET] },
  hull: { color: ARMY, parts: HULL },
  turret: { color: ARMY, parts: TURRET },
  shell: { color: "#ffcf4a", parts: [
    ["M-50 0L14 -17V17z", "#ffffff50"],
    ["M-4 -17H20Q40 -15 47 0Q40 15 20 17H-4z", 0.1, INK, 5],
    ["M6 -6H26", null, 0.8, 6],
  ] },
  person: { color: "#56b4e9", parts: [
    [box(-17, 24, 14, 24, 5) + box(3, 24, 14, 24, 5), -0.55, INK],
    [box(-31, -2, 14, 28, 7) + box(17, -2, 14, 28, 7), -0.2, INK],
    [box(-20, -8, 40, 40, 10), 0, INK],
    [disc(0, -24, 23), SKIN, INK],
    ["M-23 -27A23 21 0 0 1 23 -30H31V-27z", 0, INK],
    [disc(-4, -18, 3) + disc(11, -18, 3), INK],
    ["M-1 -10q5 3 9 0", null, INK, 2.5],
  ] },
  ship: { color: "#7cc8ff", parts: [
    ["M10 -12L-34 -44L-44 -40L-30 0L-44 40L-34 44L10 12z", -0.3, INK],
    ["M47 0Q20 -20 -36 -15V15Q20 20 47 0z", 0.15, INK],
    ["M24 0Q12 -9 -4 -7V7Q12 9 24 0z", INK],
  ] },
  arrow: { color: "#ffcf4a", parts: [["M46 0L-36 -38L-18 0L-36 38z", 0, INK], ["M40 0L-31 33L-16 0z", -0.2]] },
  coin: { color: "#ffcf4a", parts: [
    [disc(0, 0, 46), 0, -0.6],
    [disc(0, 0, 33), -0.12, -0.3, 3],
    [box(-6, -19, 12, 38, 5), 0.55],
    ["M-36 -16A40 40 0 0 1 -16 -36", null, SHINE],
  ] },
  star: { color: "#ffcf4a", parts: [
    ["M0 -44L14 -15L46 -11L23 12L29 44L0 28L-29 44L-23 12L-46 -11L-14 -15z", 0, -0.6],
    ["M0 3L12 -13L41 -10zM0 3L21 11L26 40zM0 3V26L-26 40z", -0.15],
    ["M0 3L-12 -13L0 -39zM0 3L-21 11L-41 -10z", 0.4],
  ] },
  heart: { color: "#ff5d73", parts: [
    ["M0 43C-72 -6 -36 -64 0 -24C36 -64 72 -6 0 43z", 0, -0.6],
    ["M0 40C30 19 42 1 41 -15C34 4 20 20 -8 34z", -0.18],
    ["M-33 -14Q-31 -27 -19 -27", null, SHINE, 6],
  ] },
  gem: { color: "#5fe0b0", parts: [
    ["M-26 -36H26L46 -10L0 44L-46 -10z", 0, -0.6],
    ["M-25 -34H0L-18 -10H-43zM0 -34H25L18 -10z", 0.45],
    ["M18 -10H43L0 41z", -0.25],
    ["M-18 -10H18L0 41z", 0.2],
  ] },
  key: { color: "#ffcf4a", parts: [
    ["M-6 -7H46V24H35V7H28V19H17V7H-6A21 21 0 1 1 -6 -7z", 0, -0.6],
    [disc(-27, 0, 7), -0.6],
    ["M2 -2H40", null, 0.5, 3],
  ] },
  ball: { color: "#f76a3c", parts: [
    [disc(0, 0, 47), -0.2, -0.6],
    [disc(-4, -5, 38), 0],
    ["M-29 -10A31 31 0 0 1 -8 -31", null, SHINE, 8],
  ] },
  flag: { color: "#ff5d73", parts: [
    ["M-27 -38Q-8 -48 8 -38T42 -38V4Q24 14 8 4T-27 4z", 0, -0.6],
    ["M8 -36Q24 -26 40 -34V3Q24 11 8 2z", -0.18],
    [box(-34, -46, 8, 93, 4), "#dfe3f5", INK, 3],
  ] },
  shield: { color: "#7cc8ff", parts: [
    ["M0 -46Q18 -34 38 -34Q42 26 0 46Q-42 26 -38 -34Q-18 -34 0 -46z", 0.55, -0.6],
    ["M0 -34Q14 -26 28 -25Q29 18 0 34Q-29 18 -28 -25Q-14 -26 0 -34z", 0],
    ["M0 -34Q14 -26 28 -25Q29 18 0 34z", -0.22],
  ] },
  bolt: { color: "#ffcf4a", parts: [
    ["M-6 -46H26L10 -12H32L-16 47L-5 6H-28z", 0, -0.6],
    ["M-1 -38L-17 -1", null, SHINE],
  ] },
  bush: { color: "#3f9b57", parts: [
    [LEAVES.map(([x, y]) => disc(x, y, 22)).join(""), -0.3, -0.55],
    [disc(0, 0, 28) + LEAVES.map(([x, y]) => disc(x - 1, y - 2, 18)).join(""), -0.08],
    [disc(-4, -6, 17) + disc(-26, -27, 8) + disc(18, -29, 9) + disc(23, 13, 8), 0.12],
  ] },
  ring: { color: "#ffffff", parts: [[disc(0, 0, 47), "#ffffff20", 0]] },
  circle: { color: "#ffffff", parts: [[disc(0, 0, 50), 0]] },
  square: { color: "#ffffff", parts: [[SQUARE, 0]] },

  // These meet their neighbours in a tile map.
  crate: { color: "#c8924f", parts: [
    [box(-47, -47, 94, 94, 6), 0.05, -0.65, 5],
    [box(-32, -32, 64, 64), -0.25, -0.55, 3],
    ["M-11 -32v64M11 -32v64", null, -0.45, 2],
    ["M-32 20L20 -32H32V-20L-20 32H-32z", 0.1, -0.55, 3],
    [[-40, 40].flatMap((x) => [disc(x, -40, 2.5), disc(x, 40, 2.5)]).join(""), -0.6],
  ] },
  wall: { color: "#7480bd", parts: [
    [SQUARE, -0.55],
    [box(-48, -48, 96, 96, 7), -0.28],
    ["M-48 -41Q-48 -48 -41 -48H41L46 -46L-46 46L-48 41z", 0.22],
    [box(-39, -39, 78, 78, 4), 0],
  ] },
  brick: { color: "#c4654a", parts: [[SQUARE, -0.55], [BRICKS[0], 0], [BRICKS[1], -0.12]] },
  ground: { color: "#5cb85c", parts: [
    [SQUARE, "#8a5a3b"],
    [disc(-24, 16, 6) + disc(22, 32, 5) + disc(12, 4, 3) + disc(-12, 38, 3), SHADE],
    ["M-50 -50H50V-20q-12.5 14 -25 0q-12.5 14 -25 0q-12.5 14 -25 0q-12.5 14 -25 0z", 0],
    [box(-50, -50, 100, 8), 0.3],
  ] },
  grass: { color: "#4f9a55", parts: [
    [SQUARE, 0],
    ["M-28 -14l-4 -9M-22 -14l1 -12M-16 -14l5 -8M18 30l-4 -9M24 30l3 -11", null, 0.14, 3],
    [disc(24, -26, 3) + disc(-20, 28, 2.5), -0.14],
  ] },
  water: { color: "#3d8bd9", parts: [
    [SQUARE, 0],
    ["M-38 -20q8 8 16 0q8 8 16 0M4 22q8 8 16 0q8 8 16 0", null, 0.4],
  ] },
  spikes: { color: "#c7cde6", parts: [
    ["M-48 48L-32 -8L-16 48L0 -8L16 48L32 -8L48 48z", 0, -0.65, 3],
    ["M-32 -2V46H-18zM0 -2V46H14zM32 -2V46H46z", -0.25],
  ] },
};

/**
 * @param {CanvasRenderingContext2D} context Its canvas is square, and the shape fills it.
 * @param {string} key
 * @param {string} [tint]
 */
export function drawShape(context, key, tint) {
  const { color, parts } = SHAPES[key];
  const { width } = context.canvas;
  /** A shade is the tint with white or black over it. @param {Paint} paint */
  const coats = (paint) =>
    typeof paint === "string"
      ? [paint]
      : [tint ?? color, `rgb(${paint > 0 ? "255 255 255" : "0 0 0"} / ${Math.abs(paint)})`];
  context.setTransform(width / 100, 0, 0, width / 100, width / 2, width / 2);
  context.lineCap = context.lineJoin = "round";
  for (const [outline, fill, stroke, lineWidth = OUTLINE] of parts) {
    const path = new Path2D(outline);
    context.lineWidth = lineWidth;
    for (context.fillStyle of fill === null ? [] : coats(fill)) context.fill(path);
    for (context.strokeStyle of stroke === undefined ? [] : coats(stroke)) context.stroke(path);
  }
}
