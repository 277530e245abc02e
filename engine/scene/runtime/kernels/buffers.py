"""What frames need beside the pose table. None of it is saved, and none of it affects play.

A node has the same row here as in the pose table. A viewer knows each node that it is shown by a
*handle*, a small number of its own, which says nothing of the nodes that it is not shown.

Viewers are culled for in *blocks*. A *mask* has a bit for each viewer of one block.
"""

import math
import struct
from typing import Any, NamedTuple

import numpy as np

from engine.scene.effects import MAX_EFFECTS
from engine.scene.pose import CHANNELS, EASE
from engine.scene.runtime.packing import REMEMBERED, WIRE_CHANNELS
from engine.unboxing import Unboxed

Rows = Any
Row = Any

TOUCHED, WATCHED = 1, 2  # marks: Python has written its row; its pose may change unannounced
SAME, BY_PATCH, BY_ENTRY = range(3)  # how a node's description has changed
RENEWED, GLIDING = 128, 256  # changes, beside those that a record's code can hold
LEFT, TOP, RIGHT, BOTTOM = range(4)
ANYWHERE = -math.inf, -math.inf, math.inf, math.inf
NOWHERE = math.inf, math.inf, -math.inf, -math.inf
BLOCK = 32  # viewers
MAX_EFFECT_BYTES = 16
MAX_ORDER_BYTES = 255

_BATCH = 1 << 18  # bytes of frames, and parts, that one call may write beyond its last frame
_RECORD_BYTES = 256  # at most, without an order
_HEAD_BYTES = 128 + MAX_EFFECTS * MAX_EFFECT_BYTES


def _layout(**fields: str) -> Any:
    return np.dtype(list(fields.items()), align=True)


# What Python says of a node. Its box and pivot are measured from its anchor.
NODE = _layout(
    id="i8",
    box="4f8",  # left, top, right and bottom
    pivot="2f8",
    description="i8",  # equal descriptions have the same number
    parent="i4",  # a row, or -1
    audience="i4",
    world="?",
    has_pose="?",  # also at rest, so that it is sent with any descendant
    change="u1",
    order_bytes="u1",
)
NODE_FORMAT = struct.Struct("=q6dq2i2?2B4x")
# A node as the latest frames have it, in the wire's units. Every viewer is sent the same changes.
SENT = _layout(
    id="i8",
    description="i8",
    last_description="i8",  # in the frames before
    values=f"{WIRE_CHANNELS}i8",  # for a channel that glides, where it will end
    moves=f"{WIRE_CHANNELS}i8",  # the latest change to each
    last_moves=f"{WIRE_CHANNELS}i8",  # the one before, from which a client expects it
    glides=f"({CHANNELS},{EASE + 1})f8",
)
# Where a node was at the latest survey. It is apart from `SENT`, which a still node never touches.
PLACE = _layout(
    pose=f"{CHANNELS}f8",
    gliding_until="f8",
    cos="f8",  # of its angle
    sin="f8",
    pivot="2f8",  # these two before any pose is applied
    box="4f8",
    world="?",
)
# All that culling reads of a node.
CULLED = _layout(
    bounds="4f8",  # a window that these overlap shows it
    audience="i4",
    carrier="i4",  # the row of the nearest ancestor that has a pose, or -1
    wanted="u4",  # a mask, while a block is culled for
    changes="u2",  # since the frames before
    is_candidate="?",  # it may have changed
    has_moved="?",
    # Its record after the handle, for every viewer who has had its last moves. 0 bits for none.
    record="i8",
    record_bits="i8",
)
_UNSEEN = NOWHERE, 0, -1, 0, 0, False, False, 0, 0
# Python writes the fields up to `fills`.
VIEWER = _layout(
    camera="4f8",  # left, top, width and height
    described="3f8",  # the camera's numbers for the client
    world="2f8",
    target="i8",  # the row that the camera follows, or -1
    fills="?",
    seated="?",
    stale="?",  # every node must be looked at again
    due="?",  # it gets a frame even if no node has changed
    reset="?",  # its next frame may build on no earlier move, tick or description
    sections="u1",  # the flags of those that Python must add to its next frame
    events="i8",  # how many of its handles have one
    key="i8",  # what its frames are addressed to
    sent_camera="3i8",
    tick="i8",
    remembered="i8",  # descriptions so far
    forgotten="i8",  # those of them that may not be referred to
    first_free="i8",  # no lower handle is free
    handles="i8",  # none from here on has been used
    last_id="i8",
    last_order_bytes="i8",
    last_order=f"{MAX_ORDER_BYTES}u1",
)
CAMERA_FORMAT = struct.Struct("=9dq?")
HANDLE = _layout(
    row="i4",
    used="?",
    primed="u1",  # the changes whose last move it has had
    code="u1",  # of the record that is due, while it has an event
)
MEMORY = _layout(description="i8", number="i8")  # that is, the viewer's `remembered` just after
EFFECT = _layout(
    x="f8", y="f8", audience="i4", placed="?", length="u1", data=f"{MAX_EFFECT_BYTES}u1"
)
EFFECT_FORMAT = struct.Struct(f"=2di?B{MAX_EFFECT_BYTES}s2x")
# The first four are the lengths in use of `keys`, `out`, `unfinished` and `candidates`.
STATE = _layout(frames="i8", out="i8", unfinished="i8", candidates="i8", stretch="f8", margin="f8")
# A frame that Python must add to. Its parts run from `first_part` up to `end_part`.
UNFINISHED = _layout(frame="i8", viewer="i8", sections="i8", first_part="i8", end_part="i8")
UNFINISHED_FORMAT = struct.Struct("=5q")


