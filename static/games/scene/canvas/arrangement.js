/** Where a canvas's tools go, so that its picture is as large as its room allows. */

import { HEIGHT, WIDTH } from "./ink.js";

const TOOLS = 24;
const GAP = 6; // pixels, between the picture and the tools
const [SMALLEST, LARGEST] = [26, 52]; // pixels, of one tool
const FINGER = 36; // pixels: a smaller tool counts against an arrangement

/**
 * @param {number} width @param {number} height @param {boolean} hasTools
 * @returns {{picture: number, beside: boolean, along: number, tool: number}}
 *   The picture's width, and how many tools are in a row (or a column, if `beside`) and their size.
 */
export function arrangement(width, height, hasTools) {
  /** @param {boolean} beside @param {number} lines */
  const tryOut = (beside, lines) => {
    const side = beside ? height : width;
    const tool = lines && Math.floor(Math.min((side * lines) / TOOLS, LARGEST, height / 5));
    const depth = lines && lines * tool + GAP;
    const [across, down] = beside ? [width - depth, height] : [width, height - depth];
    const picture = Math.max(Math.floor(Math.min(across, (down * WIDTH) / HEIGHT)), 0);
    return { picture, beside, along: TOOLS / lines, tool };
  };
  if (!hasTools) return tryOut(false, 0);
  const worth = (/** @type {{picture: number, tool: number}} */ { picture, tool }) =>
    picture * Math.min(tool / FINGER, 1) * (tool < SMALLEST ? 0.5 : 1);
  const ways = [1, 2, 3, 4, 6].flatMap((lines) => [tryOut(false, lines), tryOut(true, lines)]);
  return ways.reduce((best, each) => (worth(each) > worth(best) ? each : best));
}
