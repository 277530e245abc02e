/** Where a canvas's tools or flag go, so that its picture is as large as its room allows. */

import { HEIGHT, WIDTH } from "./ink.js";

const TOOLS = 24;
const GAP = 6; // pixels, between the picture and the tools
const [SMALLEST, LARGEST] = [26, 52]; // pixels, of one tool
const FINGER = 36; // pixels: a smaller tool counts against an arrangement

/** The width of the largest picture in a room. @param {number} width @param {number} height */
const widest = (width, height) =>
  Math.max(Math.floor(Math.min(width, (height * WIDTH) / HEIGHT)), 0);

/**
 * The picture's width, and whether its flag is beside it or above.
 * @param {number} width @param {number} height @param {number} flag Its size in pixels, or 0.
 */
export function withFlag(width, height, flag) {
  const [beside, above] = [widest(width - flag, height), widest(width, height - flag)];
  return { picture: Math.max(beside, above), beside: beside >= above };
}

/**
 * @param {number} width @param {number} height
 * @returns {{picture: number, beside: boolean, along: number, tool: number}}
 *   The picture's width, and how many tools are in a row (or a column, if `beside`) and their size.
 */
export function withTools(width, height) {
  /** @param {boolean} beside @param {number} lines */
  const tryOut = (beside, lines) => {
    const side = beside ? height : width;
    const tool = Math.floor(Math.min((side * lines) / TOOLS, LARGEST, height / 5));
    const depth = lines * tool + GAP;
    const picture = beside ? widest(width - depth, height) : widest(width, height - depth);
    return { picture, beside, along: TOOLS / lines, tool };
  };
  const worth = (/** @type {{picture: number, tool: number}} */ { picture, tool }) =>
    picture * Math.min(tool / FINGER, 1) * (tool < SMALLEST ? 0.5 : 1);
  const ways = [1, 2, 3, 4, 6].flatMap((lines) => [tryOut(false, lines), tryOut(true, lines)]);
  return ways.reduce((best, each) => (worth(each) > worth(best) ? each : best));
}
