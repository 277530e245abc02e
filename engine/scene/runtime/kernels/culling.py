"""Decides which nodes each viewer is shown, told of a change to, or loses, a block at a time."""

import numpy as np

from engine.jit import kernel, wide
from engine.scene.runtime.kernels.bits import bit_length, lowest_bit
from engine.scene.runtime.kernels.buffers import (
    BLOCK,
    BOTTOM,
    GLIDING,
    LEFT,
    RENEWED,
    RIGHT,
    TOP,
    Buffers,
    Row,
    Rows,
)
from engine.scene.runtime.kernels.survey import in_layer
from engine.scene.runtime.packing import HIDE, SHOW


@kernel
def cull(buffers: Buffers, block: int, rows: int, tick: int, any_moved: bool) -> None:
    """Give these viewers' handles their events."""
    culled, candidates, windows = buffers.culled, buffers.candidates, buffers.windows
    viewers, handles, handle_of = buffers.viewers, buffers.handles, buffers.handle_of
    admitted, held, first = buffers.admitted[block], buffers.held[block], block * BLOCK
    seated, panned = _aim_all(buffers, first)
    count = buffers.state.candidates if any_moved or panned else 0
    for index in range(count):
        row = wide(candidates[index])
        asked = admitted[culled[row].audience] & seated
        wanted = _overlapping(culled[row].bounds, windows, first, asked)
        while row >= 0:  # it is drawn with its ancestors' poses
            culled[row].wanted |= wanted
            row = wide(culled[row].carrier)
    gliding = 0
    for index in range(rows if panned else count):
        row = index if panned else wide(candidates[index])
        known, had = culled[row], wide(held[row])
        if known.is_candidate:
            wanted, known.wanted = wide(known.wanted), 0
        else:
            asked = admitted[known.audience] & panned
            wanted = had & ~panned | _overlapping(known.bounds, windows, first, asked)
        gliding |= wanted if known.changes & GLIDING else 0
        changes = known.changes & ~GLIDING
        told = had | wanted if changes else had ^ wanted
        held[row] = wanted
        while told:
            bit, told = lowest_bit(told), told & (told - 1)
            number, code = first + bit, SHOW if changes & RENEWED else SHOW + changes
            if not had >> bit & 1:
                handle_of[row, number] = _take_handle(viewers[number], handles[number], row)
                code = SHOW
            add_event(buffers, number, handle_of[row, number], code if wanted >> bit & 1 else HIDE)
    # A browser draws no further than its newest frame, so a glide needs one on each tick.
    for number in range(first, first + bit_length(gliding)):
        if gliding >> (number - first) & 1 and viewers[number].tick != tick:
            viewers[number].due = True


@kernel
def add_event(buffers: Buffers, number: int, handle: int, code: int) -> None:
    buffers.handles[number, handle].code = code
    buffers.pending[number, handle >> 6] |= 1 << (handle & 63)
    buffers.viewers[number].events += 1


@kernel
def _aim_all(buffers: Buffers, first: int) -> tuple[int, int]:
    """Returns masks of those who are seated, and of those who must look at every node again."""
    seated = panned = 0
    for number in range(first, min(first + BLOCK, len(buffers.viewers))):
        viewer = buffers.viewers[number]
        if not viewer.seated:
            continue
        if viewer.target >= 0:
            _follow(viewer, buffers.places, buffers.culled, buffers.state.stretch)
        has_panned = _fit_window(buffers.windows, number, viewer.camera, buffers.state.margin)
        seated |= 1 << (number - first)
        panned |= wide(has_panned or viewer.stale) << (number - first)
        viewer.stale = False
    return seated, panned


@kernel
def _follow(viewer: Row, places: Rows, culled: Rows, stretch: float) -> None:
    """The twin of `Camera.box`."""
    camera = viewer.camera
    x, y, _, _ = in_layer(places, culled, viewer.target, (0.0, 0.0), (0.0, 0.0), stretch)
    camera[0] = _within(x - camera[2] / 2, viewer.world[0] - camera[2])
    camera[1] = _within(y - camera[3] / 2, viewer.world[1] - camera[3])
    viewer.described[0] = x if viewer.fills else camera[0]
    viewer.described[1] = y if viewer.fills else camera[1]


@kernel
def _within(edge: float, slack: float) -> float:
    return slack / 2 if slack <= 0 else min(max(edge, 0.0), slack)


@kernel
def _fit_window(windows: Rows, number: int, camera: Rows, share: float) -> bool:
    """Returns whether it has moved."""
    left, top, width, height = camera[0], camera[1], camera[2], camera[3]
    margin, has_moved = width * share, False
    sides = left - margin, top - margin, left + width + margin, top + height + margin
    for side in range(4):
        has_moved |= windows[side, number] != sides[side]
        windows[side, number] = sides[side]
    return has_moved


@kernel
def _overlapping(bounds: Rows, windows: Rows, first: int, asked: int) -> int:
    """Those of a mask whose windows overlap these bounds. A private node costs only its viewers."""
    left, top, right, bottom = bounds[LEFT], bounds[TOP], bounds[RIGHT], bounds[BOTTOM]
    found = 0
    for bit in range(lowest_bit(asked), bit_length(asked)):
        number = np.uint64(first + bit)  # which spares a check for an index from the end
        across = (left < windows[RIGHT, number]) & (right > windows[LEFT, number])
        down = (top < windows[BOTTOM, number]) & (bottom > windows[TOP, number])
        found |= wide(across & down) << bit
    return found & asked


@kernel
def _take_handle(viewer: Row, handles: Rows, row: int) -> int:
    handle: int = viewer.first_free
    while handles[handle].used:
        handle += 1
    handles[handle].used, handles[handle].row = True, row
    viewer.first_free, viewer.handles = handle + 1, max(viewer.handles, handle + 1)
    return handle