class Buffers(NamedTuple):
    state: Row
    values: Rows  # this and the next three are the pose table's
    glides: Rows
    glide_ends: Rows
    ids: Rows
    marks: Rows
    nodes: Rows
    anchors: Rows
    orders: Rows
    sent: Rows
    places: Rows
    culled: Rows
    candidates: Rows  # the rows that may have changed
    viewers: Rows
    windows: Rows  # by side and viewer
    admitted: Rows  # masks, by block and audience
    held: Rows  # masks, by block and row: who has a handle for it
    handle_of: Rows  # by row and viewer
    handles: Rows  # by viewer and handle
    pending: Rows  # by viewer: words with a bit for each handle that has an event
    memory: Rows  # by viewer, and description modulo REMEMBERED
    effects: Rows
    bits: Rows  # a packed section while it is written, in words; all zeros otherwise
    out: Rows  # frames, as a MessagePack array, so that one call of a library cuts them apart
    parts: Rows  # the row of each entry that must follow a frame in `out`; -1 - row for a patch
    keys: Rows  # of each frame's viewer
    unfinished: Rows
    unboxed: Unboxed


class Sizes(NamedTuple):
    rows: int
    order_bytes: int = 16
    viewers: int = 4
    audiences: int = 16


def allocate(table: Any, sizes: Sizes, old: Buffers | None = None) -> Buffers:
    """Buffers of these sizes, which hold all that the old ones did."""
    rows, order_bytes, viewers, audiences = sizes
    blocks = -(-viewers // BLOCK)
    longest = _HEAD_BYTES + rows * (_RECORD_BYTES + order_bytes)

    def kept(name: str, shape: Any, dtype: Any, fill: Any = None) -> Rows:
        before = getattr(old, name, None)
        if before is not None and before.shape == shape:
            return before
        array = np.zeros(shape, dtype)
        if fill:
            array[:] = fill
        if before is not None:
            array[tuple(map(slice, before.shape))] = before
        return array

    return Buffers(
        state=old.state if old else np.zeros(1, STATE)[0],
        values=table.values,
        glides=table.glides,
        glide_ends=table.glide_ends,
        ids=table.ids,
        marks=kept("marks", (rows,), np.uint8),
        nodes=kept("nodes", (rows,), NODE),
        anchors=kept("anchors", (rows, 2), np.float64),
        orders=kept("orders", (rows, order_bytes), np.uint8),
        sent=kept("sent", (rows,), SENT),
        places=kept("places", (rows,), PLACE),
        culled=kept("culled", (rows,), CULLED, _UNSEEN),
        candidates=kept("candidates", (rows,), np.int32),
        viewers=kept("viewers", (viewers,), VIEWER),
        windows=kept("windows", (4, viewers), np.float64),
        admitted=kept("admitted", (blocks, audiences), np.uint32),
        held=kept("held", (blocks, rows), np.uint32),
        handle_of=kept("handle_of", (rows, viewers), np.int32),
        handles=kept("handles", (viewers, rows), HANDLE),
        pending=kept("pending", (viewers, -(-rows // 64)), np.int64),
        memory=kept("memory", (viewers, REMEMBERED), MEMORY),
        effects=kept("effects", (MAX_EFFECTS,), EFFECT),
        bits=kept("bits", (longest // 8 + 1,), np.int64),
        out=np.empty(longest + 16 + _BATCH, np.uint8),
        parts=np.empty(rows + _BATCH // 16, np.int32),
        keys=kept("keys", (viewers,), np.int64),
        unfinished=kept("unfinished", (viewers,), UNFINISHED),
        unboxed=Unboxed(),
    )
