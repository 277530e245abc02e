"""Finds what has changed since the last frames, and where each node is, once for all viewers."""

import math

from engine.jit import kernel, wide
from engine.scene.pose import ANGLE, CHANNELS, EASE, END, SCALE, TO, X, Y
from engine.scene.runtime.kernels.buffers import (
    ANYWHERE,
    BOTTOM,
    BY_ENTRY,
    BY_PATCH,
    GLIDING,
    LEFT,
    NOWHERE,
    RENEWED,
    RIGHT,
    SAME,
    TOP,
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

_FAR = 1e10  # beyond any number that an author can assign


@kernel
def in_steps(value: float, steps: int) -> int:
    """A kernel may write anything in the pose table, and the wire must still hold it."""
    return math.floor((value if -_FAR < value < _FAR else 0.0) * steps + 0.5)


@kernel
def survey(buffers: Buffers, rows: int, tick: int) -> None:
    state, marks, candidates = buffers.state, buffers.marks, buffers.candidates
    nodes, sent, changes = buffers.nodes, buffers.sent, buffers.changes
    for index in range(state.candidates):
        row = wide(candidates[index])
        changes[row], sent[row].last_description = 0, sent[row].description
        buffers.is_candidate[row] = False
    state.grouped[0] = state.grouped[1] = False
    count = 0
    for row in range(rows):
        if marks[row]:
            candidates[count], buffers.is_candidate[row] = row, True
            count += 1
    state.candidates = count
    for index in range(count):
        row = wide(candidates[index])
        if buffers.ids[row] != nodes[row].id:
            marks[row] = sent[row].id = 0
            _set(buffers.bounds, row, NOWHERE)
            continue
        changes[row] = _moves(sent[row], buffers.values, buffers.glides, buffers.anchors, row, tick)
        if marks[row] == TOUCHED:
            changes[row] |= _described(sent[row], nodes[row])
            buffers.audience_of[row] = nodes[row].audience
            buffers.carriers[row] = carrier = _carrier(nodes, row)
            marks[row] = WATCHED if carrier >= 0 or nodes[row].has_pose else 0
    for index in range(count):
        row = wide(candidates[index])
        if sent[row].id:
            _measure(buffers, row)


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
def _moves(sent: Row, values: Rows, glides: Rows, anchors: Rows, row: int, tick: int) -> int:
    changed = 0
    now = values[row]
    for channel in range(CHANNELS):
        glide, known = glides[row, channel], sent.glides[channel]
        if glide[END] > tick or known[END] > tick:
            for part in range(EASE + 1):
                if known[part] != glide[part]:
                    known[part] = glide[part]
                    changed |= RESTATED
        if known[END] >= tick > 0:
            changed |= GLIDING
    for channel in range(WIRE_CHANNELS):
        if _goal(sent, now, anchors[row], channel, tick) != sent.values[channel]:
            changed |= CHANGE_OF[channel]
    for channel in range(WIRE_CHANNELS):
        if changed & CHANGE_OF[channel]:
            goal = _goal(sent, now, anchors[row], channel, tick)
            sent.last_moves[channel] = sent.moves[channel]
            sent.moves[channel], sent.values[channel] = goal - sent.values[channel], goal
    if now[ANGLE] != sent.turn[0] or not (sent.turn[1] or sent.turn[2]):
        radians = math.radians(now[ANGLE])
        sent.turn[0], sent.turn[1], sent.turn[2] = now[ANGLE], math.cos(radians), math.sin(radians)
    return changed


@kernel
def _goal(sent: Row, pose: Rows, anchor: Rows, channel: int, tick: int) -> int:
    if channel >= CHANNELS:
        value = anchor[channel - ANCHOR_X]
    else:
        value = sent.glides[channel, TO] if sent.glides[channel, END] > tick else pose[channel]
    return in_steps(value, STEPS[channel])


@kernel
def _measure(buffers: Buffers, row: int) -> None:
    """The twin of `sees` in visibility.py."""
    node = buffers.nodes[row]
    x, y = buffers.anchors[row, 0], buffers.anchors[row, 1]
    left, top, right, bottom = node.box[0] + x, node.box[1] + y, node.box[2] + x, node.box[3] + y
    if buffers.marks[row] == WATCHED and math.isfinite(left):
        x, y, across, down = in_layer(
            buffers, row, (left + right) / 2, (top + bottom) / 2, right - left, bottom - top
        )
        left, top, right, bottom = x - across / 2, y - down / 2, x + across / 2, y + down / 2
    if not node.world:  # then it is in every window, or in none
        on_screen = left < 100 and top < 100 and right > 0 and bottom > 0
        left, top, right, bottom = ANYWHERE if on_screen else NOWHERE
    _set(buffers.bounds, row, (left, top, right, bottom))


@kernel
def in_layer(
    buffers: Buffers, row: int, x: float, y: float, width: float, height: float
) -> tuple[float, float, float, float]:
    """The middle and size of the box around a node's box, once every pose is applied."""
    nodes, values, anchors = buffers.nodes, buffers.values, buffers.anchors
    stretch = 1.0 if nodes[row].world else buffers.state.stretch
    cos, sin = 1.0, 0.0  # of all the turns together, times all the scales
    while row >= 0:
        scale, turn = values[row, SCALE], buffers.sent[row].turn
        if values[row, ANGLE] or scale != 1:
            own_cos, own_sin = scale * turn[1], scale * turn[2]
            pivot_x = anchors[row, 0] + nodes[row].pivot[0]
            pivot_y = anchors[row, 1] + nodes[row].pivot[1]
            across, down = x - pivot_x, (y - pivot_y) / stretch
            x = pivot_x + across * own_cos - down * own_sin
            y = pivot_y + (across * own_sin + down * own_cos) * stretch
            cos, sin = cos * own_cos - sin * own_sin, sin * own_cos + cos * own_sin
        x, y = x + values[row, X], y + values[row, Y]
        row = wide(buffers.carriers[row])
    cos, sin, height = abs(cos), abs(sin), height / stretch
    return x, y, width * cos + height * sin, (width * sin + height * cos) * stretch


@kernel
def _set(bounds: Rows, row: int, box: tuple[float, ...]) -> None:
    bounds[row, LEFT], bounds[row, TOP], bounds[row, RIGHT], bounds[row, BOTTOM] = box
