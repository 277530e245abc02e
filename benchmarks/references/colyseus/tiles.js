// The tile map of Tanks: sliding along it, rays through it, and the way across it.
export const TILE = 10;
const NEIGHBOURS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

export class Tiles {
  #distances = new Map(); // by goal

  constructor(rows) {
    this.rows = rows.map((row) => [...row]);
  }

  set({ x, y }, kind) {
    this.rows[Math.floor(y / TILE)][Math.floor(x / TILE)] = kind;
    this.#distances.clear();
  }

  #is(kinds, column, row) {
    return kinds.includes(this.rows[row]?.[column] ?? "#");
  }

  find(kinds) {
    const centre = (index) => (index + 0.5) * TILE;
    return this.rows.flatMap((row, y) =>
      row.flatMap((each, x) => (kinds.includes(each) ? [{ x: centre(x), y: centre(y) }] : [])),
    );
  }

  isAt(kind, x, y) {
    return this.#is(kind, Math.floor(x / TILE), Math.floor(y / TILE));
  }

  canSee(from, to) {
    const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / (TILE / 4));
    for (let step = 1; step < steps; step++) {
      const share = step / steps;
      if (this.isAt("#", from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share))
        return false;
    }
    return true;
  }

  /** Move a circle, and push it out of each tile that it then overlaps. */
  slide(body, dx, dy, radius) {
    let [x, y] = [body.x + dx, body.y + dy];
    const [left, top] = [Math.floor((x - radius) / TILE), Math.floor((y - radius) / TILE)];
    for (let row = top; row <= top + 1; row++)
      for (let column = left; column <= left + 1; column++) {
        if (!this.#is("#x~", column, row)) continue;
        const across = x - Math.min(Math.max(x, column * TILE), (column + 1) * TILE);
        const down = y - Math.min(Math.max(y, row * TILE), (row + 1) * TILE);
        const distance = Math.hypot(across, down);
        if (distance && distance < radius) {
          x += across * (radius / distance - 1);
          y += down * (radius / distance - 1);
        }
      }
    body.x = x;
    body.y = y;
  }

  /** Radians towards the neighbouring tile that is nearest to a goal. */
  wayTo(from, goal) {
    const distances = this.#distancesTo(Math.floor(goal.x / TILE), Math.floor(goal.y / TILE));
    const [column, row] = [Math.floor(from.x / TILE), Math.floor(from.y / TILE)];
    const [dx, dy] = NEIGHBOURS.find(
      ([dx, dy]) => distances[row + dy]?.[column + dx] < distances[row][column],
    ) ?? [0, 0];
    return Math.atan2((row + dy + 0.5) * TILE - from.y, (column + dx + 0.5) * TILE - from.x);
  }

  #distancesTo(column, row) {
    const key = row * this.rows[0].length + column;
    if (this.#distances.has(key)) return this.#distances.get(key);
    const distances = this.rows.map((each) => Array(each.length).fill(Infinity));
    const queue = [[column, row]];
    distances[row][column] = 0;
    for (const [x, y] of queue)
      for (const [dx, dy] of NEIGHBOURS)
        if (!this.#is("#x~", x + dx, y + dy) && distances[y + dy][x + dx] === Infinity) {
          distances[y + dy][x + dx] = distances[y][x] + 1;
          queue.push([x + dx, y + dy]);
        }
    this.#distances.set(key, distances);
    return distances;
  }
}
