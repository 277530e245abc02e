"""What a client sends to a scene: steering, which says what is held, and actions."""

import math
import struct
from collections.abc import Sequence
from string import ascii_uppercase, digits
from typing import Annotated, NamedTuple, Self

import msgspec

from engine.scene.intent import FIRE, JUMP
from engine.scene.names import unmarked
from engine.scene.spelling import did_you_mean
from engine.scene.squish.wire import Point
from engine.steering import decode_direction, encode_direction
from engine.typed_text import one_line

POINTER = "Pointer"  # the mouse's main button or a finger, which is held and pressed like a key
KEYBOARD = (
    *(f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")),
    *(f"Key{letter}" for letter in ascii_uppercase),
    *(f"Digit{digit}" for digit in digits),
    *("Space", "Enter", "Backspace", "Delete", "ShiftLeft", "ShiftRight", "Minus", "Equal"),
    *("Comma", "Period", "Slash", "Semicolon", "Quote", "BracketLeft", "BracketRight"),
)
KEYS = (POINTER, *KEYBOARD, JUMP, FIRE)
REMEMBERED = 8  # presses, and places: more than fit between two messages that arrive

# Direction, pointer in hundredths, hovered node, held keys as bits, presses so far, the latest ones
_STEERING = struct.Struct(f"<2s2HIQB{REMEMBERED}s")
# That may be followed by a byte of `early` and flags, then the sight, then the pointer's places.
_HAS_AIM, _HAS_SEEN, _HAS_STANCE, _EARLY = 0x80, 0x40, 0x20, 0x1F
_SIGHT = struct.Struct("<4H")  # aim, seen and stance; it is there if any of them is
_HAS_BOTH = _HAS_AIM | _HAS_SEEN
_FLAGS_AT, _SIGHT_AT = _STEERING.size, _STEERING.size + 1
_SIGHT_END = _SIGHT_AT + _SIGHT.size
_read_heading = struct.Struct(f"<2s{_SIGHT_AT - 2}s2H").unpack_from
AIM_UNITS = 10  # in a degree
SEEN_UNITS = 16  # in a step
STANCE_UNITS = 32  # in one of the world's
_PLACE = struct.Struct("<2H")
_SIZES = {_STEERING.size, *(_SIGHT_AT + n * _PLACE.size for n in range(REMEMBERED + 3))}


def check_key(key: str, known: Sequence[str] = KEYS[1:]) -> str:
    if key not in known:
        endings = {each.removeprefix(it): each for each in KEYS for it in ("Key", "Digit", "Arrow")}
        meant = (endings | {" ": "Space"}).get(str(key).capitalize(), key)
        raise ValueError(
            f"{key!r} is not a key. A key is named by its position, such as 'KeyA', 'Digit1', "
            f"'ArrowUp' or 'Space'.{did_you_mean(meant, known)}"
        )
    return key


class KeyEvent(NamedTuple):
    key: str
    down: bool
    place: Point | None  # where the pointer must be first


class InputState(NamedTuple):
    """What a player holds. A newer one can replace it unread, so it also lists recent presses."""

    direction: Point = (0.0, 0.0)
    pointer: Point = (0.0, 0.0)
    hovered: int = 0
    keys: tuple[str, ...] = ()
    presses: int = 0  # modulo 256
    latest: tuple[str, ...] = ()  # the last few keys that were pressed, newest first
    early: int = 0  # how many of those are new to a server that has had no count from this player
    places: tuple[Point, ...] = ()  # where the pointer last went down or up, newest first
    aim: float | None = None  # degrees
    seen: float | None = None  # the lobby's step at which others were being drawn
    stance: Point | None = None  # where the player's own node was being drawn

    def encode(self) -> bytes:
        held = _STEERING.pack(
            encode_direction(*self.direction),
            *hundredths(self.pointer),
            self.hovered,
            sum(1 << KEYS.index(key) for key in set(self.keys)),
            self.presses % 256,
            bytes(KEYS.index(key) + 1 for key in self.latest[:REMEMBERED]),
        )
        flags = _HAS_AIM * (self.aim is not None) | _HAS_SEEN * (self.seen is not None)
        flags |= _HAS_STANCE * (self.stance is not None)
        if not (flags or self.early or self.places):
            return held
        aim = round((self.aim or 0) * AIM_UNITS) % (360 * AIM_UNITS)
        numbers = (
            (self.seen or 0) * SEEN_UNITS,
            *(at * STANCE_UNITS for at in self.stance or (0, 0)),
        )
        sight = _SIGHT.pack(aim, *(round(each) % 0x10000 for each in numbers)) if flags else b""
        places = (_PLACE.pack(*hundredths(each)) for each in self.places)
        return b"".join((held, bytes([self.early | flags]), sight, *places))

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """Malformed steering counts as nothing held. The sight is left to `split_steering`."""
        if len(data) not in _SIZES:
            return cls()
        direction, x, y, hovered, bits, presses, latest = _STEERING.unpack_from(data)
        more = split_steering(data)[1][_STEERING.size - 2 :]
        return cls(
            decode_direction(direction),
            _on_screen(x, y),
            hovered,
            tuple(key for bit, key in enumerate(KEYS) if bits >> bit & 1) if bits else (),
            presses,
            tuple(KEYS[number - 1] for number in latest if 0 < number <= len(KEYS)),
            more[0] & _EARLY if more else 0,
            tuple(_on_screen(*each) for each in _PLACE.iter_unpack(more[1:])) if more else (),
        )

    def events(self, before: Sequence[str], new_presses: int) -> list[KeyEvent]:
        """What happened, in order, since the keys in `before` were held."""
        held, changes = list(before), []

        def change(key: str) -> None:
            changes.append((key, key not in held))
            (held.remove if key in held else held.append)(key)

        for key in reversed(self.latest[:new_presses]):
            if key in held:
                change(key)
            change(key)
        released = [key for key in held if key not in self.keys]
        for key in *released, *(key for key in self.keys if key not in held):
            change(key)
        # A client that lists no places gave only the newest, which is not where an earlier drag
        # ended. That one ends where it was last known to be.
        places, events = [*(self.places or [self.pointer])], []
        for key, down in reversed(changes):
            place = None
            if key == POINTER:
                place = places.pop(0) if places else self.pointer if down else None
            events.append(KeyEvent(key, down, place))
        return events[::-1]


def split_steering(data: bytes) -> tuple[bytes, bytes, int | None, int | None]:
    """The direction, what seldom changes, and the aim and the step seen, in the wire's units."""
    size = len(data)
    if size == _SIGHT_END and data[_FLAGS_AT] >= _HAS_BOTH:  # nearly all, in a game with aim
        return _read_heading(data)
    if size not in _SIZES:
        return b"", b"", None, None
    if size < _SIGHT_END or (flags := data[_FLAGS_AT]) <= _EARLY:
        return data[:2], data[2:], None, None
    way, rest, aim, seen = _read_heading(data)
    rest += data[_SIGHT_END:]
    return way, rest, aim if flags & _HAS_AIM else None, seen if flags & _HAS_SEEN else None


def read_stance(data: bytes, near: Point) -> Point | None:
    """Of the places that its numbers may mean, the one that is nearest to `near`."""
    if len(data) not in _SIZES or len(data) < _SIGHT_END or not data[_FLAGS_AT] & _HAS_STANCE:
        return None
    x, y = (
        at + math.remainder(told - at * STANCE_UNITS, 0x10000) / STANCE_UNITS
        for told, at in zip(_SIGHT.unpack_from(data, _SIGHT_AT)[2:], near, strict=True)
    )
    return x, y


def hundredths(point: Point) -> tuple[int, ...]:
    return tuple(round(min(max(each, 0), 100) * 100) for each in point)


def _on_screen(x: int, y: int) -> Point:
    return min(x / 100, 100.0), min(y / 100, 100.0)


_Coordinate = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]


