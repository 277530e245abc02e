"""Finds what has changed since the last frames, and where each node is, once for all viewers."""

import math

from engine.jit import kernel, wide
from engine.scene.pose import ANGLE, CHANNELS, EASE, END, SCALE, TO, X, Y
from engine.scene.runtime.kernels.buffers import (
    ANYWHERE,
    BY_ENTRY,
    BY_PATCH,
    GLIDING,
    NOWHERE,
    RENEWED,
    SAME,
    TOUCHED,
    WATCHED,
    Buffers,
    Row,
    Rows,
)
from engine.scene.runtime.packing import (
    ANCHOR_X,
    CHANGE_OF,
    PATCHED,
    RESTATED,
    STEPS,
    WIRE_CHANNELS,
)
from engine.scene.squish.wire import Point

_FAR = 1e10  # beyond any number that an author can assign


@kernel
def in_steps(value: float, steps: int) -> int:
    """A kernel may write anything in the pose table, and the wire must still hold it."""
    return math.floor((value if -_FAR < value < _FAR else 0.0) * steps + 0.5)


@kernel
def survey(buffers: Buffers, rows: int, tick: int) -> bool:
    """Returns whether any node has changed, or glides."""
    marks, candidates, culled = buffers.marks, buffers.candidates, buffers.culled
    nodes, sent, places = buffers.nodes, buffers.sent, buffers.places
    values, glides, anchors = buffers.values, buffers.glides, buffers.anchors
    count, any_moved = _list_candidates(buffers, rows), False
    for index in range(count):
        row = wide(candidates[index])
        node, place, known = nodes[row], places[row], culled[row]
        # Few rows glide, and the glides of the others are best left out of the processor's cache.
        may_glide = buffers.glide_ends[row] > tick or place.gliding_until >= max(tick, 1)
        if marks[row] == WATCHED and not may_glide and _is_still(place, values[row]):
            continue
        any_moved = True
        if buffers.ids[row] != node.id:
            marks[row] = sent[row].id = 0
            known.carrier = -1
            _set(known.bounds, NOWHERE)
            continue
        known.has_moved = True
        known.changes = _note_glides(sent[row], place, glides[row], tick) if may_glide else 0
        known.changes |= _moves(sent[row], values[row], anchors[row], tick, may_glide)
        _note_pose(place, values[row])
        if marks[row] == TOUCHED:
            known.changes |= _described(sent[row], node)
            known.audience, known.carrier = node.audience, _carrier(nodes, row)
            _note_outline(place, node, anchors[row, 0], anchors[row, 1])
            marks[row] = WATCHED if known.carrier >= 0 or node.has_pose else 0
    for index in range(count if any_moved else 0):
        row = above = wide(candidates[index])
        while above >= 0 and not culled[above].has_moved:
            above = wide(culled[above].carrier)
        if above >= 0:
            _measure(places, culled, row, marks[row] == WATCHED, buffers.state.stretch)
    return any_moved


@kernel
def _list_candidates(buffers: Buffers, rows: int) -> int:
    """In place of the last, whose changes have been sent."""
    marks, candidates, culled = buffers.marks, buffers.candidates, buffers.culled
    for index in range(buffers.state.candidates):
        row = wide(candidates[index])
        known = culled[row]
        if known.changes:
            buffers.sent[row].last_description = buffers.sent[row].description
        known.changes, known.is_candidate, known.has_moved = 0, False, False
    count = 0
    for row in range(rows):
        if marks[row]:
            candidates[count], culled[row].is_candidate = row, True
            count += 1
    buffers.state.candidates = count
    return count


@kernel
def _is_still(place: Row, pose: Rows) -> bool:
    still = True
    for channel in range(CHANNELS):
        still &= pose[channel] == place.pose[channel]
    return still


@kernel
def _note_pose(place: Row, pose: Rows) -> None:
    if pose[ANGLE] != place.pose[ANGLE] or not (place.cos or place.sin):
        radians = math.radians(pose[ANGLE])
        place.cos, place.sin = math.cos(radians), math.sin(radians)
    for channel in range(CHANNELS):
        place.pose[channel] = pose[channel]


@kernel
def _note_outline(place: Row, node: Row, x: float, y: float) -> None:
    _set(place.box, (node.box[0] + x, node.box[1] + y, node.box[2] + x, node.box[3] + y))
    place.pivot[0], place.pivot[1], place.world = node.pivot[0] + x, node.pivot[1] + y, node.world


