"""Orbs. Their number never changes: one that is eaten comes back elsewhere in the same step.

Nothing about play depends on the order of a tile's list, which a restore does not keep.
"""

from engine.arena.kernels.cells import grow
from engine.arena.kernels.rng import uniform_at
from engine.arena.kernels.world import NONE, Row, Rows, World
from engine.arena.wire import PLAYER
from engine.jit import kernel

_MARGIN = 20  # pixels between an orb and the border


@kernel
def orb_column(params: Row, at: float) -> int:
    return int(min(max(at / params.orb_tile, 0.0), params.orb_columns - 1.0))


@kernel
def _tile_of(params: Row, tiles: Rows, orb: Row) -> Row:
    return tiles[orb.y // params.orb_tile * params.orb_columns + orb.x // params.orb_tile]


@kernel
def scatter_orb(params: Row, state: Row, orbs: Rows, number: int) -> None:
    key, room = 2 * (state.step * len(orbs) + number), params.size - 2 * _MARGIN
    orbs[number].x = _MARGIN + int(uniform_at(params.seed, key) * room)
    orbs[number].y = _MARGIN + int(uniform_at(params.seed, key + 1) * room)


@kernel
def index_orbs(params: Row, orbs: Rows, tiles: Rows) -> None:
    for index in range(len(tiles)):
        tiles[index].first = NONE
    for number in range(len(orbs)):
        orb = orbs[number]
        tile = _tile_of(params, tiles, orb)
        orb.neighbour, tile.first = tile.first, number


@kernel
def _gap_squared(cell: Row, orb: Row) -> float:
    dx, dy = orb.x - cell.x, orb.y - cell.y
    return float(dx * dx + dy * dy)


@kernel
def nearest_orb(params: Row, orbs: Rows, tiles: Rows, cell: Row, sight: float) -> int:
    best, least, reach = NONE, sight * sight, params.orb_tile / 2
    while True:
        left, right = orb_column(params, cell.x - reach), orb_column(params, cell.x + reach)
        for row in range(
            orb_column(params, cell.y - reach), orb_column(params, cell.y + reach) + 1
        ):
            for column in range(left, right + 1):
                number = tiles[row * params.orb_columns + column].first
                while number != NONE:
                    gap = _gap_squared(cell, orbs[number])
                    if gap < least or (gap == least and number < best):
                        best, least = number, gap
                    number = orbs[number].neighbour
        if least <= reach * reach:
            return best
        reach *= 2


@kernel
def eat_orbs(world: World) -> None:
    """An orb goes to the nearest player's cell that covers it."""
    params, cells, orbs, count = world.params, world.cells, world.orbs, 0
    for slot in range(world.state.slots):
        cell = cells[slot]
        if cell.kind != PLAYER:
            continue
        reach = cell.radius
        left, right = orb_column(params, cell.x - reach), orb_column(params, cell.x + reach)
        for row in range(
            orb_column(params, cell.y - reach), orb_column(params, cell.y + reach) + 1
        ):
            for column in range(left, right + 1):
                number = world.orb_tiles[row * params.orb_columns + column].first
                while number != NONE:
                    orb = orbs[number]
                    gap = _gap_squared(cell, orb)
                    if gap < reach * reach:
                        meal = world.meals[number]
                        if meal.covered != world.state.step:
                            world.queue[count] = number
                            count += 1
                            meal.covered, meal.nearest = world.state.step, slot
                        elif gap < _gap_squared(cells[meal.nearest], orb):
                            meal.nearest = slot
                    number = orb.neighbour
    gain = params.orb_mass if world.state.minted - world.state.lost < params.full_mass else 0
    for index in range(count):
        number = world.queue[index]
        cell = cells[world.meals[number].nearest]
        world.state.minted += gain
        grow(params, world.state, cell, gain)
        world.seats[cell.seat].orbs += 1
        _respawn(params, world.state, orbs, world.orb_tiles, world.meals[number], number)


@kernel
def _mark_changed(state: Row, tile: Row) -> None:
    if tile.changed != state.frame:
        tile.changed, tile.first_eaten = state.frame, NONE


@kernel
def _respawn(params: Row, state: Row, orbs: Rows, tiles: Rows, meal: Row, number: int) -> None:
    """Move an eaten orb, and note that in its old tile for the next snapshot."""
    orb = orbs[number]
    tile = _tile_of(params, tiles, orb)
    if tile.first == number:
        tile.first = orb.neighbour
    else:
        before = tile.first
        while orbs[before].neighbour != number:
            before = orbs[before].neighbour
        orbs[before].neighbour = orb.neighbour
    if meal.moved != state.frame:
        _mark_changed(state, tile)
        meal.moved, meal.was_x, meal.was_y, meal.eater = state.frame, orb.x, orb.y, meal.nearest
        meal.next_eaten, tile.first_eaten = tile.first_eaten, number
    scatter_orb(params, state, orbs, number)
    tile = _tile_of(params, tiles, orb)
    _mark_changed(state, tile)
    orb.neighbour, tile.first = tile.first, number