class Click(msgspec.Struct, tag="click", tag_field="do"):
    node: int
    at: tuple[_Coordinate, _Coordinate] | None = None  # None from a keyboard: the node's middle


class Type(msgspec.Struct, tag="type", tag_field="do"):
    node: int
    text: str


class Mute(msgspec.Struct, tag="mute", tag_field="do"):
    muted: bool


class Resize(msgspec.Struct, tag="resize", tag_field="do"):
    aspect: Annotated[float, msgspec.Meta(gt=0, le=1e9)]  # the screen's width over its height


class Clear(msgspec.Struct, tag="clear", tag_field="do"):
    node: int  # a `Photo`


class Drop(msgspec.Struct, tag="drop", tag_field="do"):
    node: int
    onto: int


class Draw(msgspec.Struct, tag="draw", tag_field="do"):
    node: int
    ink: bytes
    sheet: int = 0
    at: Annotated[int, msgspec.Meta(ge=0)] | None = None  # where it belongs; None is the end


class Wipe(msgspec.Struct, tag="wipe", tag_field="do"):
    node: int


class Skip(msgspec.Struct, tag="skip", tag_field="do"):
    node: int


CanvasAction = Draw | Wipe | Skip
Action = Resize | Click | Type | Mute | Clear | Drop | CanvasAction


def clean_text(typed: str, limit: int) -> str:
    return one_line(unmarked(typed))[:limit].strip()
