"""What a player or a bot asks of the node that they control: where to go, aim, jump and fire.

It is kept as numbers in a table, so that the movement kernel reads it with no copying.
"""

import math
from array import array
from typing import Any

from engine.scene.squish.wire import Point

JUMP, FIRE = "Jump", "Fire"  # held and pressed like keys, by whatever the device has for them
MAX_REWIND_SECONDS = 0.4  # covers 150 ms of ping, 40 ms of jitter each way, and interpolation

# `jumps` and `fires` count presses, so that one that is shorter than a step is not lost.
FIELDS = ("x", "y", "angle", "jumping", "jumps", "firing", "fires", "rewind")
_X, _Y, _ANGLE, _JUMPING, _JUMPS, _FIRING, _FIRES, _REWIND = range(len(FIELDS))
_KEYS = {JUMP: (_JUMPING, _JUMPS), FIRE: (_FIRING, _FIRES)}


class Intent:
    __slots__ = ("_at", "_has_aimed", "_table", "body", "has_left", "side_on", "stance")

    def __init__(self) -> None:
        self._has_aimed = False  # until then, the player aims the way that they go
        # Where they saw their own node at their last press, and the tick of that.
        self.stance = 0.0, 0.0, -math.inf
        self.body: Any = None  # the `Body` that it drives
        self.has_left = False  # someone who comes back is a new `Player`
        self.side_on = False  # with gravity, the way that it goes is left or right
        self._table, self._at = array("d", [0] * len(FIELDS)), 0

    @property
    def angle(self) -> float:
        return self._table[self._at + _ANGLE]

    @property
    def direction(self) -> Point:
        return self._table[self._at + _X], self._table[self._at + _Y]

    @property
    def rewind(self) -> float:
        """How many ticks behind the player sees others."""
        return self._table[self._at + _REWIND]

    def aims_at(self, degrees: float) -> bool:
        return self._has_aimed and self._table[self._at + _ANGLE] == degrees

    def keep_in(self, table: "array[float]", row: int) -> None:
        at, count = row * len(FIELDS), len(FIELDS)
        table[at : at + count] = self._table[self._at : self._at + count]
        self._table, self._at = table, at

    def steer(self, direction: Point) -> None:
        """It is no longer than 1."""
        table, at = self._table, self._at
        x, y = table[at + _X], table[at + _Y] = direction
        if not self._has_aimed and (x or (y and not self.side_on)):
            table[at + _ANGLE] = math.degrees(math.atan2(0 if self.side_on else y, x)) % 360

    def aim(self, degrees: float) -> None:
        self._has_aimed, self._table[self._at + _ANGLE] = True, degrees % 360

    def see_behind(self, ticks: float) -> None:
        self._table[self._at + _REWIND] = ticks

    def start_at(self, degrees: float) -> None:
        """A new body aims the way that it points, until its player moves or aims."""
        if not (self._has_aimed or any(self.direction)):
            self._table[self._at + _ANGLE] = degrees % 360

    def key(self, key: str, down: bool) -> None:
        if fields := _KEYS.get(key):
            held, presses = fields
            self._table[self._at + held] = down
            self._table[self._at + presses] += down
