"""What a bot does. It sees less far than a person, and uses the same stick and buttons."""

import math

from engine.arena.kernels.cells import are_rivals, largest_cell, outweighs, zoom
from engine.arena.kernels.eating import can_eat
from engine.arena.kernels.grid import find_touching
from engine.arena.kernels.movement import FULL_STICK
from engine.arena.kernels.orbs import nearest_orb
from engine.arena.kernels.splitting import SPLIT_THROW
from engine.arena.kernels.world import NONE, Row, World
from engine.arena.wire import FREE, PLAYER, VIRUS
from engine.jit import kernel

THINKS_EVERY = 12  # steps, about a person's reaction time
_SIGHT = 0.7  # of a person's
_MOST_NOTICED = 48  # cells
_FEAR = 320.0  # pixels from a threat's edge
_VIRUS_FEAR = 60.0  # pixels
_WALL_FEAR = 250.0  # pixels, and only while fleeing
_FLIGHT = 6.0  # the weight of a threat at zero distance, where a meal's is 1
# Prey is faster than its hunter, so it counts for only this much of what it has grown by. A new
# player is then worth no more than an orb, and has time to learn.
_PREY_WORTH = 0.35
_MAX_CELLS_TO_SPLIT = 2


@kernel
def think(world: World, seat: Row) -> None:
    params, state, cells, grid = world.params, world.state, world.cells, world.grid
    me = largest_cell(seat, cells)
    sight = _SIGHT * min(params.half_width, params.half_height) * zoom(params, seat)

    # With no meal in sight it makes for the middle.
    to_x, to_y, best = params.size / 2 - me.x, params.size / 2 - me.y, 0.0
    number = nearest_orb(params, world.orbs, world.orb_tiles, me, sight)
    if number != NONE:
        to_x, to_y = world.orbs[number].x - me.x, world.orbs[number].y - me.y
        best = 1 / (1 + math.sqrt(to_x * to_x + to_y * to_y))

    away_x = away_y = 0.0
    hunted = pounce = False
    for index in range(find_touching(grid, cells, me.x, me.y, sight, sight, _MOST_NOTICED)):
        other = cells[grid.found[index]]
        if other.kind == FREE or (other.kind == PLAYER and not are_rivals(me, other)):
            continue
        dx, dy = other.x - me.x, other.y - me.y
        gap = 1 + math.sqrt(dx * dx + dy * dy)
        edible, fear = can_eat(params, state, world.seats, me, other), 0.0
        if edible and other.kind != VIRUS:
            grown = other.mass - params.start_mass * (other.kind == PLAYER)
            worth = max(grown * _PREY_WORTH / params.orb_mass, 1.0) if params.wary_bots else 1.0
            if worth / gap > best:
                to_x, to_y, best = dx, dy, worth / gap
                pounce = (
                    other.kind == PLAYER
                    and gap < SPLIT_THROW + me.radius
                    and outweighs(params, me.mass // 2, other.mass)
                )
        elif edible:
            fear = 1 - (gap - me.radius) / _VIRUS_FEAR
        elif other.kind == PLAYER and outweighs(params, other.mass, me.mass):
            fear = 1 - (gap - other.radius) / _FEAR
            hunted |= fear > 0
        if fear > 0:
            away_x -= dx / gap * fear
            away_y -= dy / gap * fear

    length = max(math.sqrt(to_x * to_x + to_y * to_y), 1.0)
    x, y = to_x / length, to_y / length
    if params.wary_bots:
        if hunted:
            away_x += _off_the_walls(me.x, params.size)
            away_y += _off_the_walls(me.y, params.size)
        x, y = x + away_x * _FLIGHT, y + away_y * _FLIGHT
        seat.wants_split = pounce and not hunted and seat.cells <= _MAX_CELLS_TO_SPLIT
    length = max(math.sqrt(x * x + y * y), 1e-9)
    seat.stick_x, seat.stick_y = int(x / length * FULL_STICK), int(y / length * FULL_STICK)


@kernel
def _off_the_walls(at: float, size: float) -> float:
    return (max(_WALL_FEAR - at, 0.0) - max(at - size + _WALL_FEAR, 0.0)) / _WALL_FEAR
