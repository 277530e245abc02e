"""Orbs. Their number never changes: one that is eaten comes back elsewhere in the same step.

Nothing about play depends on the order of a tile's list, which a restore does not keep.
"""

from engine.arena.kernels.cells import grow
from engine.arena.kernels.chance import lot
from engine.arena.kernels.jit import kernel
from engine.arena.kernels.world import NONE, Record, Rows, World
from engine.arena.wire import PLAYER

_MARGIN = 20  # pixels between an orb and the border


@kernel
def orb_column(rules: Record, at: float) -> int:
    return int(min(max(at / rules.orb_tile, 0.0), rules.orb_columns - 1.0))


@kernel
def _tile_of(rules: Record, tiles: Rows, orb: Record) -> Record:
    return tiles[orb.y // rules.orb_tile * rules.orb_columns + orb.x // rules.orb_tile]


@kernel
def scatter_orb(rules: Record, state: Record, orbs: Rows, number: int) -> None:
    key, room = 2 * (state.step * len(orbs) + number), rules.size - 2 * _MARGIN
    orbs[number].x = _MARGIN + int(lot(rules.seed, key) * room)
    orbs[number].y = _MARGIN + int(lot(rules.seed, key + 1) * room)


@kernel
def file_orbs(rules: Record, orbs: Rows, tiles: Rows) -> None:
    for index in range(len(tiles)):
        tiles[index].first = NONE
    for number in range(len(orbs)):
        orb = orbs[number]
        tile = _tile_of(rules, tiles, orb)
        orb.neighbour, tile.first = tile.first, number


@kernel
def _gap_squared(cell: Record, orb: Record) -> float:
    dx, dy = orb.x - cell.x, orb.y - cell.y
    return float(dx * dx + dy * dy)


@kernel
def nearest_orb(rules: Record, orbs: Rows, tiles: Rows, cell: Record, sight: float) -> int:
    best, least, reach = NONE, sight * sight, rules.orb_tile / 2
    while True:
        left, right = orb_column(rules, cell.x - reach), orb_column(rules, cell.x + reach)
        for row in range(orb_column(rules, cell.y - reach), orb_column(rules, cell.y + reach) + 1):
            for column in range(left, right + 1):
                number = tiles[row * rules.orb_columns + column].first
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
    rules, cells, orbs, claimed = world.rules, world.cells, world.orbs, 0
    for slot in range(world.state.slots):
        cell = cells[slot]
        if cell.kind != PLAYER:
            continue
        reach = cell.radius
        left, right = orb_column(rules, cell.x - reach), orb_column(rules, cell.x + reach)
        for row in range(orb_column(rules, cell.y - reach), orb_column(rules, cell.y + reach) + 1):
            for column in range(left, right + 1):
                number = world.orb_tiles[row * rules.orb_columns + column].first
                while number != NONE:
                    orb = orbs[number]
                    gap = _gap_squared(cell, orb)
                    if gap < reach * reach:
                        meal = world.meals[number]
                        if meal.claimed != world.state.step:
                            world.queue[claimed] = number
                            claimed += 1
                            meal.claimed, meal.claimant = world.state.step, slot
                        elif gap < _gap_squared(cells[meal.claimant], orb):
                            meal.claimant = slot
                    number = orb.neighbour
    gain = rules.orb_mass if world.state.minted - world.state.lost < rules.full_mass else 0
    for index in range(claimed):
        number = world.queue[index]
        cell = cells[world.meals[number].claimant]
        world.state.minted += gain
        grow(rules, world.state, cell, gain)
        world.seats[cell.seat].orbs += 1
        _renew(rules, world.state, orbs, world.orb_tiles, world.meals[number], number)


@kernel
def _touch(state: Record, tile: Record) -> None:
    if tile.changed != state.frame:
        tile.changed, tile.first_eaten = state.frame, NONE


@kernel
def _renew(
    rules: Record, state: Record, orbs: Rows, tiles: Rows, meal: Record, number: int
) -> None:
    """Move an eaten orb, and leave word for the next snapshot in the tile where viewers saw it."""
    orb = orbs[number]
    tile = _tile_of(rules, tiles, orb)
    if tile.first == number:
        tile.first = orb.neighbour
    else:
        before = tile.first
        while orbs[before].neighbour != number:
            before = orbs[before].neighbour
        orbs[before].neighbour = orb.neighbour
    if meal.moved != state.frame:
        _touch(state, tile)
        meal.moved, meal.was_x, meal.was_y, meal.eater = state.frame, orb.x, orb.y, meal.claimant
        meal.next_eaten, tile.first_eaten = tile.first_eaten, number
    scatter_orb(rules, state, orbs, number)
    tile = _tile_of(rules, tiles, orb)
    _touch(state, tile)
    orb.neighbour, tile.first = tile.first, number
