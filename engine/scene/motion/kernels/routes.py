"""The way round the solids, by breadth-first search on a grid of points.

The answer depends only on where things are. What `Routes` keeps from earlier calls only saves time.
"""

import numpy as np

from engine.jit import kernel, wide
from engine.scene.motion.kernels.rays import POINT, cast, length
from engine.scene.motion.kernels.sweeps import MISS, Shape
from engine.scene.motion.kernels.tables import BRANCH, EVERY_BODY, Record, Routes, Space

_WAYS = 4  # right, down, left and up
_KNOWN, _ALL_KNOWN = 0x10, 0xF0  # in `Routes.edges`: the first way's bit, and every way's
_LOOK_AHEAD = 6  # points of the route that are tried for a short cut
_ARRIVED = 0.25  # of the body's size


def way_to(
    space: Space, routes: Routes, x: float, y: float, goal_x: float, goal_y: float
) -> tuple[float, float]:
    """A direction of length 1, or of none if the body is there or cannot get nearer."""
    grid = routes.grid[0]
    extent = max(grid.half_width, grid.half_height) + grid.radius
    distance = length(goal_x - x, goal_y - y)
    if distance <= 2 * extent * _ARRIVED:
        return 0.0, 0.0
    way_x, way_y = (goal_x - x) / distance, (goal_y - y) / distance
    # The goal may be against a wall, where the body itself does not fit.
    short = max(distance - extent, 0.0)
    if _is_clear(space, grid, _shape(grid), x, y, x + way_x * short, y + way_y * short) and (
        _is_clear(space, grid, POINT, x, y, goal_x, goal_y)
    ):
        return way_x, way_y
    goal = _point_near(space, grid, goal_x, goal_y)
    field = _field_to(space, routes, goal) if goal >= 0 else -1
    point = _join(space, routes, field, x, y) if field >= 0 else -1
    if point < 0:
        return 0.0, 0.0
    for _ in range(_LOOK_AHEAD):
        onward = _descend(routes, field, point, goal_x, goal_y)
        to_x, to_y = _place(grid, onward)
        if onward == point or not _is_clear(space, grid, _shape(grid), x, y, to_x, to_y):
            break
        point = onward
    to_x, to_y = _place(grid, point)
    distance = length(to_x - x, to_y - y)
    if point == goal and distance <= 2 * extent * _ARRIVED:
        # From here the goal is in plain sight, unless it is inside a solid.
        return (way_x, way_y) if _is_clear(space, grid, POINT, x, y, goal_x, goal_y) else (0.0, 0.0)
    return ((to_x - x) / distance, (to_y - y) / distance) if distance > 0 else (way_x, way_y)


@kernel
def _point_near(space: Space, grid: Record, x: float, y: float) -> int:
    """The nearest where the body fits, and at best one from which the place can be seen."""
    best, least = -1, 1e300
    for number in range(16):
        point = _point_around(grid, x, y, number)
        at_x, at_y = _place(grid, point)
        cost = length(at_x - x, at_y - y)
        if cost < least and _is_clear(space, grid, _shape(grid), at_x, at_y, at_x, at_y):
            if not _is_clear(space, grid, POINT, at_x, at_y, x, y):
                cost += 4 * grid.spacing
            if cost < least:
                best, least = point, cost
    return best


@kernel
def _join(space: Space, routes: Routes, field: int, x: float, y: float) -> int:
    """The point at which a body gets onto the route."""
    grid = routes.grid[0]
    best, least = -1, 1e300
    for number in range(16):
        point = _point_around(grid, x, y, number)
        at_x, at_y = _place(grid, point)
        steps = routes.fields[field, point]
        cost = steps * grid.spacing + length(at_x - x, at_y - y)
        if steps >= 0 and cost < least and _is_clear(space, grid, _shape(grid), x, y, at_x, at_y):
            best, least = point, cost
    return best


@kernel
def _descend(routes: Routes, field: int, point: int, goal_x: float, goal_y: float) -> int:
    """Of the points that are a step nearer, the one that is nearest as the crow flies."""
    grid, steps = routes.grid[0], routes.fields[field]
    best, least = point, 1e300
    for way in range(_WAYS):
        if routes.edges[point] >> way & 1:
            beside = point + _strides(grid)[way]
            at_x, at_y = _place(grid, beside)
            distance = length(at_x - goal_x, at_y - goal_y)
            if steps[beside] < steps[point] and distance < least:
                best, least = beside, distance
    return best


