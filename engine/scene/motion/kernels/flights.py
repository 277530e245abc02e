"""A shell's launch, each step of its flight, and its end."""

import math

from engine.jit import kernel
from engine.scene.gliding import Glides, put, start_glide
from engine.scene.guns import PARKED
from engine.scene.motion.kernels.index import is_in_scene
from engine.scene.motion.kernels.movement import SKIN
from engine.scene.motion.kernels.rays import length, strike
from engine.scene.motion.kernels.sweeps import MISS
from engine.scene.motion.kernels.tables import HIT, SCORED, SPENT, Record, Space, Table
from engine.scene.pose import ANGLE, END, LINEAR, SCALE, X, Y

_MAX_TICKS = 60_000
_REST_SECONDS = 0.5  # between a shell's shots, since a browser may still be drawing the last

Course = tuple[float, float, float, float]  # angle, units a tick, reach, and the shell's radius
Names = tuple[int, int, int, int, int]  # its node and row, its two sets, and its shooter's node


def launch(
    poses: Glides,
    shells: Table,
    index: int,
    names: Names,
    course: Course,
    rewind: float,
    tick: int,
    width: float,
    height: float,
) -> None:
    shell, (angle, stride, reach, radius) = shells[index], course
    shell.node, shell.row, shell.solids, shell.targets, shell.owner = names
    pose = poses.values[shell.row]
    reach = min(reach, to_edge(pose[X], pose[Y], angle, width, height))
    shell.stride, shell.ticks, shell.gun = stride, flight_ticks(reach, stride), 0
    shell.radius, shell.rewind = radius * pose[SCALE], rewind
    _start(poses, shell, angle, tick)


@kernel
def flight_ticks(reach: float, stride: float) -> int:
    return math.ceil(min(max(reach / stride, 1), _MAX_TICKS))


@kernel
def fire(poses: Glides, shells: Table, body: Record, intent: Record, tick: int) -> bool:
    """Launch a shell of a body's gun. False if none is ready."""
    for shell in shells:
        if shell.node and shell.gun == body.gun and shell.parked and shell.ready <= tick:
            shell.owner, shell.player, shell.rewind = body.node, body.player, intent.rewind
            put(poses, shell.row, X, poses.values[body.row, X])
            put(poses, shell.row, Y, poses.values[body.row, Y])
            _start(poses, shell, intent.angle, tick)
            return True
    return False


@kernel
def _start(poses: Glides, shell: Record, angle: float, tick: int) -> None:
    pose, turn = poses.values[shell.row], math.radians(angle)
    x, y = shell.x, shell.y = shell.start_x, shell.start_y = pose[X], pose[Y]
    stride, ticks = shell.stride, shell.ticks
    shell.end, shell.parked = tick + ticks, False
    put(poses, shell.row, ANGLE, angle % 360)
    start_glide(poses, shell.row, X, x + math.cos(turn) * stride * ticks, tick, shell.end, LINEAR)
    start_glide(poses, shell.row, Y, y + math.sin(turn) * stride * ticks, tick, shell.end, LINEAR)


@kernel
def to_edge(x: float, y: float, angle: float, width: float, height: float) -> float:
    """How far it is to the edge of the world."""
    turn, most = math.radians(angle), math.inf
    for at, way, size in (x, math.cos(turn), width), (y, math.sin(turn), height):
        if abs(way) > 1e-9:
            most = min(most, max(((size if way > 0 else 0) - at) / way, 0.0))
    return most


@kernel
def step_shell(
    space: Space, poses: Glides, shell: Record, tick: int, seconds: float
) -> tuple[int, int]:
    """The pose table has moved it already. Returns the kind of event, if any, and the target."""
    if not is_in_scene(space, shell.node, shell.row):
        shell.parked = False  # so that it is not fired: its row may be another node's by now
        return SPENT, 0
    if shell.parked:
        return 0, 0
    if not _is_on_course(shell, poses.ways):
        return SPENT, 0
    kind, target = _fly(space, shell, tick)
    if not (kind and shell.gun):
        return kind, target
    put(poses, shell.row, X, PARKED)
    put(poses, shell.row, Y, PARKED)
    shell.parked, shell.ready = True, tick + math.ceil(_REST_SECONDS / seconds)
    return SCORED if target else 0, target


@kernel
def _fly(space: Space, shell: Record, tick: int) -> tuple[int, int]:
    x, y = shell.x, shell.y
    dx, dy = space.poses[shell.row, X] - x, space.poses[shell.row, Y] - y
    ray, passed, radius = (x, y, dx, dy), (shell.owner, shell.node), shell.radius
    share, target = strike(space, shell.solids, shell.targets, ray, radius, passed, shell.rewind)
    if share == MISS:
        shell.x, shell.y = x + dx, y + dy
        return SPENT if tick >= shell.end else 0, 0
    share += SKIN / max(length(dx, dy), SKIN)  # just inside what it met
    shell.x, shell.y = x + dx * share, y + dy * share
    return HIT, target


def land(poses: Glides, shells: Table, index: int, row: int) -> bool:
    """Stop it where its flight ended, unless the game has removed or moved it: then False."""
    shell = shells[index]
    shell.node = 0
    if row != shell.row or not _is_on_course(shell, poses.ways):
        return False
    put(poses, row, X, shell.x)
    put(poses, row, Y, shell.y)
    return True


@kernel
def _is_on_course(shell: Record, ways: Table) -> bool:
    on_course: bool = ways[shell.row, X, END] == ways[shell.row, Y, END] == shell.end
    return on_course
