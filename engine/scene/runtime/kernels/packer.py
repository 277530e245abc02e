"""Writes frames, up to their entries and patches, which it lists in `parts` for Python to add."""

from engine.jit import kernel, wide
from engine.scene.runtime.kernels.bits import put_bits, put_signed, put_unsigned, put_varint
from engine.scene.runtime.kernels.buffers import Buffers, Row, Rows
from engine.scene.runtime.kernels.culling import aim, cull
from engine.scene.runtime.kernels.records import put_records
from engine.scene.runtime.kernels.survey import in_steps, survey
from engine.scene.runtime.packing import CAMERA_STEPS, HAS_EFFECTS, HAS_PACKED, RESET, SHOW


def pack(buffers: Buffers, first: int, rows: int, tick: int, effects: int, keyframe: bool) -> int:
    """Write the frames of viewers from `first` on, and return the first that found no room.

    A keyframe is for `first` alone, and has what that viewer had after its last frame.
    """
    state, viewers, out = buffers.state, buffers.viewers, buffers.out
    if first == 0 and not keyframe:
        survey(buffers, rows, tick)
    state.frames = end = parts = 0
    for number in range(first, first + 1 if keyframe else len(viewers)):
        viewer = viewers[number]
        if not viewer.seated:
            continue
        if len(out) - end < len(buffers.bits) or len(buffers.parts) - parts < rows:
            return number
        if keyframe:
            count, lowest, due = _show_all(buffers.events, viewer, buffers.handles[number]), 0, True
            _reset(viewer, buffers.handles[number])
        else:
            every_row = aim(buffers, viewer) or viewer.stale
            count, lowest, gliding = cull(buffers, number, rows, every_row)
            # A browser draws no further than its newest frame, so a glide needs one on each tick.
            due = viewer.due or count > 0 or (gliding and viewer.tick != tick)
            viewer.stale = viewer.due = False
        # A client that has the target works out the camera from it.
        follows = viewer.target >= 0 and buffers.handle_of[number, viewer.target] > 0
        pans = _has_moved(viewer, 2 if follows else 0)
        after_effects = _put_effects(buffers, number, effects, end + 1)
        if not (due or pans or after_effects > end + 1):
            continue
        out[end] = HAS_PACKED | RESET * viewer.reset | HAS_EFFECTS * (after_effects > end + 1)
        at = _put_head(buffers.bits, viewer, tick, pans or viewer.reset)
        at, parts = put_records(buffers, number, at, count, lowest, parts, tick)
        end = _move_bits(buffers.bits, (at + 7) >> 3, out, after_effects)
        frame = buffers.frames[state.frames]
        frame.viewer, frame.end, frame.parts_end = number, end, parts
        state.frames += 1
        if keyframe:  # which only some of those who share this viewer's frames will have had
            _reset(viewer, buffers.handles[number])
    return len(viewers)


@kernel
def _show_all(events: Rows, viewer: Row, handles: Rows) -> int:
    count = 0
    for handle in range(viewer.handles):
        if handles[handle].used:
            events[handle] = SHOW + 1
            count += 1
    return count


@kernel
def _reset(viewer: Row, handles: Rows) -> None:
    viewer.reset, viewer.forgotten = True, viewer.remembered
    viewer.last_id = viewer.last_order_bytes = 0
    for handle in range(viewer.handles):
        handles[handle].primed = 0


@kernel
def _has_moved(viewer: Row, first: int) -> bool:
    """Whether any of its camera's numbers has changed, from that one on."""
    for index in range(first, 3):
        if in_steps(viewer.described[index], CAMERA_STEPS) != viewer.sent_camera[index]:
            return True
    return False


@kernel
def _put_head(bits: Rows, viewer: Row, tick: int, with_camera: bool) -> int:
    at = put_unsigned(bits, wide(0), tick - (0 if viewer.reset else viewer.tick), 1)
    at = put_bits(bits, at, wide(with_camera), 1)
    if with_camera:
        for index in range(3):
            number = in_steps(viewer.described[index], CAMERA_STEPS)
            before = 0 if viewer.reset else viewer.sent_camera[index]
            at = put_signed(bits, at, number - before, 0)
            viewer.sent_camera[index] = number
    viewer.tick, viewer.reset = tick, False
    return at


@kernel
def _put_effects(buffers: Buffers, number: int, count: int, at: int) -> int:
    """Those that reach a viewer, as a section of `out`, if there are any."""
    left, top, right, bottom = buffers.viewers[number].window
    admitted, bits = buffers.admitted[number], buffers.bits
    length = 0
    for index in range(count):
        effect = buffers.effects[index]
        near = left <= effect.x <= right and top <= effect.y <= bottom
        if admitted[effect.audience] and (near or not effect.placed):
            for byte in range(effect.length):
                bits[length + byte] = effect.data[byte]
            length += effect.length
    return _move_bits(bits, length, buffers.out, at) if length else at


@kernel
def _move_bits(bits: Rows, length: int, out: Rows, at: int) -> int:
    """Make a section of them, and leave zeros."""
    at = put_varint(out, at, length)
    for byte in range(length):
        out[at + byte], bits[byte] = bits[byte], 0
    return at + length
