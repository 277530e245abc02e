"""One step of the world, in order."""

from engine.arena.kernels.bots import THINKS_EVERY, think
from engine.arena.kernels.cells import largest_cell, set_mass, take_census
from engine.arena.kernels.eating import eat_cells
from engine.arena.kernels.grid import file_cells
from engine.arena.kernels.jit import kernel
from engine.arena.kernels.movement import drift_cells, jostle_cells, steer_cells
from engine.arena.kernels.orbs import eat_orbs, file_orbs, scatter_orb
from engine.arena.kernels.spawning import spawn
from engine.arena.kernels.splitting import EJECT_EVERY, eject, split, tend_viruses
from engine.arena.kernels.world import Record, Rows, World
from engine.arena.settings import STEP_RATE

DECAYS_ABOVE = 100  # mass, unless players start with more
_DECAY_DOUBLES_AT = 1000  # mass; growing with it, decay keeps a leader from filling the world


def step(world: World) -> int:
    """Advance, and return how many of `world.fallen` died."""
    rules, state, seats, cells = world.rules, world.state, world.seats, world.cells
    state.step += 1
    state.free_from = state.fallen = 0
    for index in range(len(seats)):
        seat = seats[index]
        if not seat.cells:
            seat.wants_split = seat.wants_eject = False
            continue
        if not seat.away:
            steer_cells(rules, seat, cells)
        if seat.wants_split:
            seat.wants_split = False
            split(rules, state, seat, cells)
        if seat.wants_eject and state.step >= seat.ejected + EJECT_EVERY:
            seat.wants_eject = False
            eject(rules, state, seat, cells)
        if (state.step + index) % STEP_RATE == 0:
            _decay(rules, state, seat, cells)
        if seat.cells > 1:
            jostle_cells(rules, state, seat, cells)
    drift_cells(rules, state, cells)
    file_cells(world.grid, cells, state.slots)
    if state.viruses:
        tend_viruses(rules, state, world.grid, cells)
    eat_cells(world)
    eat_orbs(world)
    spawn(world)
    take_census(rules, state, seats, cells)
    for index in range(len(seats)):
        seat = seats[index]
        seat.loot = min(seat.loot, max(seat.mass - rules.start_mass, 0))
        if seat.bot and seat.cells and (state.step + index) % THINKS_EVERY == 0:
            think(world, seat)
    return int(state.fallen)


@kernel
def _decay(rules: Record, state: Record, seat: Record, cells: Rows) -> None:
    """A second's worth, from the largest cell. Loot goes first, so its gift of speed wears off."""
    if seat.mass <= max(DECAYS_ABOVE, rules.start_mass):
        return
    largest = largest_cell(seat, cells)
    owed = seat.owed + seat.mass * rules.decay * (1 + seat.mass / _DECAY_DOUBLES_AT)
    loss = min(int(owed), largest.mass // 2)
    seat.owed = owed - int(owed)
    set_mass(largest, largest.mass - loss)
    seat.loot = max(seat.loot - loss, 0)
    state.lost += loss


def settle(world: World, scatter: bool) -> None:
    """Work out all that a checkpoint leaves out. A new world has its orbs scattered first."""
    for number in range(len(world.orbs) if scatter else 0):
        scatter_orb(world.rules, world.state, world.orbs, number)
    file_orbs(world.rules, world.orbs, world.orb_tiles)
    for slot in range(world.state.slots):
        set_mass(world.cells[slot], world.cells[slot].mass)
    take_census(world.rules, world.state, world.seats, world.cells)
