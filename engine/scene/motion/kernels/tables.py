"""The records that the kernels work on.

Everything that collides is a rounded box: a core, grown all round by a radius. So a circle has a
core of no size, and a box has no radius.
"""

import struct
from typing import Any, NamedTuple

import numpy as np

from engine.scene.intent import FIELDS
from engine.unboxing import Unboxed

Record = Any
Table = Any


def _record(floats: str, wholes: str = "") -> np.dtype[Any]:
    fields = [(name, "f8") for name in floats.split()] + [(name, "i8") for name in wholes.split()]
    return np.dtype(fields, align=True)


def reader(record: np.dtype[Any], *names: str) -> struct.Struct:
    """For some of its fields, in their order. NumPy is several times slower to read them."""
    layout = "="
    fields: Any = record.fields
    for kind, offset, *_ in map(fields.__getitem__, names):
        layout += f"{offset - struct.calcsize(layout)}x{'d' if kind == np.float64 else 'q'}"
    return struct.Struct(layout)


NO_SET = -1
EVERY_BODY = -1  # in place of the id of a node to leave out
BRANCH = 16  # colliders under one box of the index
# Kinds of event: of a body, and from `HIT` on of a shell. `EMPTY` is a shot from a gun that has no
# shell ready, and `SCORED` a gun's shell that has met a target.
CHANGED, FIRED, EMPTY, TOUCHED, HIT, SPENT, SCORED = range(7)

# A node in a set. `refit` works out the fields from `x` on, from those before and the node's pose.
# Its edges are round where its pose has lately been, up to the tick `trailed`.
COLLIDER = _record(
    "offset_x offset_y half_width half_height radius x y scale left top right bottom",
    "node row is_body present trailed",
)
BOUNDS = _record("left top right bottom")
# Its colliders start at `BRANCH * first_branch`. `layout` is a checksum of where they are, and
# `tiling` of its tile maps.
SET = _record("layout tiling", "first_branch end_branch first_map end_map rewinds")
TILE_MAP = _record("x y tile_size", "node columns rows first_cell revision")
NEAR = _record("left top right bottom radius", "node")  # what a search found

BODY = _record(
    "half_width half_height radius speed gravity jump reload "  # as the author set them
    "x y vx vy coyote buffer reloading last_x last_y jumps fires floor_x floor_y facing faced",
    "node row solids touches face face_row turret turret_row watched "
    "on_ground rising trigger touched floor player gun calls_back fired turning",
)
INTENT = _record(" ".join(FIELDS))
# A gun's shell keeps its record between shots, and can be fired again from the tick `ready` on.
SHELL = _record(
    "x y radius rewind stride start_x start_y",
    "node row solids targets owner end ticks gun player parked ready",
)
EVENT = _record("", "kind index node")


class Space(NamedTuple):
    """All that a search reads."""

    poses: Table
    ids: Table  # of each pose's node
    past_places: Table  # [tick modulo its length, pose's row, x or y]
    past_ids: Table  # 0 where the node was hidden
    clock: Table  # one number: the last tick in the past
    sets: Table
    branches: Table
    colliders: Table
    maps: Table
    cells: Table
    near: Table
    unboxed: Unboxed


class Movers(NamedTuple):
    bodies: Table
    intents: Table  # a row for each body
    shells: Table
    glides: Table
    glide_ends: Table
    events: Table
    unboxed: Unboxed


class Routes(NamedTuple):
    """A grid of points over the world, and walking distances on it, for one size of body."""

    grid: Table  # one ROUTE_GRID
    edges: Table  # by point: a bit for each way that is open, and then for each that is known
    crowded: Table  # by point: whether a collider was near enough to matter to its edges
    goals: Table  # the point that each field leads to, or -1
    fields: Table  # [field, point]: steps to the goal, or -1
    queue: Table
    unboxed: Unboxed


ROUTE_GRID = _record(
    "x y spacing half_width half_height radius layout tiling", "columns rows solids oldest"
)
_FIELDS = 16  # goals whose distances are kept


def new_routes(points: int) -> Routes:
    return Routes(
        np.zeros(1, ROUTE_GRID),
        np.zeros(points, np.uint8),
        np.zeros(points, np.bool_),
        np.zeros(_FIELDS, np.int64),
        np.zeros((_FIELDS, points), np.int32),
        np.zeros(points + 1, np.int32),
        Unboxed(),
    )
