"""What the snapshots need beside the world. None of it is saved, and none of it affects play."""

from typing import NamedTuple

import numpy as np

from engine.arena.kernels.world import Row, Rows, World, layout, new_row
from engine.arena.wire import STATUS_FIELDS

MOST_SEEN = 1024  # cells in one view; in a thicker crowd, the smallest are left out
MAX_NUMBERS = 64  # numbers in the board, or in the kills
BATCH = 1 << 18  # bytes of snapshots that one call may write, beyond its last one
_BYTES_PER_CELL, _BYTES_PER_ORB = 32, 16  # at most, for one that is both removed and added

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
    known="i8",  # the latest `pass_id` whose camera had the cell in its list
    visible="i8",  # the latest `pass_id` whose camera had it in view
)
CAMERA = layout(
    seat="i4",  # whose view it is
    frame="i4",  # the latest that was encoded for it
    x="i4",
    y="i4",
    count="i4",  # of the slots in its row of `EncoderBuffers.lists`
    status=f"({len(STATUS_FIELDS)},)u4",
)
# A pass encodes one camera's snapshot. `board` and `kills` are the lengths of those arrays in use.
ENCODER = layout(pass_id="i8", board_is_new="?", board="i8", kills="i8")


class EncoderBuffers(NamedTuple):
    encoder: Row
    shown: Rows
    cameras: Rows
    lists: Rows  # for each camera, the slots that its viewers know, in their order
    board: Rows
    kills: Rows
    out: Rows  # the snapshots as a msgpack array, which one call turns into a list of bytes


def allocate_buffers(world: World, cameras: int) -> EncoderBuffers:
    seen = min(MOST_SEEN, len(world.cells))
    longest = seen * _BYTES_PER_CELL + len(world.orbs) * _BYTES_PER_ORB + 16 * MAX_NUMBERS
    return EncoderBuffers(
        encoder=new_row(ENCODER),
        shown=np.zeros(len(world.cells), SHOWN),
        cameras=np.zeros(cameras, CAMERA),
        lists=np.zeros((cameras, seen), np.int32),
        board=np.zeros(MAX_NUMBERS, np.int64),
        kills=np.zeros(MAX_NUMBERS, np.int64),
        out=np.empty(BATCH + longest, np.uint8),
    )