@kernel
def _described(sent: Row, node: Row) -> int:
    change, node.change = node.change, SAME
    is_new = sent.id != node.id
    sent.id, sent.description = node.id, node.description
    return RENEWED if is_new or change == BY_ENTRY else PATCHED if change == BY_PATCH else 0


@kernel
def _carrier(nodes: Rows, row: int) -> int:
    above: int = wide(nodes[row].parent)
    while above >= 0 and not nodes[above].has_pose:
        above = wide(nodes[above].parent)
    return above


@kernel
def _note_glides(sent: Row, place: Row, glides: Rows, tick: int) -> int:
    changed = place.gliding_until = 0
    for channel in range(CHANNELS):
        glide, known = glides[channel], sent.glides[channel]
        if glide[END] > tick or known[END] > tick:
            for part in range(EASE + 1):
                if known[part] != glide[part]:
                    known[part] = glide[part]
                    changed |= RESTATED
        if known[END] >= tick > 0:
            changed |= GLIDING
        place.gliding_until = max(place.gliding_until, known[END])
    return changed


@kernel
def _moves(sent: Row, pose: Rows, anchor: Rows, tick: int, may_glide: bool) -> int:
    changed = 0
    for channel in range(WIRE_CHANNELS):
        if _goal(sent, pose, anchor, channel, tick, may_glide) != sent.values[channel]:
            changed |= CHANGE_OF[channel]
    for channel in range(WIRE_CHANNELS):
        if changed & CHANGE_OF[channel]:
            goal = _goal(sent, pose, anchor, channel, tick, may_glide)
            sent.last_moves[channel] = sent.moves[channel]
            sent.moves[channel], sent.values[channel] = goal - sent.values[channel], goal
    return changed


@kernel
def _goal(sent: Row, pose: Rows, anchor: Rows, channel: int, tick: int, may_glide: bool) -> int:
    if channel >= CHANNELS:
        value = anchor[channel - ANCHOR_X]
    elif may_glide and sent.glides[channel, END] > tick:
        value = sent.glides[channel, TO]
    else:
        value = pose[channel]
    return in_steps(value, STEPS[channel])


@kernel
def _measure(places: Rows, culled: Rows, row: int, is_posed: bool, stretch: float) -> None:
    """The twin of `sees` in visibility.py."""
    box = places[row].box
    left, top, right, bottom = box[0], box[1], box[2], box[3]
    if is_posed and math.isfinite(left):
        middle, size = ((left + right) / 2, (top + bottom) / 2), (right - left, bottom - top)
        x, y, across, down = in_layer(places, culled, row, middle, size, stretch)
        left, top, right, bottom = x - across / 2, y - down / 2, x + across / 2, y + down / 2
    if not places[row].world:  # then it is in every window, or in none
        on_screen = left < 100 and top < 100 and right > 0 and bottom > 0
        left, top, right, bottom = ANYWHERE if on_screen else NOWHERE
    _set(culled[row].bounds, (left, top, right, bottom))


@kernel
def in_layer(
    places: Rows, culled: Rows, row: int, middle: Point, size: Point, screen_stretch: float
) -> tuple[float, float, float, float]:
    """The middle and size of the box around a node's box, once every pose is applied."""
    (x, y), (width, height) = middle, size
    stretch = 1.0 if places[row].world else screen_stretch
    cos, sin = 1.0, 0.0  # of all the turns together, times all the scales
    while row >= 0:
        place = places[row]
        pose, pivot = place.pose, place.pivot
        if pose[ANGLE] or pose[SCALE] != 1:
            own_cos, own_sin = pose[SCALE] * place.cos, pose[SCALE] * place.sin
            across, down = x - pivot[0], (y - pivot[1]) / stretch
            x = pivot[0] + across * own_cos - down * own_sin
            y = pivot[1] + (across * own_sin + down * own_cos) * stretch
            cos, sin = cos * own_cos - sin * own_sin, sin * own_cos + cos * own_sin
        x, y = x + pose[X], y + pose[Y]
        row = wide(culled[row].carrier)
    cos, sin, height = abs(cos), abs(sin), height / stretch
    return x, y, width * cos + height * sin, (width * sin + height * cos) * stretch


@kernel
def _set(sides: Rows, box: tuple[float, ...]) -> None:
    sides[0], sides[1], sides[2], sides[3] = box
