"""Encoding what changed in each camera's view. engine/arena/view.py reads what this writes.

A camera remembers its box and its list of cells. It needs no list of orbs: its viewers know exactly
those inside the box. Each writer takes the place to write at, and returns the next.
"""

from engine.arena import wire
from engine.arena.kernels.buffers import BATCH, EncoderBuffers
from engine.arena.kernels.cells import is_protected, zoom
from engine.arena.kernels.grid import find_touching, index_cells
from engine.arena.kernels.orbs import orb_column
from engine.arena.kernels.world import NONE, Row, Rows, World
from engine.arena.wire import UNITS
from engine.jit import kernel, wide

_ARRAY, _BYTES = 0xDD, 0xC6  # msgpack's marks, each followed by a length of 32 bits
_MARK_AND_LENGTH = 5

Box = tuple[int, int, int, int]  # centre and half sizes, in the wire's units
_HALF_WIDTH, _HALF_HEIGHT = map(wire.STATUS_FIELDS.index, ("half_width", "half_height"))


def close_frame(world: World, buffers: EncoderBuffers) -> None:
    """Work out, once for all cameras, how each cell changed in this frame."""
    state = world.state
    index_cells(world.grid, world.cells, state.slots)
    for slot in range(state.slots):
        cell, shown = world.cells[slot], buffers.shown[slot]
        x, y = _on_wire(cell.x), _on_wire(cell.y)
        traits = cell.kind + cell.team * wire.TEAM
        if cell.kind == wire.PLAYER and is_protected(world.params, state, world.seats[cell.seat]):
            traits += wire.PROTECTED
        shown.marks = wire.MOVED * ((x != shown.x) | (y != shown.y)) + wire.CHANGED * (
            (cell.mass != shown.mass) | (traits != shown.traits)
        )
        shown.dx, shown.dy = x - shown.x, y - shown.y
        shown.x, shown.y, shown.mass, shown.traits = x, y, cell.mass, traits
    state.frame += 1


