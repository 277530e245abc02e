"""One step of the world, in order."""

from engine.arena.kernels.bots import THINKS_EVERY, think
from engine.arena.kernels.cells import largest_cell, set_mass, update_totals
from engine.arena.kernels.eating import eat_cells
from engine.arena.kernels.grid import index_cells
from engine.arena.kernels.movement import drift_cells, separate_cells, steer_cells
from engine.arena.kernels.orbs import eat_orbs, index_orbs, scatter_orb
from engine.arena.kernels.spawning import spawn
from engine.arena.kernels.splitting import EJECT_EVERY, eject, split, update_viruses
from engine.arena.kernels.world import Row, Rows, World
from engine.arena.settings import STEP_RATE
from engine.jit import kernel

DECAYS_ABOVE = 100  # mass, unless players start with more
_DECAY_DOUBLES_AT = 1000  # mass; growing with it, decay keeps a leader from filling the world


def step(world: World) -> int:
    """Advance, and return how many of `world.deaths` died."""
    params, state, seats, cells = world.params, world.state, world.seats, world.cells
    state.step += 1
    state.free_from = state.deaths = 0
    for index in range(len(seats)):
        seat = seats[index]
        if not seat.cells:
            seat.wants_split = seat.wants_eject = False
            continue
        if not seat.away:
            steer_cells(params, seat, cells)
        if seat.wants_split:
            seat.wants_split = False
            split(params, state, seat, cells)
        if seat.wants_eject and state.step >= seat.ejected + EJECT_EVERY:
            seat.wants_eject = False
            eject(params, state, seat, cells)
        if (state.step + index) % STEP_RATE == 0:
            _decay(params, state, seat, cells)
        if seat.cells > 1:
            separate_cells(params, state, seat, cells)
    drift_cells(params, state, cells)
    index_cells(world.grid, cells, state.slots)
    if state.viruses:
        update_viruses(params, state, world.grid, cells)
    eat_cells(world)
    eat_orbs(world)
    spawn(world)
    update_totals(params, state, seats, cells)
    for index in range(len(seats)):
        seat = seats[index]
        seat.loot = min(seat.loot, max(seat.mass - params.start_mass, 0))
        if seat.bot and seat.cells and (state.step + index) % THINKS_EVERY == 0:
            think(world, seat)
    return int(state.deaths)


@kernel
def _decay(params: Row, state: Row, seat: Row, cells: Rows) -> None:
    """A second's worth, from the largest cell. Loot goes first, so its speed bonus wears off."""
    if seat.mass <= max(DECAYS_ABOVE, params.start_mass):
        return
    largest = largest_cell(seat, cells)
    owed = seat.owed + seat.mass * params.decay * (1 + seat.mass / _DECAY_DOUBLES_AT)
    loss = min(int(owed), largest.mass // 2)
    seat.owed = owed - int(owed)
    set_mass(largest, largest.mass - loss)
    seat.loot = max(seat.loot - loss, 0)
    state.lost += loss


def rebuild(world: World, scatter: bool) -> None:
    """Work out all that a checkpoint leaves out. A new world has its orbs scattered first."""
    for number in range(len(world.orbs) if scatter else 0):
        scatter_orb(world.params, world.state, world.orbs, number)
    index_orbs(world.params, world.orbs, world.orb_tiles)
    for slot in range(world.state.slots):
        set_mass(world.cells[slot], world.cells[slot].mass)
    update_totals(world.params, world.state, world.seats, world.cells)
