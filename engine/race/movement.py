"""One step of a racer. static/games/race/ has its twin, and shared vectors keep the two equal."""

import math
from functools import lru_cache

from engine.race.frames import encode_move
from engine.race.settings import STEP_RATE, UNITS, Course
from engine.race.world import Heading
from engine.steering import decode_direction

Velocity = tuple[int, int, bytes]  # quarter pixels a step, and the same as a delta has it


def velocity(heading: Heading, speed: int) -> Velocity:
    """Direction × speed × dt."""
    stride = speed * UNITS / STEP_RATE
    dx, dy = math.floor(heading[0] * stride + 0.5), math.floor(heading[1] * stride + 0.5)
    return dx, dy, encode_move(dx, dy)


@lru_cache(maxsize=4096)  # most are at full speed, and there are about a thousand of those
def read_steering(data: bytes, speed: int) -> tuple[Heading, Velocity]:
    heading = decode_direction(data)
    return heading, velocity(heading, speed)


def confine(x: int, y: int, course: Course) -> tuple[int, int]:
    """Keep the whole player inside the world."""
    edge, right, bottom = course.bounds
    return (
        edge if x < edge else right if x > right else x,
        edge if y < edge else bottom if y > bottom else y,
    )
