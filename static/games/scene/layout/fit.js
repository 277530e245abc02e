/**
 * Fits the main part to its room. It takes the first arrangement that needs no scrolling: as it
 * comes; with more columns; side by side; and each of those again in smaller letters.
 * If none does, the shortest scrolls.
 */

const SMALLEST_PIXELS = 14;
const SHRINK = 0.9;
const ENLARGEMENTS = [1.3, 1.15];
const GAP = 0.5; // em, as in layout.css

/**
 * The size of plain text: 16 px on the smallest phone, and 37 px on a television.
 * @param {number} width @param {number} height
 */
export const textSize = (width, height) => Math.max(8 + Math.sqrt(width * height) / 48, 16);

/**
 * @param {HTMLElement} main @param {number} usual The size of plain text.
 * @param {{maySplit: boolean, isFar: boolean}} options A far screen first tries larger letters.
 */
export function fit(main, usual, { maySplit, isFar }) {
  const { scrollTop } = main;
  main.style.fontSize = `${usual}px`;
  const grids = measureGrids(main, usual);
  const ways = [[], ["l-dense"], ...(maySplit ? [["l-dense", "l-split"]] : [])];
  const fits = (/** @type {number} */ size, /** @type {string[]} */ classes) => {
    main.style.fontSize = `${size}px`;
    main.className = ["l-main", ...classes].join(" ");
    for (const { grid, cell } of grids) {
      const room = grid.clientWidth / size - (grid.matches(".l-card") ? 4 * GAP : 0);
      const most = Math.floor((room + GAP) / (cell + GAP));
      const columns = chooseColumns(grid.childElementCount, most, classes.length > 0);
      grid.style.setProperty("--columns", grid.dataset.columns || String(columns));
    }
    return main.scrollHeight <= main.clientHeight + 1;
  };
  let size = usual;
  let done = isFar && ENLARGEMENTS.some((times) => fits(usual * times, []));
  while (!(done ||= ways.some((classes) => fits(size, classes))) && size > SMALLEST_PIXELS)
    size = Math.max(size * SHRINK, SMALLEST_PIXELS);
  if (!done) {
    const tight = ways.slice(1).map((way) => {
      const classes = [...way, "l-tight"];
      fits(size, classes);
      return { classes, height: main.scrollHeight };
    });
    const [{ classes }] = tight.sort((a, b) => a.height - b.height);
    if (!fits(size, classes)) fits(size, [...classes, "l-scrolls"]);
  }
  main.scrollTop = scrollTop;
}

/** Each grid, with the width in em that its widest cell asks for. */
function measureGrids(/** @type {HTMLElement} */ main, /** @type {number} */ size) {
  main.classList.add("l-measuring");
  const grids = /** @type {HTMLElement[]} */ ([...main.querySelectorAll(".l-grid")]);
  return grids.map((grid) => {
    const widths = [...grid.children].map((cell) => cell.getBoundingClientRect().width);
    return { grid, cell: Math.max(...widths, 1) / size };
  });
}

/**
 * About a square with no gaps in it, or if `dense` the fewest rows.
 * @param {number} cells @param {number} most That fit across. @param {boolean} dense
 */
function chooseColumns(cells, most, dense) {
  const rows = (/** @type {number} */ columns) => Math.ceil(cells / columns);
  const cost = (/** @type {number} */ columns) =>
    Math.abs(columns - 1.2 * Math.sqrt(cells)) +
    (rows(columns) * columns - cells) +
    (dense ? cells * rows(columns) : 0);
  let best = 1;
  for (let columns = 2; columns <= Math.min(most, cells); columns++)
    if (cost(columns) < cost(best)) best = columns;
  return best;
}
