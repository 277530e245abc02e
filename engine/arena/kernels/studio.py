"""What the snapshots need beside the world. None of it is saved, and none of it affects play."""

from typing import NamedTuple

import numpy as np

from engine.arena.kernels.world import Record, Rows, World, layout, record
from engine.arena.wire import STATUS_FIELDS

MOST_SEEN = 1024  # cells in one view; in a thicker crowd, the smallest are left out
MOST_NEWS = 64  # numbers in the board, or in the kills
BATCH = 1 << 18  # bytes of snapshots that one call may write, beyond its last one
_BYTES_PER_CELL, _BYTES_PER_ORB = 32, 16  # at most, for one that is both lost and found

# A cell as the latest frame has it, in the wire's units. Every viewer is sent the same changes.
SHOWN = layout(
    x="i4",
    y="i4",
    dx="i4",
    dy="i4",
    mass="i4",
    traits="u1",
    marks="u1",
    place="i2",  # in the list of the camera that last knew it
    known="i8",  # these two are the number of a `take`: the cell was in its list, or is in its view
    visible="i8",
)
CAMERA = layout(
    seat="i4",  # whose view it takes
    frame="i4",  # the latest that it took
    x="i4",
    y="i4",
    count="i4",  # of the slots in its row of `Studio.lists`
    status=f"({len(STATUS_FIELDS)},)u4",
)
LOG = layout(take="i8", board_is_new="?", board="i8", kills="i8")  # the last two are lengths


class Studio(NamedTuple):
    log: Record
    shown: Rows
    cameras: Rows
    lists: Rows  # for each camera, the slots that its viewers know, in their order
    board: Rows
    kills: Rows
    out: Rows
    ends: Rows  # of each snapshot in `out`


def allocate_studio(world: World, cameras: int) -> Studio:
    seen = min(MOST_SEEN, len(world.cells))
    longest = seen * _BYTES_PER_CELL + len(world.orbs) * _BYTES_PER_ORB + 16 * MOST_NEWS
    return Studio(
        log=record(LOG),
        shown=np.zeros(len(world.cells), SHOWN),
        cameras=np.zeros(cameras, CAMERA),
        lists=np.zeros((cameras, seen), np.int32),
        board=np.zeros(MOST_NEWS, np.int64),
        kills=np.zeros(MOST_NEWS, np.int64),
        out=np.empty(BATCH + longest, np.uint8),
        ends=np.zeros(cameras, np.int64),
    )
