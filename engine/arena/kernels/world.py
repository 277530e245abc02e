"""The arena's world: tables of records, allocated once.

Each table lists first what a checkpoint saves. The rest is worked out again from that, or serves
only the snapshots and has no bearing on play. Lists are chained through a field, and end in NONE.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from engine.arena.settings import STEP_RATE, ArenaSettings, WorldSpec

Row = Any  # one row; a kernel reads its fields as attributes, and plain Python by name
Rows = np.ndarray[Any, Any]

NONE = -1
PELLETS_PER_SEAT = 24  # in the world at once; past that, nobody can eject until some are gone
_LEAST_TILE = 128  # pixels; smaller tiles would only add to those that a view has to visit
_ORBS_PER_TILE = 3
_LEVELS, _LEVEL_RATIO = 3, 4


def layout(**fields: str) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


PARAMS = layout(
    seed="i8",
    size="f8",
    stride="f8",  # pixels a step, at the starting mass
    bot_stride="f8",
    slowdown="f8",
    decay="f8",  # share of mass a second
    half_width="f8",
    half_height="f8",
    start_mass="i8",
    orb_mass="i8",
    max_mass="i8",
    full_mass="i8",
    eat_margin="i8",  # percent
    protection="i8",  # steps
    merge_after="i8",  # steps
    max_cells="i8",
    viruses="i8",
    max_pellets="i8",
    orb_tile="i8",  # pixels
    orb_columns="i8",
    light_loot="?",
    wary_bots="?",
)

SAVED_STATE = {
    "step": "i8",
    "draws": "i8",  # of random numbers
    "slots": "i8",  # every cell lies below this index
    "minted": "i8",  # mass ever put into cells; less `lost`, it is the mass that they hold
    "lost": "i8",
}
STATE = layout(
    **SAVED_STATE,
    frame="i8",  # the snapshot that will show what happens now
    free_from="i8",  # no slot below this can be used in this step
    viruses="i8",
    pellets="i8",
    deaths="i8",  # how many died in this step
)

SAVED_SEAT = {
    "stick_x": "i1",  # a row starts with the steering's two bytes, which are copied straight in
    "stick_y": "i1",
    "taken": "?",
    "bot": "?",
    "away": "?",
    "wants_split": "?",
    "wants_eject": "?",
    "team": "u1",  # from 1; 0 without teams
    "player": "u4",
    "spawn_at": "i4",  # the step from which it waits for a place; 0 if it does not
    "life": "i4",
    "born": "i4",
    "died": "i4",
    "ejected": "i4",  # the step of its latest pellet
    "loot": "i4",  # the part of its mass that costs no speed
    "peak": "i4",
    "orbs": "i4",
    "kills": "i4",
    "rank": "i4",
    "best_rank": "i4",
    "victim": "u4",
    "killer": "u4",
    "facing_x": "f4",  # the latest direction that was not zero
    "facing_y": "f4",
    "owed": "f4",  # decay of less than a whole unit
    "x": "f8",  # the centre of its mass, or where it died
    "y": "f8",
    "span": "f8",  # the sum of its radii
}
SEAT = layout(**SAVED_SEAT, mass="i4", cells="i4", first="i4")

SAVED_CELL = {
    "x": "f8",
    "y": "f8",
    "vx": "f4",  # from being thrown, in pixels a step
    "vy": "f4",
    "mass": "i4",
    "until": "i4",  # the step when a player's can merge, a pellet fades, or a slot was freed
    "player": "u4",
    "seat": "i2",
    "kind": "u1",
    "team": "u1",
}
CELL = layout(
    **SAVED_CELL,
    radius="f8",
    pace="f8",
    pace_of="f8",  # the mass that `pace` was worked out for
    sibling="i4",
    tile="i4",
    safe="i4",  # it cannot be eaten up to and including this step
    ended="i4",  # the latest frame in which a cell in this slot was removed
    eater="i4",  # the slot that ate the first such cell of that frame
)

SAVED_ORB = {"x": "u2", "y": "u2"}
ORB = layout(**SAVED_ORB, neighbour="i4")
MEAL = layout(  # the rest of an orb, kept apart so that searches stay in the processor's cache
    covered="i4",  # the latest step in which a cell covered it
    nearest="i4",  # the nearest cell that did
    moved="i4",  # the latest frame in which it was eaten
    was_x="u2",  # from here on: about the first time that it was eaten in that frame
    was_y="u2",
    eater="i4",
    next_eaten="i4",
)
# `first_eaten` starts the list of the orbs that were eaten here in the frame `changed`.
ORB_TILE = layout(first="i4", changed="i4", first_eaten="i4")

# Cells are indexed by their centres, in coarser levels the wider they are.
LEVEL = layout(tile="f8", per_pixel="f8", widest="f8", columns="i8", start="i8")
# A tile's cells are in `SpatialGrid.slots`, from its `start` up to the next tile's.
CELL_TILE = layout(start="i4", lightest="i4")


class SpatialGrid(NamedTuple):
    levels: Rows
    tiles: Rows  # row by row in each level, and one more to end the last
    slots: Rows  # by tile
    found: Rows  # the slots that the latest search found


class World(NamedTuple):
    params: Row
    state: Row
    seats: Rows
    cells: Rows
    orbs: Rows
    meals: Rows
    orb_tiles: Rows
    grid: SpatialGrid
    queue: Rows  # the cells about to eat, and later the orbs about to be eaten
    deaths: Rows  # the seats that died in this step


def new_row(dtype: np.dtype[np.void], **values: float) -> Row:
    row = np.zeros(1, dtype)[0]
    for name, value in values.items():
        row[name] = value
    return row


def allocate(settings: ArenaSettings, spec: WorldSpec, seed: int) -> World:
    pellets = spec.seats * PELLETS_PER_SEAT if settings.eject else 0
    # Shots can double the viruses, and a freed slot is not reused until the next step.
    slots = 2 * (spec.seats * settings.max_cells + 2 * spec.viruses + pellets)
    orb_tile = max(round(spec.size * math.sqrt(_ORBS_PER_TILE / spec.orbs)), _LEAST_TILE)
    orb_columns = spec.size // orb_tile + 1
    params = new_row(
        PARAMS,
        seed=seed,
        size=spec.size,
        stride=settings.speed / STEP_RATE,
        bot_stride=settings.speed / STEP_RATE * settings.bot_speed / 100,
        slowdown=settings.slowdown,
        decay=settings.decay / 100,
        half_width=settings.view_width / 2,
        half_height=settings.view_height / 2,
        start_mass=settings.start_mass,
        orb_mass=settings.orb_mass,
        max_mass=spec.max_mass,
        full_mass=spec.full_mass,
        eat_margin=settings.eat_margin,
        protection=round(settings.protection * STEP_RATE),
        merge_after=settings.merge_after * STEP_RATE,
        max_cells=settings.max_cells,
        viruses=spec.viruses,
        max_pellets=pellets,
        orb_tile=orb_tile,
        orb_columns=orb_columns,
        light_loot=settings.light_loot,
        wary_bots=settings.bot_skill != "easy",
    )
    return World(
        params=params,
        state=new_row(STATE, frame=1),
        seats=np.zeros(spec.seats, SEAT),
        cells=np.zeros(slots, CELL),
        orbs=np.zeros(spec.orbs, ORB),
        meals=np.zeros(spec.orbs, MEAL),
        orb_tiles=np.zeros(orb_columns**2, ORB_TILE),
        grid=_grid(spec, slots),
        queue=np.zeros(max(slots, spec.orbs), np.int32),
        deaths=np.zeros(spec.seats, np.int32),
    )


def _grid(spec: WorldSpec, slots: int) -> SpatialGrid:
    levels, start = np.zeros(_LEVELS, LEVEL), 0
    finest = max(spec.size / math.sqrt(2 * (spec.seats + spec.viruses)), _LEAST_TILE)
    for index in range(_LEVELS):
        tile = finest * _LEVEL_RATIO**index
        columns = int(spec.size / tile) + 1
        levels[index] = tile, 1 / tile, 0, columns, start
        start += columns**2
    tiles = np.zeros(start + 1, CELL_TILE)
    return SpatialGrid(levels, tiles, np.zeros(slots, np.int32), np.zeros(slots, np.int32))
