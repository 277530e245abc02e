"""What moves a body besides its own step. A browser predicts neither, and follows the frames."""

from engine.jit import kernel
from engine.scene.motion.kernels.index import JUMP, add_near
from engine.scene.motion.kernels.movement import FLOOR, SKIN, extent, shape_of, slide
from engine.scene.motion.kernels.rays import length, overlapping
from engine.scene.motion.kernels.sweeps import overlap
from engine.scene.motion.kernels.tables import BRANCH, EVERY_BODY, Record, Space, Table

_WAYS = (0.0, -1.0), (-1.0, 0.0), (1.0, 0.0), (0.0, 1.0)  # up first, so that it lands on top
_STRIDES = 64  # of half its size each: a body that is buried deeper stays there
_FOOTING = 8 * SKIN  # how far over a solid a body can be, and stand on it


@kernel
def unbury(space: Space, body: Record, width: float, height: float) -> None:
    """Put its middle outside every solid. `push_out` cannot: one tile pushes it into the next."""
    for strides in range(_STRIDES):
        distance = strides * extent(body)
        for way_x, way_y in _WAYS:
            x, y = body.x + way_x * distance, body.y + way_y * distance
            is_in_world = 0 < x < width and 0 < y < height
            if is_in_world and not overlapping(
                space, body.solids, x, y, (0.0, 0.0, SKIN), EVERY_BODY
            ):
                body.x, body.y = x, y
                return


@kernel
def floor_move(space: Space, body: Record) -> tuple[float, float]:
    """How far what it stands on has gone since the last step. A jump leaves the body behind."""
    found, x, y = _floor_place(space, body)
    dx, dy = x - body.floor_x, y - body.floor_y
    return (dx, dy) if found and length(dx, dy) < JUMP else (0.0, 0.0)


@kernel
def carry(body: Record, dx: float, dy: float, near: Table) -> None:
    """Any solid stops it but the floor, which is there already and may have risen past it."""
    last = len(near) - 1
    for at in range(len(near)):
        box = near[at]
        if box.node == body.floor and (dx != 0 or dy != 0):
            core, radius = (box.left, box.top, box.right, box.bottom), box.radius
            near[at] = near[last]
            add_near(near, last, core, radius, body.floor)
            slide(body, dx, dy, near[:last], False)
            return


@kernel
def note_floor(space: Space, body: Record, near: Table) -> None:
    """Of the solids that it stands on, the one most nearly under its middle."""
    best = (0.0, 0)
    if body.on_ground and body.gravity > 0:
        for box in near:
            depth, _, ny = overlap(body.x, body.y, shape_of(body), box)
            rank = max(box.left - body.x, body.x - box.right, 0.0), box.node
            if depth > -_FOOTING and ny < FLOOR and (not best[1] or rank < best):
                best = rank
    body.floor = best[1]
    found, body.floor_x, body.floor_y = _floor_place(space, body)
    if not found:
        body.floor = 0


@kernel
def _floor_place(space: Space, body: Record) -> tuple[bool, float, float]:
    """Not found for a tile map or another body, which carry nobody."""
    if body.floor and body.solids >= 0:
        group = space.sets[body.solids]
        for each in space.colliders[group.first_branch * BRANCH : group.end_branch * BRANCH]:
            if each.node == body.floor and each.present and not each.is_body:
                return True, each.x, each.y
    return False, 0.0, 0.0
