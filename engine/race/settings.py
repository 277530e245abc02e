"""The race's settings, and the course that follows from them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from engine.settings import Settings, about

STEP_RATE = 20
UNITS = 4  # to a pixel: positions are whole quarter pixels, in the engine as on the wire
PLAYER_RADIUS = 18  # pixels
ORB_RADIUS = 10  # pixels
ORB_MARGIN = 40  # pixels between an orb and the edge
REACH = (PLAYER_RADIUS + ORB_RADIUS) * UNITS

_USUAL_PLAYERS = 10
_ORBS_PER_PLAYER = 4
_USUAL_WIDTH, _USUAL_HEIGHT = 1600, 1000  # pixels


class RaceSettings(Settings):
    max_players: Annotated[
        int, about("Seats for people. Above 10, the world grows with them.", 1, 250, per_seat=1)
    ] = _USUAL_PLAYERS
    orb_count: Annotated[
        int | None,
        about("Orbs dealt at the start. Blank is 4 a seat, and at least 40.", 1, 2000, per_seat=10),
    ] = None
    # At 600, a step is 120 quarter pixels, which still fits the signed byte in a delta.
    speed: Annotated[int, about("Pixels a second.", 50, 600)] = 260
    time_limit: Annotated[int, about("Seconds until the match ends anyway.", 10, 1800)] = 180
    bots: Annotated[
        int | None,
        about("Bots beside a lone player; each further person replaces one. Blank is 3 in a "
              "public lobby and none in a private one.", 0, 20),
    ] = None  # fmt: skip


@dataclass(frozen=True)
class Course:
    width: int  # pixels
    height: int  # pixels
    orb_count: int
    speed: int  # pixels a second

    @classmethod
    def of(cls, settings: RaceSettings) -> "Course":
        seats = max(settings.max_players, _USUAL_PLAYERS)
        orbs = settings.orb_count or seats * _ORBS_PER_PLAYER
        # Every seat keeps its usual room, and orbs are never over four times as dense as usual.
        scale = math.sqrt(max(seats, orbs / _ORBS_PER_PLAYER / 4) / _USUAL_PLAYERS)
        return cls(round(_USUAL_WIDTH * scale), round(_USUAL_HEIGHT * scale), orbs, settings.speed)

    @cached_property
    def bounds(self) -> tuple[int, int, int]:
        """In quarter pixels: a racer's lowest x or y, and their highest x and y."""
        edge = PLAYER_RADIUS * UNITS
        return edge, self.width * UNITS - edge, self.height * UNITS - edge