@kernel
def _field_to(space: Space, routes: Routes, goal: int) -> int:
    grid = routes.grid[0]
    solids = space.sets[grid.solids]
    if grid.layout != solids.layout or grid.tiling != solids.tiling:
        _forget(space, routes, solids)
    for field in range(len(routes.goals)):
        if routes.goals[field] == goal:
            return field
    field = int(grid.oldest)
    grid.oldest = (field + 1) % len(routes.goals)
    steps, queue, strides = routes.fields[field], routes.queue, _strides(grid)
    steps[:] = -1
    routes.goals[field] = queue[0] = goal
    steps[goal], taken, added = 0, 0, 1
    while taken < added:
        point = wide(queue[taken])
        taken += 1
        if routes.edges[point] < _ALL_KNOWN:
            _try_edges(space, routes, point)
        edges, further = wide(routes.edges[point]), steps[point] + 1
        for way in range(_WAYS):  # with no branch, since none could be predicted
            beside = np.uint64(point + strides[way] * (edges >> way & 1))
            is_new = steps[beside] < 0
            steps[beside], queue[added] = further if is_new else steps[beside], beside
            added += is_new
    return field


@kernel
def _forget(space: Space, routes: Routes, solids: Record) -> None:
    """Every field goes. Unless tiles have changed, so do only the edges near a collider."""
    grid, edges, crowded = routes.grid[0], routes.edges, routes.crowded
    for point in range(len(edges)):
        edges[point] *= grid.tiling == solids.tiling and not crowded[point]
    grid.layout, grid.tiling = solids.layout, solids.tiling
    routes.goals[:], crowded[:] = -1, False
    for each in space.colliders[solids.first_branch * BRANCH : solids.end_branch * BRANCH]:
        if each.present and not each.is_body:
            margin = each.radius * each.scale + grid.radius + grid.spacing
            across = each.half_width * each.scale + grid.half_width + margin
            down = each.half_height * each.scale + grid.half_height + margin
            top, left = divmod(_point_around(grid, each.x - across, each.y - down, 0), grid.columns)
            last = _point_around(grid, each.x + across, each.y + down, 0)
            for row in range(top, last // grid.columns + 1):
                for column in range(left, last % grid.columns + 1):
                    point = column + row * grid.columns
                    edges[point], crowded[point] = 0, True


@kernel
def _try_edges(space: Space, routes: Routes, point: int) -> None:
    """Those of a point that are not known."""
    grid, edges = routes.grid[0], routes.edges
    row, column = divmod(point, grid.columns)
    is_inside = column < grid.columns - 1, row < grid.rows - 1, column > 0, row > 0
    for way in range(_WAYS):
        if is_inside[way] and not edges[point] & _KNOWN << way:
            beside = point + _strides(grid)[way]
            # Always the same way round, so that it does not matter which end asked first.
            x, y = _place(grid, min(point, beside))
            to_x, to_y = _place(grid, max(point, beside))
            edge = _KNOWN + _is_clear(space, grid, _shape(grid), x, y, to_x, to_y)
            edges[point] |= edge << way
            edges[beside] |= edge << (way + 2) % _WAYS
    edges[point] |= _ALL_KNOWN


@kernel
def _strides(grid: Record) -> tuple[int, int, int, int]:
    """From a point to its neighbour, for each way."""
    return wide(1), grid.columns, wide(-1), -grid.columns


@kernel
def _is_clear(
    space: Space, grid: Record, shape: Shape, x: float, y: float, to_x: float, to_y: float
) -> bool:
    ray = x, y, to_x - x, to_y - y
    return cast(space, grid.solids, ray, shape, (EVERY_BODY, 0), 0.0)[0] == MISS


@kernel
def _point_around(grid: Record, x: float, y: float, number: int) -> int:
    """One of the four by four round a place, the inner ones first."""
    offsets = (0, 1, -1, 2)
    column = (x - grid.x) // grid.spacing + offsets[number % 4]
    row = (y - grid.y) // grid.spacing + offsets[number // 4]
    column, row = min(max(column, 0), grid.columns - 1), min(max(row, 0), grid.rows - 1)
    return int(column + row * grid.columns)


@kernel
def _place(grid: Record, point: int) -> tuple[float, float]:
    row, column = divmod(point, grid.columns)
    return grid.x + column * grid.spacing, grid.y + row * grid.spacing


@kernel
def _shape(grid: Record) -> Shape:
    return grid.half_width, grid.half_height, grid.radius
