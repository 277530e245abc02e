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
    """Fill `events`. Returns their count, the first one's handle, and whether anything glides.

    It looks at no node that the viewer neither has nor may have, so others' cost it nothing.
    """
    viewer, changes, events = buffers.viewers[number], buffers.changes, buffers.events
    handle_of, handles = buffers.handle_of[number], buffers.handles[number]
    found, first, gliding = 0, len(events), False
    for index in range(_find_wanted(buffers, number, rows, every_row)):
        row = wide(buffers.wanted_rows[index])
        handle, change = handle_of[row] - 1, wide(changes[row])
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

    state, wanted, is_candidate = buffers.state, buffers.wanted, buffers.is_candidate
    by_handle = every_row or viewer.handles < state.candidates
    for index in range(viewer.handles if by_handle else state.candidates):
        row = wide(handles[index].row if by_handle else buffers.candidates[index])
        handle = handle_of[row] - 1
        is_held = handle == index if by_handle else handle >= 0
        if is_held and wanted[row] != state.number and (every_row or is_candidate[row]):
            events[handle] = HIDE + 1
            found, first = found + 1, min(first, handle)
    return found, first, gliding


@kernel
def _find_wanted(buffers: Buffers, number: int, rows: int, every_row: bool) -> int:
    """Start a pass, fill `wanted_rows`, and return their count."""
    state, bounds, admitted = buffers.state, buffers.bounds, buffers.admitted[number]
    wanted, wanted_rows, carriers = buffers.wanted, buffers.wanted_rows, buffers.carriers
    grouped, ends = buffers.grouped[wide(every_row)], buffers.group_ends[wide(every_row)]
    if not state.grouped[wide(every_row)]:
        state.grouped[wide(every_row)] = True
        _group(buffers, grouped, ends, rows, every_row)
    left, top, right, bottom = buffers.viewers[number].window
    state.number = now = state.number + 1
    count = 0
    for audience in range(len(admitted)):
        if not admitted[audience]:
            continue
        for index in range(ends[audience - 1] if audience else 0, ends[audience]):
            row = wide(grouped[index])
            overlaps = (bounds[row, LEFT] < right) & (bounds[row, RIGHT] > left)
            if overlaps & (bounds[row, TOP] < bottom) & (bounds[row, BOTTOM] > top):
                while row >= 0 and wanted[row] != now:  # it is drawn with its ancestors' poses
                    wanted[row], wanted_rows[count] = now, row
                    row, count = wide(carriers[row]), count + 1
    return count


@kernel
def _group(buffers: Buffers, grouped: Rows, ends: Rows, rows: int, every_row: bool) -> None:
    """A counting sort by audience."""
    audience_of, candidates = buffers.audience_of, buffers.candidates
    count = rows if every_row else buffers.state.candidates
    for audience in range(len(ends)):
        ends[audience] = 0
    for index in range(count):
        ends[audience_of[index if every_row else candidates[index]]] += 1
    start = 0
    for audience in range(len(ends)):
        ends[audience], start = start, start + ends[audience]
    for index in range(count):
        row = index if every_row else wide(candidates[index])
        grouped[ends[audience_of[row]]] = row
        ends[audience_of[row]] += 1


@kernel
def _take_handle(viewer: Row, handles: Rows, row: int) -> int:
    handle: int = viewer.first_free
    while handles[handle].used:
        handle += 1
    handles[handle].used, handles[handle].row = True, row
    viewer.first_free, viewer.handles = handle + 1, max(viewer.handles, handle + 1)
    return handle
