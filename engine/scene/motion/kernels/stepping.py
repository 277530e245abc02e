"""One step of every body and shell. What needs Python is left as events."""

import math

from engine.jit import kernel
from engine.scene.gliding import Glides
from engine.scene.motion.kernels import displacement, movement
from engine.scene.motion.kernels.flights import fire, step_shell
from engine.scene.motion.kernels.index import add_near, is_in_scene, refit, search
from engine.scene.motion.kernels.rays import length, overlapping
from engine.scene.motion.kernels.tables import (
    CHANGED,
    EMPTY,
    FIRED,
    TOUCHED,
    Movers,
    Record,
    Space,
    Table,
)
from engine.scene.pose import ANGLE, X, Y

TURN_RATE = 900.0  # degrees a second, at which a node turns to face the way that it goes
TOUCH_MARGIN = 8 * movement.SKIN  # so that a body touches a solid that it is up against
_EDGE = 1000.0  # the thickness of the walls round the world
_EARLY_SECONDS = 0.1  # a press of Fire this long before the reload ends still counts
_BLOCKED_TICKS = 4  # how often a browser hears that its body is still against something


def step(
    space: Space, movers: Movers, tick: int, seconds: float, width: float, height: float
) -> int:
    """The index must fit, and fits again afterwards. Returns the number of events."""
    events, count = movers.events, 0
    poses = Glides(space.poses, movers.glides, movers.glide_ends)
    # Bodies meet each other where they were as the step began, so none has the advantage.
    for index in range(len(movers.bodies)):
        body, intent = movers.bodies[index], movers.intents[index]
        body.fired = False
        if is_in_scene(space, body.node, body.row):
            if _step_body(space, body, intent, tick, seconds, width, height) and body.watched:
                count = _add_event(events, count, CHANGED, index, 0)
            _turn(space, body, intent, seconds)
            body.fired = _fires(body, intent, seconds)
            if body.fired and body.calls_back:
                count = _add_event(events, count, FIRED, index, 0)
        body.jumps, body.fires = intent.jumps, intent.fires
    refit(space)
    for index in range(len(movers.bodies)):
        body = movers.bodies[index]
        if is_in_scene(space, body.node, body.row) and _touches_changed(space, body):
            count = _add_event(events, count, TOUCHED, index, 0)
    for index in range(len(movers.shells)):
        shell = movers.shells[index]
        if shell.node:
            kind, target = step_shell(space, poses, shell, tick, seconds)
            if kind:
                count = _add_event(events, count, kind, index, target)
    for index in range(len(movers.bodies)):
        body, intent = movers.bodies[index], movers.intents[index]
        if body.fired and body.gun and not fire(poses, movers.shells, body, intent, tick):
            count = _add_event(events, count, EMPTY, index, 0)
    return count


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
    if is_in_scene(space, body.face, body.face_row):
        pose = space.poses[body.face_row]
        if body.gravity > 0:
            if intent.x != 0:
                pose[ANGLE] = 0.0 if intent.x > 0 else 180.0
        else:
            pose[ANGLE] = _faced(body, intent, pose[ANGLE], TURN_RATE * seconds)
    if is_in_scene(space, body.turret, body.turret_row):
        carried = 0.0 if body.turret == body.node else space.poses[body.row, ANGLE]
        space.poses[body.turret_row, ANGLE] = (intent.angle - carried) % 360


@kernel
def _faced(body: Record, intent: Record, angle: float, most: float) -> float:
    """A turn goes on after its key is released, unless the game has set the angle since."""
    if intent.x != 0 or intent.y != 0:
        body.facing = math.degrees(math.atan2(intent.y, intent.x))
    elif not (body.turning and angle == body.faced):
        body.turning = False
        return angle
    turn = (body.facing - angle + 180) % 360 - 180
    angle = (angle + min(max(turn, -most), most)) % 360
    body.turning, body.faced = abs(turn) > most, angle
    return angle


@kernel
def _fires(body: Record, intent: Record, seconds: float) -> bool:
    if not (body.gun or body.calls_back):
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
