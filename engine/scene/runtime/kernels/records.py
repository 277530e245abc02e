"""Writes the records of a packed section: the twin of unpacking.py."""

from engine.jit import kernel, wide
from engine.scene.pose import CHANNELS, EASE, END, FROM, LINEAR, START
from engine.scene.runtime.kernels.bits import lowest_bit, put_bits, put_signed, put_unsigned
from engine.scene.runtime.kernels.buffers import GLIDING, RENEWED, Buffers, Row, Rows
from engine.scene.runtime.kernels.survey import in_steps
from engine.scene.runtime.packing import (
    AT_REST,
    CHANGE_OF,
    HIDE,
    ID_ORDER,
    PATCHED,
    REFERENCE_ORDER,
    REMEMBERED,
    RESTATED,
    SHOW,
    STEPS,
    VALUE_ORDER,
    WIRE_CHANNELS,
)


@kernel
def share_records(buffers: Buffers) -> None:
    """A node that only moves has the same record for most viewers, so it is written once."""
    bits = buffers.bits
    for row in buffers.candidates[: buffers.state.candidates]:
        known = buffers.culled[row]
        changed, known.record_bits = known.changes & ~GLIDING, 0
        if changed and not changed & (PATCHED | RESTATED | RENEWED):
            at = put_unsigned(bits, wide(0), SHOW + changed, 0)
            at = _put_moves(bits, at, buffers.sent[row], changed, changed)
            if at < 64:
                known.record, known.record_bits = bits[0] >> (64 - at) & (1 << at) - 1, at
            for word in range((at + 63) >> 6):
                bits[word] = 0


@kernel
def put_records(buffers: Buffers, number: int, at: int, parts: int, tick: int) -> tuple[int, int]:
    """Write and clear its handles' events. Returns the next place in `bits`, and in `parts`."""
    bits, viewer = buffers.bits, buffers.viewers[number]
    handles, memory = buffers.handles[number], buffers.memory[number]
    count, viewer.events = viewer.events, 0
    at = put_unsigned(bits, at, count, 0)
    pending, word, handle = buffers.pending[number], 0, -1
    for _ in range(count):
        while not pending[word]:
            word += 1
        before, handle = handle, 64 * word + lowest_bit(pending[word])
        pending[word] &= pending[word] - 1
        held = handles[handle]
        code, row = wide(held.code), wide(held.row)
        at = put_unsigned(bits, at, handle - before - 1, 0)
        known, sent = buffers.culled[row], buffers.sent[row]
        if code > SHOW and known.record_bits and not (code - SHOW) & ~held.primed:
            at = put_bits(bits, at, known.record, known.record_bits)
            continue
        at = put_unsigned(bits, at, code, 0)
        if code == HIDE:
            at = _put_hide(bits, at, viewer, memory, sent.last_description)
            held.used, viewer.first_free = False, min(viewer.first_free, handle)
            continue
        if code == SHOW:
            back = _recall(viewer, memory, sent.description)
            at = put_unsigned(bits, at, back, REFERENCE_ORDER)
            order = buffers.orders[row, : buffers.nodes[row].order_bytes]
            if back:
                at = _put_identity(bits, at, viewer, sent.id, order)
            else:
                _remember(viewer, memory, sent.description)
                buffers.parts[parts] = row
                parts += 1
            _note_identity(viewer, sent.id, order)
        elif (code - SHOW) & PATCHED:
            buffers.parts[parts] = -1 - row
            parts += 1
        if code == SHOW or (code - SHOW) & RESTATED:
            at, held.primed = _put_pose(bits, at, sent, buffers.values[row], tick), 0
        else:
            at = _put_moves(bits, at, sent, code - SHOW, wide(held.primed))
            held.primed |= code - SHOW
    return at, parts


@kernel
def _recall(viewer: Row, memory: Rows, description: int) -> int:
    """How far back the viewer has a description, from 1; or 0 if it has not."""
    known = memory[description % REMEMBERED]
    back: int = viewer.remembered - known.number + 1
    is_held = known.description == description and known.number > viewer.forgotten
    return back if is_held and back <= REMEMBERED else 0


@kernel
def _remember(viewer: Row, memory: Rows, description: int) -> None:
    viewer.remembered += 1
    known = memory[description % REMEMBERED]
    known.description, known.number = description, viewer.remembered


@kernel
def _put_hide(bits: Rows, at: int, viewer: Row, memory: Rows, description: int) -> int:
    """The client is told to remember a description that it would otherwise lose."""
    if _recall(viewer, memory, description):
        return at + 1
    _remember(viewer, memory, description)
    return put_bits(bits, at, 1, 1)


@kernel
def _put_identity(bits: Rows, at: int, viewer: Row, node: int, order: Rows) -> int:
    """An id and an order, by how they differ from those of the node that was last shown."""
    shared, shortest = 0, min(len(order), viewer.last_order_bytes)
    while shared < shortest and order[shared] == viewer.last_order[shared]:
        shared += 1
    at = put_signed(bits, at, node - viewer.last_id, ID_ORDER)
    at = put_unsigned(bits, at, viewer.last_order_bytes - shared, 0)
    at = put_unsigned(bits, at, len(order) - shared, 0)
    for index in range(shared, len(order)):
        at = put_bits(bits, at, wide(order[index]), 8)
    return at


@kernel
def _note_identity(viewer: Row, node: int, order: Rows) -> None:
    viewer.last_id, viewer.last_order_bytes = node, len(order)
    for index in range(len(order)):
        viewer.last_order[index] = order[index]


@kernel
def _put_moves(bits: Rows, at: int, sent: Row, changed: int, primed: int) -> int:
    """Each is sent as its difference from the last, which for steady motion is about 0."""
    for channel in range(WIRE_CHANNELS):
        if changed & CHANGE_OF[channel]:
            expected = sent.last_moves[channel] if primed & CHANGE_OF[channel] else 0
            at = put_signed(bits, at, sent.moves[channel] - expected, 0)
    return at


@kernel
def _put_pose(bits: Rows, at: int, sent: Row, pose: Rows, tick: int) -> int:
    gliding = 0
    for channel in range(WIRE_CHANNELS):
        away = sent.values[channel] - AT_REST[channel]
        at = put_bits(bits, at, wide(away != 0), 1)
        if away:
            at = put_signed(bits, at, away, VALUE_ORDER)
        if channel < CHANNELS and sent.glides[channel, END] > tick:
            gliding |= 1 << channel
    at = put_unsigned(bits, at, gliding, 0)
    timing = wide(0), wide(0), wide(0)
    for channel in range(CHANNELS):
        if gliding >> channel & 1:
            glide = sent.glides[channel]
            start, first = glide[START], glide[FROM]
            if glide[EASE] == LINEAR:  # then the viewer need not learn where it has been
                start, first = tick, pose[channel]
            before = timing
            timing = wide(tick - start), wide(glide[END] - tick), wide(glide[EASE])
            at = put_bits(bits, at, wide(timing != before), 1)
            if timing != before:
                for each in timing:
                    at = put_unsigned(bits, at, each, 0)
            way = sent.values[channel] - in_steps(first, STEPS[channel])
            at = put_signed(bits, at, way, VALUE_ORDER)
    return at
