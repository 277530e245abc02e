"""The way round the solids, by breadth-first search on a grid of points.

The answer depends only on where things are. What `Routes` keeps from earlier calls only saves time.
"""

from engine.jit import kernel
from engine.scene.motion.kernels.rays import POINT, cast, length
from engine.scene.motion.kernels.sweeps import MISS, Shape
from engine.scene.motion.kernels.tables import EVERY_BODY, Record, Routes, Space

_WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_OPEN, _SHUT = 1, 2  # an edge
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
    for way in range(len(_WAYS)):
        if routes.edges[point, way] == _OPEN:
            beside = point + _WAYS[way][0] + _WAYS[way][1] * grid.columns
            at_x, at_y = _place(grid, beside)
            distance = length(at_x - goal_x, at_y - goal_y)
            if steps[beside] < steps[point] and distance < least:
                best, least = beside, distance
    return best


@kernel
def _field_to(space: Space, routes: Routes, goal: int) -> int:
    grid = routes.grid[0]
    if grid.layout != space.sets[grid.solids].layout:
        grid.layout = space.sets[grid.solids].layout
        routes.edges[:] = 0
        routes.goals[:] = -1
    for field in range(len(routes.goals)):
        if routes.goals[field] == goal:
            return field
    field = int(grid.oldest)
    grid.oldest = (field + 1) % len(routes.goals)
    steps, queue = routes.fields[field], routes.queue
    steps[:] = -1
    routes.goals[field] = queue[0] = goal
    steps[goal], taken, added = 0, 0, 1
    while taken < added:
        point = queue[taken]
        taken += 1
        for way in range(len(_WAYS)):
            if routes.edges[point, way] == 0:
                _try_edge(space, routes, point, way)
            beside = point + _WAYS[way][0] + _WAYS[way][1] * grid.columns
            if routes.edges[point, way] == _OPEN and steps[beside] < 0:
                steps[beside], queue[added] = steps[point] + 1, beside
                added += 1
    return field


@kernel
def _try_edge(space: Space, routes: Routes, point: int, way: int) -> None:
    grid = routes.grid[0]
    column, row = point % grid.columns + _WAYS[way][0], point // grid.columns + _WAYS[way][1]
    routes.edges[point, way] = _SHUT
    if 0 <= column < grid.columns and 0 <= row < grid.rows:
        beside = column + row * grid.columns
        # Always the same way round, so that it does not matter which end asked first.
        (x, y), (to_x, to_y) = _place(grid, min(point, beside)), _place(grid, max(point, beside))
        edge = _OPEN if _is_clear(space, grid, _shape(grid), x, y, to_x, to_y) else _SHUT
        routes.edges[point, way] = routes.edges[beside, (way + 2) % len(_WAYS)] = edge


@kernel
def _is_clear(
    space: Space, grid: Record, shape: Shape, x: float, y: float, to_x: float, to_y: float
) -> bool:
    return cast(space, grid.solids, (x, y, to_x - x, to_y - y), shape, EVERY_BODY, 0.0)[0] == MISS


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