def encode(world: World, buffers: EncoderBuffers, cameras: Rows, as_keyframe: bool) -> int:
    """Write a snapshot of the latest frame for each camera that fits. Return the bytes used.

    A camera that missed the frame before gets a keyframe. Encoding the same frame again as a
    keyframe keeps the order of the list, so viewers who have either snapshot can share the next.
    """
    out, frame, at = buffers.out, world.state.frame - 1, _MARK_AND_LENGTH
    for index in range(len(cameras)):
        if at > BATCH:
            break
        camera, slots = buffers.cameras[cameras[index]], buffers.lists[cameras[index]]
        keyframe = as_keyframe or not camera.frame or camera.frame != frame - 1
        if keyframe and camera.frame != frame:
            camera.count = 0
        camera.frame = frame
        buffers.encoder.pass_id += 1
        head = at + _MARK_AND_LENGTH
        out[head] = wire.KEYFRAME if keyframe else 0
        if keyframe:
            camera.x = camera.y = 0
            for field in range(len(wire.STATUS_FIELDS)):
                camera.status[field] = 0
        old = _box(camera)
        at = _write_camera(world.params, world.seats[camera.seat], camera, out, head)
        new = _box(camera)
        found = _find_visible(world, buffers, camera, slots, new, keyframe)
        at, orbs = _write_orbs_gone(world, buffers, old, new, head, at)
        at = _write_cells(world, buffers, camera, slots, found, keyframe, head, at)
        begun = at
        for each in range(orbs):
            orb = world.orbs[world.queue[each]]
            at = _put(out, at, world.queue[each] + 1)
            at = _put_signed(out, at, orb.x - camera.x // UNITS)
            at = _put_signed(out, at, orb.y - camera.y // UNITS)
        at = _end_list(out, head, wire.ORBS_NEW, begun, at)
        if buffers.encoder.board and (keyframe or buffers.encoder.board_is_new):
            out[head] |= wire.BOARD
            for each in range(buffers.encoder.board):
                at = _put(out, at, buffers.board[each])
        if buffers.encoder.kills and not keyframe:
            out[head] |= wire.KILLS
            for each in range(buffers.encoder.kills):
                at = _put(out, at, buffers.kills[each])
        _put_length(out, head - _MARK_AND_LENGTH, wide(_BYTES), at - head)
        _put_length(out, wide(0), wide(_ARRAY), index + 1)
    return at


@kernel
def _put_length(out: Rows, at: int, mark: int, length: int) -> None:
    out[at] = mark
    for byte in range(4):
        out[at + 4 - byte] = length >> 8 * byte & 0xFF


@kernel
def _on_wire(pixels: float) -> int:
    return int(pixels * UNITS + 0.5)


@kernel
def _put(out: Rows, at: int, number: int) -> int:
    """Seven bits a byte, lowest first. The top bit says that more follow."""
    left = number
    while left > 0x7F:
        out[at] = left & 0x7F | 0x80
        left >>= 7
        at += 1
    out[at] = left
    return at + 1


@kernel
def _put_signed(out: Rows, at: int, number: int) -> int:
    return _put(out, at, (number << 1) ^ (number >> 63))


@kernel
def _end_list(out: Rows, head: int, section: int, begun: int, at: int) -> int:
    """End a list with a zero and flag it, unless it is empty."""
    if at == begun:
        return at
    out[head] |= section
    out[at] = 0
    return at + 1


@kernel
def _box(camera: Row) -> Box:
    return (
        wide(camera.x),
        wide(camera.y),
        wide(camera.status[_HALF_WIDTH]),
        wide(camera.status[_HALF_HEIGHT]),
    )


@kernel
def _contains(box: Box, x: int, y: int) -> bool:
    """The point is in pixels. A box of no size contains nothing."""
    return (abs(x * UNITS - box[0]) < box[2]) & (abs(y * UNITS - box[1]) < box[3])


@kernel
def _write_camera(params: Row, seat: Row, camera: Row, out: Rows, head: int) -> int:
    sight = zoom(params, seat) if seat.life else 0.0
    status = (  # as STATUS_FIELDS has them
        wide(seat.player),
        _on_wire(params.half_width * sight),
        _on_wire(params.half_height * sight),
        wide(seat.mass),
        wide(seat.loot),
        wide(seat.rank),
        wide(seat.kills),
        wide(seat.victim),
    )
    at, changed = head + 2, 0
    for field in range(len(status)):
        if camera.status[field] != status[field]:
            camera.status[field] = status[field]
            changed |= 1 << field
            at = _put(out, at, status[field])
    if changed:
        out[head] |= wire.STATUS
        out[head + 1] = changed
    else:
        at = head + 1
    x, y = _on_wire(seat.x), _on_wire(seat.y)
    at = _put_signed(out, _put_signed(out, at, x - camera.x), y - camera.y)
    camera.x, camera.y = x, y
    return at


@kernel
def _find_visible(
    world: World, buffers: EncoderBuffers, camera: Row, slots: Rows, box: Box, keyframe: bool
) -> int:
    """List the subject's cells and those in the box in `grid.found`. Set `visible` and `known`."""
    shown, pass_id, found = buffers.shown, buffers.encoder.pass_id, world.grid.found
    seat, count = world.seats[camera.seat], 0
    if box[2]:
        x, y, across, down = box[0] / UNITS, box[1] / UNITS, box[2] / UNITS, box[3] / UNITS
        most = len(slots) - seat.cells
        count = find_touching(world.grid, world.cells, x, y, across, down, most)
    for index in range(count):
        shown[found[index]].visible = pass_id
    slot = seat.first if seat.cells else NONE
    while slot != NONE:
        if shown[slot].visible != pass_id:
            shown[slot].visible = pass_id
            found[count] = slot
            count += 1
        slot = world.cells[slot].sibling
    for place in range(camera.count):
        slot = slots[place]
        if keyframe or world.cells[slot].ended != camera.frame:
            shown[slot].known, shown[slot].place = pass_id, place
    return count


@kernel
def _eater(shown: Rows, pass_id: int, slot: int) -> int:
    """The eater's place in the viewer's list plus 1, or 0 if they do not know it."""
    return int(shown[slot].place + 1) if slot != NONE and shown[slot].known == pass_id else 0


@kernel
def _write_orbs_gone(
    world: World, buffers: EncoderBuffers, old: Box, new: Box, head: int, at: int
) -> tuple[int, int]:
    """Also put the orbs that are new to the view in `world.queue`, and return their number."""
    params, orbs, out, frame = world.params, world.orbs, buffers.out, world.state.frame - 1
    begun, count = at, 0
    left = orb_column(params, (new[0] - new[2]) / UNITS)
    right = orb_column(params, (new[0] + new[2]) / UNITS)
    top = orb_column(params, (new[1] - new[3]) / UNITS)
    # A tile holds nothing new if it is unchanged, and its part of the box was in the old one.
    first_column, last_column = _seen_tiles(params, new[0], new[2], old[0], old[2])
    first_row, last_row = _seen_tiles(params, new[1], new[3], old[1], old[3])
    for row in range(top, orb_column(params, (new[1] + new[3]) / UNITS) + 1):
        row_seen = first_row <= row <= last_row
        for column in range(left, right + 1):
            tile = world.orb_tiles[row * params.orb_columns + column]
            changed = tile.changed == frame
            if changed:
                number = tile.first_eaten
                while number != NONE:
                    meal = world.meals[number]
                    if _contains(old, wide(meal.was_x), wide(meal.was_y)):
                        at = _put(out, at, number + 1)
                        at = _put(
                            out,
                            at,
                            _eater(buffers.shown, buffers.encoder.pass_id, wide(meal.eater)),
                        )
                    number = meal.next_eaten
            elif row_seen & (first_column <= column) & (column <= last_column):
                continue
            number = tile.first
            while number != NONE:
                orb = orbs[number]
                x, y = wide(orb.x), wide(orb.y)
                moved = changed and world.meals[number].moved == frame
                if _contains(new, x, y) & (moved | (not _contains(old, x, y))):
                    world.queue[count] = number
                    count += 1
                number = orb.neighbour
    return _end_list(out, head, wire.ORBS_GONE, begun, at), count


@kernel
def _seen_tiles(params: Row, centre: int, half: int, was: int, was_half: int) -> tuple[int, int]:
    """Along one axis, the first and last tile that an advancing edge of the box has not crossed."""
    first, last = 0, params.orb_columns
    if centre - half < was - was_half:
        first = orb_column(params, (was - was_half) / UNITS) + 1
    if centre + half > was + was_half:
        last = orb_column(params, (was + was_half) / UNITS) - 1
    return first, last


@kernel
def _write_cells(
    world: World, buffers: EncoderBuffers, camera: Row, slots: Rows, found: int,
    keyframe: bool, head: int, at: int,
) -> int:  # fmt: skip
    shown, out, pass_id = buffers.shown, buffers.out, buffers.encoder.pass_id
    begun, kept = at, 0
    for place in range(camera.count):
        slot = slots[place]
        if shown[slot].known == pass_id and shown[slot].visible == pass_id:
            slots[kept] = slot
            kept += 1
        elif not keyframe:
            eater = NONE if shown[slot].known == pass_id else world.cells[slot].eater
            at = _put(out, _put(out, at, place + 1), _eater(shown, pass_id, eater))
    at = _end_list(out, head, wire.CELLS_GONE, begun, at)

    marks_at = at
    for place in range(0 if keyframe else kept):
        cell, shift = shown[slots[place]], place % wire.MARKS_PER_BYTE * 2
        if not shift:
            marks_at, at = at, at + 1
            out[marks_at] = 0
        out[marks_at] |= cell.marks << shift
        if cell.marks & wire.MOVED:
            at = _put_signed(out, _put_signed(out, at, wide(cell.dx)), wide(cell.dy))
        if cell.marks & wire.CHANGED:
            at = _put(out, _put(out, at, wide(cell.traits)), wide(cell.mass))

    count = kept
    for index in range(found):
        slot = world.grid.found[index]
        if shown[slot].known != pass_id:
            slots[count] = slot
            count += 1
    camera.count, begun = count, at
    for place in range(0 if keyframe else kept, count):
        cell = shown[slots[place]]
        at = _put(out, _put(out, at, wide(cell.traits)), wide(cell.mass))
        at = _put(out, at, wide(world.cells[slots[place]].player))
        at = _put_signed(out, _put_signed(out, at, cell.x - camera.x), cell.y - camera.y)
    return _end_list(out, head, wire.CELLS_NEW, begun, at)
