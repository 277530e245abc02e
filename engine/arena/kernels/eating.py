"""Cells eating cells. The heaviest eats first, so nothing is eaten twice and the dead never eat."""

from engine.arena.kernels.cells import are_rivals, end_cell, grow, is_protected, outweighs
from engine.arena.kernels.grid import find_covered
from engine.arena.kernels.splitting import burst
from engine.arena.kernels.world import Row, Rows, World
from engine.arena.wire import PLAYER, VIRUS
from engine.jit import kernel

_LEAST_VIRUS_MARGIN = 1.15  # a cell that fits under a virus is never burst by it


@kernel
def can_eat(params: Row, state: Row, seats: Rows, eater: Row, prey: Row) -> bool:
    """Whether a player's cell would eat another cell by covering its centre."""
    if not outweighs(params, eater.mass, prey.mass):
        return False
    if prey.kind != PLAYER:
        return bool(prey.kind != VIRUS or eater.mass > prey.mass * _LEAST_VIRUS_MARGIN)
    return (
        are_rivals(eater, prey)
        and prey.safe < state.step
        and not is_protected(params, state, seats[prey.seat])
        and not is_protected(params, state, seats[eater.seat])
    )


@kernel
def eat_cells(world: World) -> None:
    params, state, seats, cells = world.params, world.state, world.seats, world.cells
    grid, queue, waiting, bursting = world.grid, world.queue, 0, 0
    for slot in range(state.slots):
        eater = cells[slot]
        if eater.kind != PLAYER:
            continue
        for index in range(find_covered(grid, cells, eater)):
            if can_eat(params, state, seats, eater, cells[grid.found[index]]):
                place = waiting
                while place and cells[queue[place - 1]].mass < eater.mass:
                    queue[place] = queue[place - 1]
                    place -= 1
                queue[place] = slot
                waiting += 1
                break
    for place in range(waiting):
        eater = cells[queue[place]]
        if eater.kind != PLAYER:
            continue
        seat, meal, loot, ate_virus = seats[eater.seat], 0, 0, False
        for index in range(find_covered(grid, cells, eater)):
            prey = cells[grid.found[index]]
            if not can_eat(params, state, seats, eater, prey):
                continue
            meal += prey.mass
            ate_virus |= prey.kind == VIRUS
            if prey.kind == PLAYER:
                loot += prey.mass
                victim = seats[prey.seat]
                victim.cells -= 1
                if not victim.cells:
                    victim.killer, seat.victim = seat.player, victim.player
                    victim.died = state.step
                    seat.kills += 1
                    world.deaths[state.deaths] = prey.seat
                    state.deaths += 1
            end_cell(state, prey, queue[place])
        kept = grow(params, state, eater, meal)
        if params.light_loot:
            seat.loot += min(loot, kept)
        if ate_virus:
            queue[bursting] = queue[place]
            bursting += 1
    for place in range(bursting):  # last, so that no cell gets lighter while others still eat
        eater = cells[queue[place]]
        burst(params, state, seats[eater.seat], cells, eater)
