"""Finding new players and viruses a place. Whoever finds none tries again in the next step."""

import math

from engine.arena.kernels.cells import add_cell
from engine.arena.kernels.grid import ANY_MASS, find_touching, index_cells
from engine.arena.kernels.rng import next_uniform
from engine.arena.kernels.splitting import VIRUS_MASS
from engine.arena.kernels.world import Row, Rows, SpatialGrid, World
from engine.arena.settings import RADIUS_PER_ROOT_MASS
from engine.arena.wire import PLAYER, VIRUS
from engine.jit import kernel

CLEARANCE = 200.0  # pixels between a new cell's edge and that of any larger player's
_TRIES = 8


@kernel
def _find_place(
    params: Row, state: Row, grid: SpatialGrid, cells: Rows, kind: int, mass: int
) -> tuple[bool, float, float]:
    radius = RADIUS_PER_ROOT_MASS * math.sqrt(mass)
    reach = radius + CLEARANCE
    for _ in range(_TRIES):
        x = radius + next_uniform(params, state) * (params.size - 2 * radius)
        y = radius + next_uniform(params, state) * (params.size - 2 * radius)
        clear = True
        for index in range(find_touching(grid, cells, x, y, reach, reach, ANY_MASS)):
            cell = cells[grid.found[index]]
            dx, dy, apart = cell.x - x, cell.y - y, reach + cell.radius
            # Viruses stay put, so they must never be able to keep a player out.
            harmless = cell.mass <= mass if cell.kind == PLAYER else cell.kind != kind
            clear &= harmless or dx * dx + dy * dy >= apart * apart
        if clear:
            return True, x, y
    return False, 0.0, 0.0


@kernel
def spawn(world: World) -> None:
    params, state, cells, grid = world.params, world.state, world.cells, world.grid
    indexed = False  # since the cells last grew
    for index in range(len(world.seats)):
        seat = world.seats[index]
        if not 0 < seat.spawn_at <= state.step:
            continue
        if not indexed:
            index_cells(grid, cells, state.slots)
            indexed = True
        found, x, y = _find_place(params, state, grid, cells, PLAYER, params.start_mass)
        if found:
            cell = add_cell(state, cells, PLAYER, x, y, params.start_mass)
            cell.seat, cell.player, cell.team = index, seat.player, seat.team
            state.minted += cell.mass
            seat.life += 1
            seat.born = state.step
            seat.spawn_at = seat.loot = seat.peak = seat.orbs = seat.kills = 0
            seat.rank = seat.best_rank = seat.victim = seat.killer = 0
            seat.owed = 0.0
    for _ in range(params.viruses - state.viruses):
        found, x, y = _find_place(params, state, grid, cells, VIRUS, VIRUS_MASS)
        if found:
            add_cell(state, cells, VIRUS, x, y, VIRUS_MASS)
            state.minted += VIRUS_MASS
