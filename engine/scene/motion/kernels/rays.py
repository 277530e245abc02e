"""What a shape meets on a straight way, and what it overlaps where it is."""

import math

from engine.jit import kernel
from engine.scene.motion.kernels.index import search
from engine.scene.motion.kernels.sweeps import MISS, Shape, overlap, sweep
from engine.scene.motion.kernels.tables import Space

Ray = tuple[float, float, float, float]  # where it starts, and how far it goes across and down
Passed = tuple[int, int]  # the ids of a shot's shooter and of its own shell, or 0
POINT = (0.0, 0.0, 0.0)
_PIECE = 32.0  # units of a ray that are searched at once, so that a near hit ends the search
_MAX_PIECES = 64
_SLACK = 1e-6  # so that rounding cannot leave out what a ray only touches


@kernel
def cast(
    space: Space, number: int, ray: Ray, shape: Shape, passed: Passed, rewind: float
) -> tuple[float, int]:
    """The share of the way at which it first meets something of a set, and that node's id."""
    x, y, dx, dy = ray
    pieces = min(int((abs(dx) + abs(dy)) / _PIECE) + 1, _MAX_PIECES)
    across = abs(dx) / pieces / 2 + shape[0] + shape[2] + _SLACK
    down = abs(dy) / pieces / 2 + shape[1] + shape[2] + _SLACK
    first, node = MISS, 0
    for piece in range(pieces):
        at_x, at_y = x + dx * (piece + 0.5) / pieces, y + dy * (piece + 0.5) / pieces
        area = at_x - across, at_y - down, at_x + across, at_y + down
        for box in space.near[: search(space, number, area, passed[0], rewind)]:
            if box.node == passed[1]:
                continue
            inside = overlap(x, y, shape, box)[0] >= 0
            share = 0.0 if inside else sweep(x, y, dx, dy, shape, box)[0]
            if share < first or (share == first and box.node < node):
                first, node = share, box.node
        if first < (piece + 1) / pieces:
            break
    return first, node


@kernel
def strike(
    space: Space, solids: int, targets: int, ray: Ray, radius: float, passed: Passed, rewind: float
) -> tuple[float, int]:
    """How far a shot gets, and the target that stops it, or 0. Only its middle meets solids."""
    wall = cast(space, solids, ray, POINT, passed, 0.0)[0]
    share, node = cast(space, targets, ray, (0.0, 0.0, radius), passed, rewind)
    return (share, node) if share <= wall else (wall, 0)


@kernel
def overlapping(space: Space, number: int, x: float, y: float, shape: Shape, skipped: int) -> int:
    """How many of a set overlap a shape. Their ids are at the start of `space.near`."""
    across, down, count = shape[0] + shape[2], shape[1] + shape[2], 0
    area = x - across, y - down, x + across, y + down
    for box in space.near[: search(space, number, area, skipped, 0.0)]:
        if overlap(x, y, shape, box)[0] > 0:
            space.near[count].node = box.node
            count += 1
    return count


@kernel
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)
