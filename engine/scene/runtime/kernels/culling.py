"""Decides, for one viewer, which nodes to show, change and hide."""

from engine.jit import kernel, wide
from engine.scene.runtime.kernels.buffers import (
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
def aim(buffers: Buffers, viewer: Row) -> bool:
    """Bring its window up to date, as `Camera.box` is. Returns whether that has moved."""
    camera, window = viewer.camera, viewer.window
    if viewer.target >= 0:
        x, y, _, _ = in_layer(buffers, viewer.target, 0.0, 0.0, 0.0, 0.0)
        camera[0] = _within(x - camera[2] / 2, viewer.world[0] - camera[2])
        camera[1] = _within(y - camera[3] / 2, viewer.world[1] - camera[3])
        viewer.described[0] = x if viewer.fills else camera[0]
        viewer.described[1] = y if viewer.fills else camera[1]
    margin = camera[2] * buffers.state.margin
    before = window[LEFT], window[TOP], window[RIGHT], window[BOTTOM]
    window[LEFT], window[TOP] = camera[0] - margin, camera[1] - margin
    window[RIGHT], window[BOTTOM] = camera[0] + camera[2] + margin, camera[1] + camera[3] + margin
    return before != (window[LEFT], window[TOP], window[RIGHT], window[BOTTOM])


@kernel
def _within(edge: float, slack: float) -> float:
    return slack / 2 if slack <= 0 else min(max(edge, 0.0), slack)


@kernel
def cull(buffers: Buffers, number: int, rows: int, every_row: bool) -> tuple[int, int, bool]:
    """Fill `events`. Returns their count, the first one's handle, and whether anything glides."""
    state, viewer = buffers.state, buffers.viewers[number]
    candidates, wanted, carriers = buffers.candidates, buffers.wanted, buffers.carriers
    bounds, audience_of, admitted = buffers.bounds, buffers.audience_of, buffers.admitted[number]
    left, top, right, bottom = viewer.window
    state.number = now = state.number + 1
    count = rows if every_row else state.candidates
    for index in range(count):
        row = index if every_row else wide(candidates[index])
        overlaps = (bounds[row, LEFT] < right) & (bounds[row, RIGHT] > left)
        overlaps &= (bounds[row, TOP] < bottom) & (bounds[row, BOTTOM] > top)
        if overlaps and admitted[audience_of[row]]:
            while row >= 0 and wanted[row] != now:  # it is drawn with its ancestors' poses
                wanted[row] = now
                row = wide(carriers[row])

    handle_of, handles = buffers.handle_of[number], buffers.handles[number]
    changes, events = buffers.changes, buffers.events
    found, first, gliding = 0, len(events), False
    for index in range(count):
        row = index if every_row else wide(candidates[index])
        handle = handle_of[row] - 1
        if wanted[row] != now:
            if handle < 0:
                continue
            code = HIDE
        else:
            change = wide(changes[row])
            gliding |= change & GLIDING != 0
            if handle < 0:
                handle = _take_handle(viewer, handles, row)
                handle_of[row], code = handle + 1, SHOW
            elif change & RENEWED:
                code = SHOW
            elif change & ~GLIDING:
                code = SHOW + (change & ~GLIDING)
            else:
                continue
        events[handle] = code + 1
        found, first = found + 1, min(first, handle)
    return found, first, gliding


@kernel
def _take_handle(viewer: Row, handles: Rows, row: int) -> int:
    handle: int = viewer.first_free
    while handles[handle].used:
        handle += 1
    handles[handle].used, handles[handle].row = True, row
    viewer.first_free, viewer.handles = handle + 1, max(viewer.handles, handle + 1)
    return handle
