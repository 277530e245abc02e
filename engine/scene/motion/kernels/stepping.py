"""One step of every body and shell. What needs Python is left as events."""

import math

from engine.jit import kernel
from engine.scene.motion.kernels import displacement, movement
from engine.scene.motion.kernels.index import add_near, refit, search
from engine.scene.motion.kernels.rays import length, overlapping, strike
from engine.scene.motion.kernels.sweeps import MISS
from engine.scene.motion.kernels.tables import (
    CHANGED,
    FIRED,
    HIT,
    SPENT,
    TOUCHED,
    Movers,
    Record,
    Space,
    Table,
)
from engine.scene.pose import ANGLE, END, X, Y

TURN_RATE = 900.0  # degrees a second, at which a node turns to face the way that it goes
TOUCH_MARGIN = 8 * movement.SKIN  # so that a body touches a solid that it is up against
_EDGE = 1000.0  # the thickness of the walls round the world
_EARLY_SECONDS = 0.1  # a press of Fire this long before the reload ends still counts
_BLOCKED_TICKS = 4  # how often a browser hears that its body is still against something


def step(
    space: Space, movers: Movers, tick: int, seconds: float, width: float, height: float
) -> int:
    """Returns the number of events."""
    events, count = movers.events, 0
    # Bodies meet each other where they were as the step began, so none has the advantage.
    refit(space)
    for index in range(len(movers.bodies)):
        body, intent = movers.bodies[index], movers.intents[index]
        if _is_in_scene(space, body.node, body.row):
            if _step_body(space, body, intent, tick, seconds, width, height) and body.watched:
                count = _add_event(events, count, CHANGED, index, 0)
            _turn(space, body, intent, seconds)
            if _fires(body, intent, seconds):
                count = _add_event(events, count, FIRED, index, 0)
        body.jumps, body.fires = intent.jumps, intent.fires
    refit(space)
    for index in range(len(movers.bodies)):
        body = movers.bodies[index]
        if _is_in_scene(space, body.node, body.row) and _touches_changed(space, body):
            count = _add_event(events, count, TOUCHED, index, 0)
    for index in range(len(movers.shells)):
        shell = movers.shells[index]
        if shell.node:
            kind, target = _step_shell(space, shell, movers.glides, tick)
            if kind:
                count = _add_event(events, count, kind, index, target)
    return count


@kernel
def _is_in_scene(space: Space, node: int, row: int) -> bool:
    present: bool = node != 0 and row >= 0 and space.ids[row] == node
    return present


@kernel
def _add_event(events: Table, count: int, kind: int, index: int, node: int) -> int:
    event = events[count]
    event.kind, event.index, event.node = kind, index, node
    return count + 1


@kernel
def _step_body(
    space: Space, body: Record, intent: Record, tick: int, dt: float, width: float, height: float
) -> bool:
    """Returns whether its browser needs more than the new pose to go on predicting."""
    pose = space.poses[body.row]
    across, down = body.half_width + body.radius, body.half_height + body.radius
    was_placed = pose[X] != body.x or pose[Y] != body.y
    body.x = max(min(pose[X], width - across), across)
    body.y = max(min(pose[Y], height - down), down)
    if was_placed:
        body.floor = 0
        displacement.unbury(space, body, width, height)
    x, y = body.x, body.y
    carry_x, carry_y = displacement.floor_move(space, body)
    reach = movement.reach(body, dt) + abs(carry_x) + abs(carry_y)
    area = x - reach, y - reach, x + reach, y + reach
    near, count = space.near, search(space, body.solids, area, body.node, 0.0)
    if x < reach or x > width - reach:
        count = add_near(near, count, (-_EDGE, -_EDGE, 0.0, height + _EDGE), 0.0, 0)
        count = add_near(near, count, (width, -_EDGE, width + _EDGE, height + _EDGE), 0.0, 0)
    if y < reach or y > height - reach:
        count = add_near(near, count, (-_EDGE, -_EDGE, width + _EDGE, 0.0), 0.0, 0)
        count = add_near(near, count, (-_EDGE, height, width + _EDGE, height + _EDGE), 0.0, 0)
    before = _unposed(body)
    pressed = intent.jumps != body.jumps
    displacement.carry(body, carry_x, carry_y, near[:count])
    movement.move(body, intent.x, intent.y, intent.jumping != 0, pressed, near[:count], dt)
    displacement.note_floor(space, body, near[:count])
    pose[X], pose[Y] = body.x, body.y
    turned = intent.x != body.last_x or intent.y != body.last_y
    body.last_x, body.last_y = intent.x, intent.y
    if pressed or before != _unposed(body):
        return True
    # A body that stands still causes no frame, and silence tells its browser nothing.
    waiting = (intent.x != 0 or intent.y != 0) and tick % _BLOCKED_TICKS == 0
    return (turned or waiting) and length(body.x - x, body.y - y) < 0.02


