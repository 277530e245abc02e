"""Racers and orbs, as plain data. Positions are in quarter pixels."""

import msgspec

Heading = tuple[float, float]
STILL = (0.0, 0.0)


class Racer(msgspec.Struct, array_like=True):
    id: int
    name: str
    bot: bool
    x: int
    y: int
    joined_at: int  # a step
    heading: Heading = STILL
    score: int = 0
    scored_at: int = 0  # the step of its latest orb
    left_at: int | None = None  # a step
    goal: int = -1  # the orb that a bot is after


class Orb(msgspec.Struct, array_like=True):
    id: int
    x: int
    y: int
    taken_by: int | None = None
    taken_at: int = 0  # a step
