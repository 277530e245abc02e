"""One body's step among the solids near it. static/games/scene/motion/movement.js is the twin.

A body is only ever swept, so it passes through nothing however far it goes in a step. No result
depends on the order of the solids.
"""

import math

from engine.jit import kernel
from engine.scene.motion.kernels.sweeps import MISS, overlap, sweep
from engine.scene.motion.kernels.tables import Record, Table

SKIN = 1 / 1024  # the gap that a body keeps, so that it does not catch on the seams of a wall
COYOTE_SECONDS = 0.1  # a jump still works this long after running off a ledge
BUFFER_SECONDS = 0.12  # and when it was pressed this long before landing
RELEASED_GRAVITY = 3.0  # times gravity, while rising with the button let go: a tap is a low hop
FASTEST_FALL_SECONDS = 0.5  # of gravity
PUSH_SECONDS = 0.2  # the time constant with which a push fades
_STILL = 0.5  # units a second: a slower push is over
FLOOR = -0.7  # the normal's y on the steepest ground, about 45 degrees
_STOPPED = 0.1  # a rise or fall that makes less than this share of its way has ended
_SLIDES = 3


@kernel
def reach(body: Record, seconds: float) -> float:
    """How far from its middle a solid can matter in the next step."""
    rise = math.sqrt(2 * body.gravity * body.jump) + RELEASED_GRAVITY * body.gravity * seconds
    travel: float = (body.speed + abs(body.vx) + abs(body.vy) + rise) * seconds
    return travel + 2 * extent(body) + 4 * SKIN


@kernel
def move(
    body: Record, x: float, y: float, held: bool, pressed: bool, near: Table, seconds: float
) -> None:
    """Go in the direction `x`, `y`. `held` and `pressed` are of the jump button."""
    push_out(body, near)
    if body.gravity > 0 and x != 0:  # Up is also a key for Jump, and must not slow the run
        x *= math.sqrt(x * x + y * y) / max(abs(x), abs(y))
    dx = (x * body.speed + body.vx) * seconds
    if body.gravity > 0:
        slide(body, dx, 0.0, near, False)
        _fall(body, held, pressed, near, seconds)
    else:
        slide(body, dx, (y * body.speed + body.vy) * seconds, near, False)
        body.vy = _faded(body.vy, seconds)
    body.vx = _faded(body.vx, seconds)


@kernel
def push_out(body: Record, near: Table) -> None:
    """Leave the solid that it is deepest in, such as one that has come or moved."""
    deepest = (-1.0, 0.0, 0.0)
    for box in near:
        found = overlap(body.x, body.y, shape_of(body), box)
        if _is_less(deepest, found):
            deepest = found
    depth, nx, ny = deepest
    if depth >= 0:
        depth = min(depth, extent(body)) + SKIN
        slide(body, nx * depth, ny * depth, near, False)


@kernel
def _fall(body: Record, held: bool, pressed: bool, near: Table, seconds: float) -> None:
    if pressed:
        body.buffer = BUFFER_SECONDS
    if body.buffer > 0 and body.coyote > 0 and body.jump > 0:
        body.vy = -math.sqrt(2 * body.gravity * body.jump)
        body.buffer = body.coyote = 0.0
        body.rising = True
    gravity = body.gravity * (RELEASED_GRAVITY if body.rising and not held else 1.0)
    vy = min(body.vy + gravity * seconds, max(body.vy, body.gravity * FASTEST_FALL_SECONDS))
    # The mean of the two speeds, so that a jump is as high at any tick rate.
    dy = (body.vy + vy) / 2 * seconds
    if body.on_ground and dy >= 0:
        dy = max(dy, 2 * SKIN)
    before = body.y
    landed = slide(body, 0.0, dy, near, True)
    stopped = abs(body.y - before) < _STOPPED * abs(dy)
    body.on_ground = dy > 0 and (landed or stopped)
    body.vy = 0.0 if body.on_ground or stopped else vy
    body.rising = body.rising and body.vy < 0
    body.coyote = COYOTE_SECONDS if body.on_ground else max(body.coyote - seconds, 0.0)
    body.buffer = max(body.buffer - seconds, 0.0)


@kernel
def slide(body: Record, dx: float, dy: float, near: Table, lands: bool) -> bool:
    """Move, and go on along whatever is in the way. If it `lands`, ground stops it: then True."""
    wanted_x, wanted_y = dx, dy
    for _ in range(_SLIDES):
        if dx * wanted_x + dy * wanted_y <= 0:
            break
        share, nx, ny = _first_contact(body, dx, dy, near)
        if share == MISS:
            body.x += dx
            body.y += dy
            break
        into = dx * nx + dy * ny
        share = max(share + SKIN / into, 0.0)
        body.x += dx * share
        body.y += dy * share
        if lands and ny < FLOOR:
            return True
        dx, dy = (dx - nx * into) * (1 - share), (dy - ny * into) * (1 - share)
    return False


@kernel
def _first_contact(body: Record, dx: float, dy: float, near: Table) -> tuple[float, float, float]:
    """A solid that the body is already in stops it only from going deeper."""
    first = (MISS, 0.0, 0.0)
    for box in near:
        depth, nx, ny = overlap(body.x, body.y, shape_of(body), box)
        share = 0.0
        if depth < 0:
            share, nx, ny = sweep(body.x, body.y, dx, dy, shape_of(body), box)
        if dx * nx + dy * ny < 0 and _is_less((share, nx, ny), first):
            first = share, nx, ny
    return first


@kernel
def _is_less(one: tuple[float, float, float], other: tuple[float, float, float]) -> bool:
    """By the first number. The normal settles a tie, so that the order of solids cannot."""
    if one[0] != other[0]:
        return one[0] < other[0]
    return one[1] < other[1] if one[1] != other[1] else one[2] < other[2]


@kernel
def _faded(speed: float, seconds: float) -> float:
    speed *= max(1 - seconds / PUSH_SECONDS, 0.0)
    return speed if abs(speed) > _STILL else 0.0


@kernel
def shape_of(body: Record) -> tuple[float, float, float]:
    return body.half_width, body.half_height, body.radius


@kernel
def extent(body: Record) -> float:
    most: float = max(body.half_width, body.half_height) + body.radius
    return most
