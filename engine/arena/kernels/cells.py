"""Adding, resizing and removing cells, and the totals of each seat."""

import math

from engine.arena.kernels.world import NONE, Row, Rows
from engine.arena.settings import RADIUS_PER_ROOT_MASS
from engine.arena.wire import FREE, PELLET, PLAYER, VIRUS
from engine.jit import kernel

_USUAL_SPAN = 64.0  # pixels of radius, up to which the view does not widen
_WIDENING = 0.4
_MAX_HALF_VIEW = 4000.0  # pixels; it bounds what one viewer can cost


@kernel
def set_mass(cell: Row, mass: int) -> None:
    cell.mass = mass
    cell.radius = RADIUS_PER_ROOT_MASS * math.sqrt(mass)


@kernel
def grow(params: Row, state: Row, cell: Row, gain: int) -> int:
    """Add what fits under the largest mass, and return that much."""
    kept: int = min(gain, max(params.max_mass - cell.mass, 0))
    state.lost += gain - kept
    set_mass(cell, cell.mass + kept)
    return kept


@kernel
def add_cell(state: Row, cells: Rows, kind: int, x: float, y: float, mass: int) -> Row:
    """Take the lowest free slot, but none freed in this step, which lists may still run through."""
    slot = state.free_from
    while slot < state.slots and (cells[slot].kind != FREE or cells[slot].until == state.step):
        slot += 1
    state.free_from = slot + 1
    state.slots = max(state.slots, slot + 1)
    state.viruses += kind == VIRUS
    state.pellets += kind == PELLET
    cell = cells[slot]
    cell.kind, cell.x, cell.y = kind, x, y
    cell.vx = cell.vy = 0.0
    cell.until = cell.safe = cell.player = cell.team = cell.seat = 0
    set_mass(cell, mass)
    return cell


@kernel
def end_cell(state: Row, cell: Row, eater: int) -> None:
    cell.kind = FREE
    cell.until = state.step
    if cell.ended != state.frame:
        cell.ended, cell.eater = state.frame, eater


@kernel
def largest_cell(seat: Row, cells: Rows) -> Row:
    largest = slot = seat.first
    while slot != NONE:
        if cells[slot].mass > cells[largest].mass:
            largest = slot
        slot = cells[slot].sibling
    return cells[largest]


@kernel
def outweighs(params: Row, mass: int, prey: int) -> bool:
    return bool(mass * 100 > prey * (100 + params.eat_margin))


@kernel
def is_protected(params: Row, state: Row, seat: Row) -> bool:
    return bool(state.step < seat.born + params.protection)


@kernel
def are_rivals(one: Row, other: Row) -> bool:
    """Whether two players' cells belong to opposing sides."""
    return bool((one.seat != other.seat) & ((one.team == 0) | (one.team != other.team)))


@kernel
def zoom(params: Row, seat: Row) -> float:
    """How many times further than a new player this one sees."""
    if seat.span <= _USUAL_SPAN:
        return 1.0
    widest = _MAX_HALF_VIEW / max(params.half_width, params.half_height)
    return float(min((seat.span / _USUAL_SPAN) ** _WIDENING, widest))


@kernel
def update_totals(params: Row, state: Row, seats: Rows, cells: Rows) -> None:
    """Link each seat's cells, and total them. The dead keep their last place and span."""
    for index in range(len(seats)):
        seat = seats[index]
        seat.first = NONE
        seat.mass = seat.cells = 0
    state.viruses = state.pellets = 0
    for slot in range(state.slots - 1, -1, -1):
        cell = cells[slot]
        state.viruses += cell.kind == VIRUS
        state.pellets += cell.kind == PELLET
        if cell.kind == FREE and slot == state.slots - 1:
            state.slots = slot
        if cell.kind != PLAYER:
            continue
        seat = seats[cell.seat]
        cell.sibling, seat.first = seat.first, slot
        seat.mass += cell.mass
        seat.cells += 1
        seat.peak = max(seat.peak, seat.mass)
        if seat.cells == 1:
            seat.x, seat.y, seat.span = cell.x, cell.y, cell.radius
        else:
            seat.x += (cell.x - seat.x) * cell.mass / seat.mass
            seat.y += (cell.y - seat.y) * cell.mass / seat.mass
            seat.span += cell.radius
