"""One step of a racer. static/games/race/ has its twin, and shared vectors keep the two equal."""

import math

from engine.race.settings import PLAYER_RADIUS, STEP_RATE, UNITS, Course


def move(x: int, y: int, heading: tuple[float, float], course: Course) -> tuple[int, int]:
    """Go direction × speed × dt in quarter pixels, and keep the whole player inside the world."""
    stride = course.speed * UNITS / STEP_RATE
    edge = PLAYER_RADIUS * UNITS
    x += math.floor(heading[0] * stride + 0.5)
    y += math.floor(heading[1] * stride + 0.5)
    return (
        min(max(x, edge), course.width * UNITS - edge),
        min(max(y, edge), course.height * UNITS - edge),
    )
