"""Splitting, ejecting, and what viruses do."""

import math

from engine.arena.kernels.cells import add_cell, end_cell, set_mass
from engine.arena.kernels.grid import find_covered
from engine.arena.kernels.movement import throw
from engine.arena.kernels.rng import next_uniform
from engine.arena.kernels.world import NONE, Row, Rows, SpatialGrid
from engine.arena.settings import SPLIT_MASS, STEP_RATE
from engine.arena.wire import PELLET, PLAYER, VIRUS
from engine.jit import kernel

SPLIT_THROW = 420.0  # pixels, beyond the new cell's own radius
PELLET_MASS, PELLET_COST = 13, 16  # the difference keeps feeding from being free
VIRUS_MASS = 100
FEEDS_TO_SHOOT = 7
EJECT_EVERY = 5  # steps
_PELLET_THROW, _VIRUS_THROW, _BURST_THROW = 520.0, 700.0, 260.0  # pixels
_PELLET_LASTS = 60 * STEP_RATE  # steps
_LEAST_PIECE = 12  # mass


@kernel
def _split_off(params: Row, state: Row, seat: Row, cells: Rows, cell: Row, mass: int) -> Row:
    """Take some of a cell's mass into a new cell at the same place."""
    piece = add_cell(state, cells, PLAYER, cell.x, cell.y, mass)
    piece.seat, piece.player, piece.team = cell.seat, cell.player, cell.team
    piece.until = cell.until = state.step + params.merge_after
    set_mass(cell, cell.mass - mass)
    seat.cells += 1
    return piece


@kernel
def _aim(seat: Row) -> tuple[float, float]:
    length = math.sqrt(float(seat.facing_x) ** 2 + float(seat.facing_y) ** 2)
    return (seat.facing_x / length, seat.facing_y / length) if length else (1.0, 0.0)


@kernel
def split(params: Row, state: Row, seat: Row, cells: Rows) -> None:
    x, y = _aim(seat)
    slot = seat.first
    while slot != NONE and seat.cells < params.max_cells:
        cell = cells[slot]
        if cell.mass >= SPLIT_MASS:
            half = _split_off(params, state, seat, cells, cell, cell.mass // 2)
            throw(half, x, y, SPLIT_THROW + half.radius)
        slot = cell.sibling


@kernel
def eject(params: Row, state: Row, seat: Row, cells: Rows) -> None:
    x, y = _aim(seat)
    seat.ejected = state.step
    slot = seat.first
    while slot != NONE and state.pellets < params.max_pellets:
        cell = cells[slot]
        if cell.mass >= SPLIT_MASS:
            set_mass(cell, cell.mass - PELLET_COST)
            state.lost += PELLET_COST - PELLET_MASS
            from_x, from_y = cell.x + x * cell.radius, cell.y + y * cell.radius
            pellet = add_cell(state, cells, PELLET, from_x, from_y, PELLET_MASS)
            pellet.player, pellet.team = cell.player, cell.team
            pellet.until = state.step + _PELLET_LASTS
            throw(pellet, x, y, _PELLET_THROW)
        slot = cell.sibling


@kernel
def burst(params: Row, state: Row, seat: Row, cells: Rows, cell: Row) -> None:
    """Scatter up to two thirds of a cell that has swallowed a virus."""
    scattered = cell.mass * 2 // 3
    pieces = min(params.max_cells - seat.cells, scattered // _LEAST_PIECE)
    turn = next_uniform(params, state)
    for index in range(pieces):
        angle = math.tau * (turn + index / pieces)
        piece = _split_off(params, state, seat, cells, cell, scattered // pieces)
        throw(piece, math.cos(angle), math.sin(angle), _BURST_THROW + cell.radius)


@kernel
def update_viruses(params: Row, state: Row, grid: SpatialGrid, cells: Rows) -> None:
    """Each virus shelters the small cells under it, takes in pellets, and shoots when full."""
    for slot in range(state.slots):
        virus = cells[slot]
        if virus.kind != VIRUS:
            continue
        for index in range(find_covered(grid, cells, virus)):
            cell = cells[grid.found[index]]
            if cell.kind == PLAYER:
                cell.safe = state.step
            elif cell.kind == PELLET:
                end_cell(state, cell, slot)
                set_mass(virus, virus.mass + cell.mass)
                if virus.mass >= VIRUS_MASS + FEEDS_TO_SHOOT * PELLET_MASS:
                    _shoot(params, state, cells, virus, cell)


@kernel
def _shoot(params: Row, state: Row, cells: Rows, virus: Row, pellet: Row) -> None:
    state.lost += virus.mass - VIRUS_MASS
    set_mass(virus, VIRUS_MASS)
    speed = math.sqrt(float(pellet.vx) ** 2 + float(pellet.vy) ** 2)
    if speed and state.viruses < 2 * params.viruses:
        state.minted += VIRUS_MASS
        shot = add_cell(state, cells, VIRUS, virus.x, virus.y, VIRUS_MASS)
        throw(shot, pellet.vx / speed, pellet.vy / speed, _VIRUS_THROW)
