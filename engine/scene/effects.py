"""Sounds, bursts and shakes: a few bytes that are sent once, and that the browser plays out.

They are no part of a game's state, so no keyframe or digest has them.
"""

import struct
from collections import deque
from collections.abc import Sequence

from engine.scene import properties as check
from engine.scene.colors import ColorLike, rgba
from engine.scene.spelling import did_you_mean
from engine.scene.squish.wire import Point

SOUND, SOUND_AT, BURST, SHAKE = range(4)
LAYOUTS = {
    SOUND: struct.Struct("<BH"),  # its place in the game's list of sounds
    SOUND_AT: struct.Struct("<B2HH"),  # x, y, and the same
    BURST: struct.Struct("<B2H3BBB"),  # x, y, colour, count, radius
    SHAKE: struct.Struct("<BBB"),  # strength and seconds, both in tenths
}
# A place is sent in these parts of a unit, modulo 2¹⁶, which is enough for a viewer near it.
PARTS = 4
MAX_EFFECTS = 256  # in one frame. It also bounds what a restore, which builds none, holds

_byte = check.whole(1, 255)


Reach = tuple[frozenset[int] | None, frozenset[int]]  # as in roles.py, which imports this


# Its bytes, who may get it, its place in the world if only those near it get it, and a camera if
# only those who look through that get it
Effect = tuple[bytes, Reach, Point | None, object]


class Effects:
    __slots__ = ("sounds", "unsent")

    def __init__(self, sounds: Sequence[str]) -> None:
        self.sounds = {key: number for number, key in enumerate(sounds)}
        self.unsent = deque[Effect](maxlen=MAX_EFFECTS)

    def number_of(self, sound: str) -> int:
        if (number := self.sounds.get(sound)) is None:
            known, hint = ", ".join(self.sounds), did_you_mean(sound, self.sounds)
            raise ValueError(f"There is no sound {sound!r}. This game has: {known}.{hint}")
        return number

    def play(self, sound: str, reach: Reach, place: Point | None) -> None:
        number = self.number_of(sound)
        if place is None:
            data = LAYOUTS[SOUND].pack(SOUND, number)
        else:
            x, y = _wrapped(place)
            data = LAYOUTS[SOUND_AT].pack(SOUND_AT, x, y, number)
        self.unsent.append((data, reach, place, None))

    def burst(
        self, place: Point, color: ColorLike, count: int, radius: float, reach: Reach, world: bool
    ) -> None:
        (red, green, blue, _), (x, y) = rgba(color), _wrapped(place)
        data = LAYOUTS[BURST].pack(BURST, x, y, red, green, blue, _byte(count), _byte(radius))
        self.unsent.append((data, reach, place if world else None, None))

    def shake(self, camera: object, strength: float, seconds: float) -> None:
        tenths = (_byte(check.number(each) * 10) for each in (strength, seconds))
        self.unsent.append((LAYOUTS[SHAKE].pack(SHAKE, *tenths), (None, frozenset()), None, camera))


def _wrapped(place: Point) -> tuple[int, int]:
    x, y = place
    return round(check.number(x) * PARTS) & 0xFFFF, round(check.number(y) * PARTS) & 0xFFFF
