"""Cells eating cells. The heaviest eats first, so nothing is eaten twice and the dead never eat."""

from engine.arena.kernels.cells import are_rivals, end_cell, grow, is_protected, outweighs
from engine.arena.kernels.grid import find_covered
from engine.arena.kernels.jit import kernel
from engine.arena.kernels.splitting import burst
from engine.arena.kernels.world import Record, Rows, World
from engine.arena.wire import PLAYER, VIRUS

_LEAST_VIRUS_MARGIN = 1.15  # a cell that fits under a virus is never burst by it


@kernel
def can_eat(rules: Record, state: Record, seats: Rows, eater: Record, prey: Record) -> bool:
    """Whether a player's cell would eat another cell by covering its centre."""
    if not outweighs(rules, eater.mass, prey.mass):
        return False
    if prey.kind != PLAYER:
        return bool(prey.kind != VIRUS or eater.mass > prey.mass * _LEAST_VIRUS_MARGIN)
    return (
        are_rivals(eater, prey)
        and prey.safe < state.step
        and not is_protected(rules, state, seats[prey.seat])
        and not is_protected(rules, state, seats[eater.seat])
    )


@kernel
def eat_cells(world: World) -> None:
    rules, state, seats, cells, grid = (
        world.rules,
        world.state,
        world.seats,
        world.cells,
        world.grid,
    )
    queue, waiting, bursting = world.queue, 0, 0
    for slot in range(state.slots):
        eater = cells[slot]
        if eater.kind != PLAYER:
            continue
        for index in range(find_covered(grid, cells, eater)):
            if can_eat(rules, state, seats, eater, cells[grid.found[index]]):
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
        seat, meal, loot, pricked = seats[eater.seat], 0, 0, False
        for index in range(find_covered(grid, cells, eater)):
            prey = cells[grid.found[index]]
            if not can_eat(rules, state, seats, eater, prey):
                continue
            meal += prey.mass
            pricked |= prey.kind == VIRUS
            if prey.kind == PLAYER:
                loot += prey.mass
                victim = seats[prey.seat]
                victim.cells -= 1
                if not victim.cells:
                    victim.killer, seat.victim = seat.player, victim.player
                    victim.died = state.step
                    seat.kills += 1
                    world.fallen[state.fallen] = prey.seat
                    state.fallen += 1
            end_cell(state, prey, queue[place])
        kept = grow(rules, state, eater, meal)
        if rules.light_loot:
            seat.loot += min(loot, kept)
        if pricked:
            queue[bursting] = queue[place]
            bursting += 1
    for place in range(bursting):  # last, so that no cell gets lighter while others still eat
        eater = cells[queue[place]]
        burst(rules, state, seats[eater.seat], cells, eater)
