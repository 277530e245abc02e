/**
 * A shape against one rounded box: the twin of engine/scene/motion/kernels/sweeps.py.
 *
 * @typedef {[halfWidth: number, halfHeight: number, radius: number]} Shape
 * @typedef {{left: number, top: number, right: number, bottom: number, radius: number}} RoundedBox
 * @typedef {[amount: number, normalX: number, normalY: number]} Contact
 */

export const MISS = 2; // as a share of a move

/** @param {Shape} shape @param {RoundedBox} box @returns {RoundedBox} */
const grown = ([across, down, radius], box) => ({
  left: box.left - across,
  top: box.top - down,
  right: box.right + across,
  bottom: box.bottom + down,
  radius: radius + box.radius,
});

/**
 * How deep the shape is in the box, which is negative outside it, and the shortest way out.
 * @param {number} x @param {number} y @param {Shape} shape @param {RoundedBox} box
 * @returns {Contact}
 */
export function overlap(x, y, shape, box) {
  const { left, top, right, bottom, radius } = grown(shape, box);
  const dx = x - Math.min(Math.max(x, left), right);
  const dy = y - Math.min(Math.max(y, top), bottom);
  const distance = Math.sqrt(dx * dx + dy * dy);
  if (distance > 0) return [radius - distance, dx / distance, dy / distance];
  const [across, down] = [Math.min(x - left, right - x), Math.min(y - top, bottom - y)];
  if (across < down) return [radius + across, x - left < right - x ? -1 : 1, 0];
  return [radius + down, 0, y - top <= bottom - y ? -1 : 1];
}

/**
 * The share of a move at which the shape meets the box from outside, and the normal there.
 * @param {number} x @param {number} y @param {number} dx @param {number} dy
 * @param {Shape} shape @param {RoundedBox} box
 * @returns {Contact}
 */
export function sweep(x, y, dx, dy, shape, box) {
  const { left, top, right, bottom, radius } = grown(shape, box);
  const [enterX, leaveX] = between(x, dx, left - radius, right + radius);
  const [enterY, leaveY] = between(y, dy, top - radius, bottom + radius);
  const share = Math.max(enterX, enterY, 0);
  if (share > Math.min(leaveX, leaveY, 1)) return [MISS, 0, 0];
  const [atX, atY] = [x + dx * share, y + dy * share];
  if (radius > 0 && !((left < atX && atX < right) || (top < atY && atY < bottom))) {
    const [cornerX, cornerY] = [atX <= left ? left : right, atY <= top ? top : bottom];
    return meetCircle(x - cornerX, y - cornerY, dx, dy, radius);
  }
  return enterX > enterY ? [share, dx > 0 ? -1 : 1, 0] : [share, 0, dy > 0 ? -1 : 1];
}

/** @param {number} start @param {number} move @param {number} low @param {number} high */
function between(start, move, low, high) {
  if (move === 0)
    return low <= start && start <= high ? [-Infinity, Infinity] : [Infinity, -Infinity];
  const [first, second] = [(low - start) / move, (high - start) / move];
  return [Math.min(first, second), Math.max(first, second)];
}

/**
 * @param {number} x @param {number} y @param {number} dx @param {number} dy @param {number} radius
 * @returns {Contact}
 */
function meetCircle(x, y, dx, dy, radius) {
  const [length, towards, aside] = [dx * dx + dy * dy, -(x * dx + y * dy), x * dy - y * dx];
  const inside = radius * radius * length - aside * aside;
  if (towards <= 0 || inside <= 0) return [MISS, 0, 0];
  const share = Math.max((towards - Math.sqrt(inside)) / length, 0);
  return share > 1 ? [MISS, 0, 0] : [share, (x + dx * share) / radius, (y + dy * share) / radius];
}