@kernel
def _unposed(body: Record) -> tuple[float, float, float, float, int]:
    return body.vx, body.vy, body.coyote, body.buffer, body.on_ground


@kernel
def _turn(space: Space, body: Record, intent: Record, seconds: float) -> None:
    """A part's angle is measured from the body's, and a body with gravity faces left or right."""
    if _is_in_scene(space, body.face, body.face_row):
        pose = space.poses[body.face_row]
        if body.gravity > 0:
            if intent.x != 0:
                pose[ANGLE] = 0.0 if intent.x > 0 else 180.0
        elif intent.x != 0 or intent.y != 0:
            turn = (math.degrees(math.atan2(intent.y, intent.x)) - pose[ANGLE] + 180) % 360 - 180
            most = TURN_RATE * seconds
            pose[ANGLE] = (pose[ANGLE] + min(max(turn, -most), most)) % 360
    if _is_in_scene(space, body.turret, body.turret_row):
        carried = 0.0 if body.turret == body.node else space.poses[body.row, ANGLE]
        space.poses[body.turret_row, ANGLE] = (intent.angle - carried) % 360


@kernel
def _fires(body: Record, intent: Record, seconds: float) -> bool:
    if not body.armed:
        return False
    # It keeps what is left over from a tick, so that the rate of fire does not drift.
    body.reloading = body.reloading - seconds if body.reloading > 1e-9 else 0.0
    if intent.fires != body.fires and body.reloading <= _EARLY_SECONDS:
        body.trigger = True
    if body.reloading > 1e-9 or not (body.trigger or intent.firing):
        return False
    body.reloading += body.reload
    body.trigger = False
    return True


@kernel
def _touches_changed(space: Space, body: Record) -> bool:
    shape = body.half_width, body.half_height, body.radius + TOUCH_MARGIN
    touched = 0
    for box in space.near[: overlapping(space, body.touches, body.x, body.y, shape, body.node)]:
        touched += 1 + box.node * box.node % 0x7FFFFFFF * box.node % 0x7FFFFFFF
    changed: bool = touched != body.touched
    body.touched = touched
    return changed


@kernel
def _step_shell(space: Space, shell: Record, glides: Table, tick: int) -> tuple[int, int]:
    """The pose table has moved it already. Returns the kind of event, if any, and the target."""
    if not _is_in_scene(space, shell.node, shell.row):
        return SPENT, 0
    if glides[shell.row, X, END] != shell.end or glides[shell.row, Y, END] != shell.end:
        return SPENT, 0
    x, y = shell.x, shell.y
    dx, dy = space.poses[shell.row, X] - x, space.poses[shell.row, Y] - y
    share, target = strike(
        space, shell.solids, shell.targets, (x, y, dx, dy), shell.radius, shell.owner, shell.rewind
    )
    if share == MISS:
        shell.x, shell.y = x + dx, y + dy
        return SPENT if tick >= shell.end else 0, 0
    share += movement.SKIN / max(length(dx, dy), movement.SKIN)  # just inside what it met
    shell.x, shell.y = x + dx * share, y + dy * share
    return HIT, target
