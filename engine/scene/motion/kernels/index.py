"""The spatial index: what of a set is near a place, now or a few ticks ago.

A set's colliders are packed so that neighbours share a branch, and each branch has a box round its
colliders. `refit` keeps those boxes right however things move. A tile map is its own index.
"""

import math

from engine.jit import kernel
from engine.scene.motion.kernels.tables import BRANCH, EVERY_BODY, NO_SET, Record, Space, Table
from engine.scene.pose import SCALE, VISIBLE, X, Y

Area = tuple[float, float, float, float]  # left, top, right and bottom
JUMP = 25.0  # as in static/games/scene/poses.js: a longer move is not drawn on its way


def remember(
    poses: Table, ids: Table, places: Table, past_ids: Table, clock: Table, rows: int, tick: int
) -> None:
    """Note where everything is as a tick ends."""
    at = tick % len(past_ids)
    for row in range(rows):
        places[at, row, X], places[at, row, Y] = poses[row, X], poses[row, Y]
        past_ids[at, row] = ids[row] if poses[row, VISIBLE] else 0
    clock[0] = tick


@kernel
def is_in_scene(space: Space, node: int, row: int) -> bool:
    present: bool = node != 0 and row >= 0 and space.ids[row] == node
    return present


@kernel
def refit(space: Space) -> None:
    for group in space.sets:
        group.layout = group.tiling = 0.0
        for tiles in space.maps[group.first_map : group.end_map]:
            group.tiling += (tiles.revision + 1) * math.sqrt(tiles.node)
        for number in range(group.first_branch, group.end_branch):
            branch = space.branches[number]
            branch.left = branch.top = math.inf
            branch.right = branch.bottom = -math.inf
            for each in space.colliders[number * BRANCH : (number + 1) * BRANCH]:
                each.present = each.node != 0 and space.ids[each.row] == each.node
                if each.present:
                    _place(space, group, branch, each)


@kernel
def _place(space: Space, group: Record, branch: Record, each: Record) -> None:
    pose = space.poses[each.row]
    each.x, each.y, each.scale = each.offset_x + pose[X], each.offset_y + pose[Y], pose[SCALE]
    across = (each.half_width + each.radius) * each.scale
    down = (each.half_height + each.radius) * each.scale
    _cover(branch, each.x, each.y, across, down)
    if not each.is_body:
        place = each.x + math.e * each.y + math.pi * across + math.tau * down + 1
        group.layout += place * math.sqrt(each.node)
    if group.rewinds:
        _trail(space, each)
        _cover(branch, each.offset_x + each.left, each.offset_y + each.top, across, down)
        _cover(branch, each.offset_x + each.right, each.offset_y + each.bottom, across, down)


@kernel
def _trail(space: Space, each: Record) -> None:
    """It mostly adds one tick. Now and then it starts again, so that old places drop out."""
    now, kept = space.clock[0], len(space.past_ids)
    first = each.trailed + 1
    if each.trailed // kept != now // kept:
        first = now + 1 - kept
        each.left = each.right = space.poses[each.row, X]
        each.top = each.bottom = space.poses[each.row, Y]
    for tick in range(first, now + 1):
        if space.past_ids[tick % kept, each.row] == each.node:
            past = space.past_places[tick % kept, each.row]
            _cover(each, past[X], past[Y], 0.0, 0.0)
    each.trailed = now


@kernel
def _cover(box: Record, x: float, y: float, across: float, down: float) -> None:
    box.left, box.right = min(box.left, x - across), max(box.right, x + across)
    box.top, box.bottom = min(box.top, y - down), max(box.bottom, y + down)


@kernel
def search(space: Space, number: int, area: Area, skipped: int, rewind: float) -> int:
    """Fill `space.near` with what of a set touches an area, and return how many there are."""
    if number == NO_SET:
        return 0
    group, count = space.sets[number], 0
    left, top, right, bottom = area
    for at in range(group.first_branch, group.end_branch):
        box = space.branches[at]
        if box.left > right or box.right < left or box.top > bottom or box.bottom < top:
            continue
        for each in space.colliders[at * BRANCH : (at + 1) * BRANCH]:
            if not each.present or each.node == skipped or (skipped == EVERY_BODY and each.is_body):
                continue
            x, y = _past_place(space, each, rewind) if rewind else (each.x, each.y)
            across, down = each.half_width * each.scale, each.half_height * each.scale
            radius = each.radius * each.scale
            wide, high = across + radius, down + radius
            if left - wide <= x <= right + wide and top - high <= y <= bottom + high:
                core = x - across, y - down, x + across, y + down
                count = add_near(space.near, count, core, radius, each.node)
    for tiles in space.maps[group.first_map : group.end_map]:
        count = _search_tiles(space, tiles, area, count)
    return count


@kernel
def _search_tiles(space: Space, tiles: Record, area: Area, count: int) -> int:
    left, top, right, bottom = area
    size = tiles.tile_size
    first_column, end_column = _tiles_between(left - tiles.x, right - tiles.x, size, tiles.columns)
    first_row, end_row = _tiles_between(top - tiles.y, bottom - tiles.y, size, tiles.rows)
    for row in range(first_row, end_row):
        upper, lower = tiles.y + row * size, tiles.y + (row + 1) * size
        for column in range(first_column, end_column):
            if space.cells[tiles.first_cell + row * tiles.columns + column]:
                core = tiles.x + column * size, upper, tiles.x + (column + 1) * size, lower
                count = add_near(space.near, count, core, 0.0, tiles.node)
    return count


@kernel
def _tiles_between(low: float, high: float, size: float, count: int) -> tuple[int, int]:
    return int(min(max(low / size, 0), count)), int(min(max(high / size + 1, 0), count))


@kernel
def add_near(near: Table, count: int, core: Area, radius: float, node: int) -> int:
    box = near[count]
    box.left, box.top, box.right, box.bottom = core
    box.radius, box.node = radius, node
    return count + 1


@kernel
def _past_place(space: Space, each: Record, rewind: float) -> tuple[float, float]:
    """As a browser drew it, between two ticks. NaN if it was not there to be seen."""
    now, kept = space.clock[0] + 1, len(space.past_ids)
    tick = max(now - rewind, 0.0)
    before = int(tick)
    if space.past_ids[before % kept, each.row] != each.node:
        return math.nan, math.nan
    place = space.past_places[before % kept, each.row]
    x, y = each.offset_x + place[X], each.offset_y + place[Y]
    next_x, next_y = each.x, each.y
    if before + 1 < now:
        if space.past_ids[(before + 1) % kept, each.row] != each.node:
            return x, y
        place = space.past_places[(before + 1) % kept, each.row]
        next_x, next_y = each.offset_x + place[X], each.offset_y + place[Y]
    share = tick - before if math.hypot(next_x - x, next_y - y) < JUMP else 0.0
    return x + (next_x - x) * share, y + (next_y - y) * share
