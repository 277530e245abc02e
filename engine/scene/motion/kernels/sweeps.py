"""A shape against one rounded box. static/games/scene/motion/sweeps.js is the twin.

The box is grown by the shape, which leaves a point to test. There is only arithmetic and `sqrt`,
so both languages agree to the last bit.
"""

import math

from engine.jit import kernel
from engine.scene.motion.kernels.tables import Record

MISS = 2.0  # as a share of a move

Shape = tuple[float, float, float]  # half its core's width and height, and its radius


@kernel
def overlap(x: float, y: float, shape: Shape, box: Record) -> tuple[float, float, float]:
    """How deep the shape is in the box, which is negative outside it, and the shortest way out."""
    half_width, half_height, radius = shape
    left, right = box.left - half_width, box.right + half_width
    top, bottom = box.top - half_height, box.bottom + half_height
    radius += box.radius
    dx, dy = x - min(max(x, left), right), y - min(max(y, top), bottom)
    distance = math.sqrt(dx * dx + dy * dy)
    if distance > 0:
        return radius - distance, dx / distance, dy / distance
    across, down = min(x - left, right - x), min(y - top, bottom - y)
    if across < down:
        return radius + across, -1.0 if x - left < right - x else 1.0, 0.0
    return radius + down, 0.0, -1.0 if y - top <= bottom - y else 1.0


@kernel
def sweep(
    x: float, y: float, dx: float, dy: float, shape: Shape, box: Record
) -> tuple[float, float, float]:
    """The share of a move at which the shape meets the box from outside, and the normal there."""
    half_width, half_height, radius = shape
    left, right = box.left - half_width, box.right + half_width
    top, bottom = box.top - half_height, box.bottom + half_height
    radius += box.radius
    enter_x, leave_x = _between(x, dx, left - radius, right + radius)
    enter_y, leave_y = _between(y, dy, top - radius, bottom + radius)
    share = max(enter_x, enter_y, 0.0)
    if share > min(leave_x, leave_y, 1.0):
        return MISS, 0.0, 0.0
    at_x, at_y = x + dx * share, y + dy * share
    if radius > 0 and not (left < at_x < right or top < at_y < bottom):
        corner_x, corner_y = left if at_x <= left else right, top if at_y <= top else bottom
        return _meet_circle(x - corner_x, y - corner_y, dx, dy, radius)
    if enter_x > enter_y:
        return share, -1.0 if dx > 0 else 1.0, 0.0
    return share, 0.0, -1.0 if dy > 0 else 1.0


@kernel
def _between(start: float, move: float, low: float, high: float) -> tuple[float, float]:
    """The shares of a move between which it is from `low` to `high`."""
    if move == 0:
        return (-math.inf, math.inf) if low <= start <= high else (math.inf, -math.inf)
    first, second = (low - start) / move, (high - start) / move
    return min(first, second), max(first, second)


@kernel
def _meet_circle(
    x: float, y: float, dx: float, dy: float, radius: float
) -> tuple[float, float, float]:
    """The circle is at 0, 0."""
    length, towards = dx * dx + dy * dy, -(x * dx + y * dy)
    aside = x * dy - y * dx
    inside = radius * radius * length - aside * aside
    if towards <= 0 or inside <= 0:
        return MISS, 0.0, 0.0
    share = max((towards - math.sqrt(inside)) / length, 0.0)
    if share > 1:
        return MISS, 0.0, 0.0
    return share, (x + dx * share) / radius, (y + dy * share) / radius
