"""How cells move. static/games/arena/movement.js is the twin of `pace`, `advance` and `confine`."""

import math

from engine.arena.kernels.cells import end_cell, set_mass
from engine.arena.kernels.world import NONE, Row, Rows
from engine.arena.wire import FREE, PELLET, PLAYER
from engine.jit import kernel

FULL_STICK = 127
DRAG = 0.92  # of a thrown cell's speed is left after a step
_AT_REST = 0.05  # pixels a step
_GATHERING = 600.0  # pixels ahead of a player's centre lies the point that their cells head for
_PUSH = 0.2  # of the overlap between two of a player's cells is undone in a step


@kernel
def pace(mass: float, start_mass: float, slowdown: float) -> float:
    """The share of full speed that is left to a cell of this mass, not counting its loot."""
    return float((start_mass / max(mass, start_mass)) ** slowdown)


@kernel
def advance(
    x: float, y: float, to_x: float, to_y: float, heading: tuple[float, float], stride: float
) -> tuple[float, float]:
    """One step along the heading, drawn towards the player's centre."""
    dx, dy = heading[0] + (to_x - x) / _GATHERING, heading[1] + (to_y - y) / _GATHERING
    scale = stride / max(math.sqrt(dx * dx + dy * dy), 1.0)
    return x + dx * scale, y + dy * scale


@kernel
def confine(at: float, radius: float, size: float) -> float:
    """A cell may overhang the border, or a corner would hide small ones from it."""
    return min(max(at, radius / 2), size - radius / 2)


@kernel
def throw(cell: Row, x: float, y: float, distance: float) -> None:
    cell.vx, cell.vy = x * distance * (1 - DRAG), y * distance * (1 - DRAG)


@kernel
def steer_cells(params: Row, seat: Row, cells: Rows) -> None:
    x, y = seat.stick_x / FULL_STICK, seat.stick_y / FULL_STICK
    length = max(math.sqrt(x * x + y * y), 1.0)
    heading = x / length, y / length
    if seat.stick_x or seat.stick_y:
        seat.facing_x, seat.facing_y = heading
    stride = params.bot_stride if seat.bot else params.stride
    share = (seat.mass - seat.loot) / seat.mass
    slot = seat.first
    while slot != NONE:
        cell = cells[slot]
        if cell.pace_of != cell.mass * share:  # `**` costs as much as the rest of the move
            cell.pace_of = cell.mass * share
            cell.pace = pace(cell.pace_of, params.start_mass, params.slowdown)
        cell.x, cell.y = advance(cell.x, cell.y, seat.x, seat.y, heading, stride * cell.pace)
        slot = cell.sibling


@kernel
def separate_cells(params: Row, state: Row, seat: Row, cells: Rows) -> None:
    """A player's cells push each other apart until both can merge, and then do."""
    slot = seat.first
    while slot != NONE:
        one = cells[slot]
        later = one.sibling
        while later != NONE and one.kind != FREE:
            other = cells[later]
            dx, dy, reach = other.x - one.x, other.y - one.y, one.radius + other.radius
            if dx * dx + dy * dy < reach * reach and other.kind != FREE:
                gap, mass = math.sqrt(dx * dx + dy * dy), one.mass + other.mass
                if max(one.until, other.until) > state.step or mass > params.max_mass:
                    dx, dy = (dx / gap, dy / gap) if gap else (1.0, 0.0)
                    push = (reach - gap) * _PUSH / mass
                    one.x -= dx * push * other.mass
                    one.y -= dy * push * other.mass
                    other.x += dx * push * one.mass
                    other.y += dy * push * one.mass
                elif gap < max(one.radius, other.radius):
                    kept, gone = (slot, later) if one.mass >= other.mass else (later, slot)
                    set_mass(cells[kept], mass)
                    end_cell(state, cells[gone], kept)
                    seat.cells -= 1
            later = other.sibling
        slot = one.sibling


@kernel
def drift_cells(params: Row, state: Row, cells: Rows) -> None:
    """Carry on what was thrown, keep everything inside the border, and let old pellets fade."""
    for slot in range(state.slots):
        cell = cells[slot]
        if cell.kind == PELLET and cell.until <= state.step:
            state.lost += cell.mass
            end_cell(state, cell, NONE)
        if cell.vx or cell.vy:
            cell.x += cell.vx
            cell.y += cell.vy
            drag = DRAG if abs(cell.vx) + abs(cell.vy) > _AT_REST else 0.0
            cell.vx *= drag
            cell.vy *= drag
        elif cell.kind != PLAYER:
            continue
        cell.x = confine(cell.x, cell.radius, params.size)
        cell.y = confine(cell.y, cell.radius, params.size)
