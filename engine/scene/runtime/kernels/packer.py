"""Writes frames, up to their entries and patches, which it lists in `parts` for Python to add."""

from engine.jit import kernel, wide
from engine.scene.runtime.kernels.bits import move_section, put_bits, put_signed, put_unsigned
from engine.scene.runtime.kernels.buffers import BLOCK, BOTTOM, LEFT, RIGHT, TOP, Buffers, Row, Rows
from engine.scene.runtime.kernels.culling import add_event, cull
from engine.scene.runtime.kernels.records import put_records, share_records
from engine.scene.runtime.kernels.survey import in_steps, survey
from engine.scene.runtime.packing import CAMERA_STEPS, HAS_EFFECTS, HAS_PACKED, RESET, SHOW

_ARRAY, _BYTES, _HEADER_BYTES = 0xDD, 0xC6, 5  # MessagePack's, with lengths of 32 bits


def pack(buffers: Buffers, first: int, rows: int, tick: int, effects: int, keyframe: bool) -> int:
    """Write the frames of viewers from `first` on, and return the first that found no room.

    A keyframe is for `first` alone, and has what that viewer had after its last frame.
    """
    state, viewers, out = buffers.state, buffers.viewers, buffers.out
    if first == 0 and not keyframe:
        any_moved = survey(buffers, rows, tick)
        for block in range(len(buffers.held)):
            cull(buffers, block, rows, tick, any_moved)
        share_records(buffers)
    state.frames = state.unfinished = parts = 0
    end = state.out = _HEADER_BYTES
    for number in range(first, first + 1 if keyframe else len(viewers)):
        viewer = viewers[number]
        if not viewer.seated:
            continue
        if len(out) - end < 8 * len(buffers.bits) or len(buffers.parts) - parts < rows:
            return number
        if keyframe:
            _show_all(buffers, number)
            _reset(viewer, buffers.handles[number])
        # A client that has the target works out the camera from it.
        follows = viewer.target >= 0 and _has(buffers.held, viewer.target, number)
        pans = _has_moved(viewer, 2 if follows else 0)
        at = _put_effects(buffers, number, effects) if effects else 0
        if not (keyframe or viewer.due or viewer.sections or viewer.events or pans or at):
            continue
        start = end = end + _HEADER_BYTES
        out[end] = HAS_PACKED | RESET * viewer.reset | HAS_EFFECTS * (at > 0)
        end = move_section(buffers.bits, at, out, end + 1) if at else end + 1
        at, parts_before = _put_head(buffers.bits, viewer, tick, pans or viewer.reset), parts
        at, parts = put_records(buffers, number, at, parts, tick)
        end = move_section(buffers.bits, at, out, end)
        if keyframe or viewer.sections or parts > parts_before:
            it = buffers.unfinished[state.unfinished]
            it.frame, it.viewer, it.sections = state.frames, number, viewer.sections
            it.first_part, it.end_part = parts_before, parts
            state.unfinished += 1
        buffers.keys[state.frames], state.out = viewer.key, end
        state.frames += 1
        _put_header(out, start - _HEADER_BYTES, _BYTES, end - start)
        _put_header(out, 0, _ARRAY, state.frames)
        if keyframe:  # which only some of those who share this viewer's frames will have had
            _reset(viewer, buffers.handles[number])
        else:
            viewer.sections, viewer.due = 0, False
    return len(viewers)


@kernel
def _put_header(out: Rows, at: int, kind: int, length: int) -> None:
    out[at] = kind
    for byte in range(1, _HEADER_BYTES):
        out[at + byte] = length >> 8 * (_HEADER_BYTES - 1 - byte)


@kernel
def _has(masks: Rows, index: int, number: int) -> bool:
    return bool(masks[number // BLOCK, index] >> number % BLOCK & 1)


@kernel
def _show_all(buffers: Buffers, number: int) -> None:
    for handle in range(buffers.viewers[number].handles):
        if buffers.handles[number, handle].used:
            add_event(buffers, number, handle, SHOW)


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
def _put_effects(buffers: Buffers, number: int, count: int) -> int:
    """Those that reach a viewer. Returns the next place in `bits`."""
    window, at = buffers.windows[:, number], 0
    for index in range(count):
        effect = buffers.effects[index]
        across = window[LEFT] <= effect.x <= window[RIGHT]
        near = across and window[TOP] <= effect.y <= window[BOTTOM]
        if (near or not effect.placed) and _has(buffers.admitted, effect.audience, number):
            for byte in range(effect.length):
                at = put_bits(buffers.bits, at, wide(effect.data[byte]), 8)
    return at
