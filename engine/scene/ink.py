"""The bytes of a drawing: the twin of static/games/scene/canvas/ink.js.

A drawing is a list of operations that only grows, an undo being one more. So a viewer needs only
its new bytes, and whoever has them all has the same picture. docs/scene-protocol.md has the layout.
"""

import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from engine.scene.spelling import did_you_mean
from engine.scene.squish.wire import Point

WIDTH, HEIGHT = 960, 720
MAX_BYTES = 100_000  # over nine minutes of drawing without a pause
COLORS = {
    "white": "#ffffff", "grey": "#9aa0ab", "pink": "#ff9ec7", "peach": "#ffd0a6",
    "yellow": "#ffdf2b", "lime": "#8fdc3c", "sky blue": "#6fcdff", "lilac": "#c3a1ff",
    "black": "#000000", "brown": "#8a5226", "red": "#e8262c", "orange": "#ff8a14",
    "gold": "#c9a012", "green": "#169143", "blue": "#1f5ae0", "purple": "#8232c8",
}  # fmt: skip
WIDTHS = 5, 12, 26, 56  # of a stroke in pixels, by its size
UNDO, CLEAR = b"\xfe", b"\xff"

_NAMES = tuple(COLORS)
_STROKE, _FILL = 0xFC, 0xFD
_REACH = 125  # of one step, each way
_PLACE = struct.Struct("<HH")
_OPERATION = re.compile(
    rb"[\x00-\xfa]{2}|\xfc[\x00-\x0f][\x00-\x03].{4}|\xfd[\x00-\x0f].{4}|[\xfe\xff]", re.DOTALL
)
_OPERATIONS = re.compile(b"(?:%b)*+" % _OPERATION.pattern, re.DOTALL)


@dataclass
class Mark:
    """A stroke or a fill. Its points run from 0 to 100, across and down the canvas."""

    kind: Literal["stroke", "fill"]
    color: str
    size: int  # from 1, and 0 for a fill
    points: list[Point]


def is_ink(data: bytes) -> bool:
    return bool(_OPERATIONS.fullmatch(data))


def stroke(points: Iterable[Point], color: str, size: int) -> list[bytes]:
    """Its operations."""
    if size not in range(1, len(WIDTHS) + 1):
        raise ValueError(f"A stroke's size is from 1 to {len(WIDTHS)}, not {size!r}.")
    if not (places := list(map(_to_pixel, points))):
        raise ValueError("A stroke needs a point.")
    operations = [bytes([_STROKE, _number(color), size - 1]) + _PLACE.pack(*places[0])]
    for (x, y), (to_x, to_y) in pairwise(places):
        for left in range(-(-max(abs(to_x - x), abs(to_y - y)) // _REACH), 0, -1):
            dx, dy = (to_x - x) // left, (to_y - y) // left
            operations.append(bytes([dx + _REACH, dy + _REACH]))
            x, y = x + dx, y + dy
    return operations


def fill(point: Point, color: str) -> bytes:
    return bytes([_FILL, _number(color)]) + _PLACE.pack(*_to_pixel(point))


def marks(drawing: bytes) -> list[Mark]:
    """Those that show: none that was undone or cleared."""
    made: list[Mark | None] = []  # None is a clear
    for operation in _OPERATION.findall(drawing):
        first = operation[0]
        if operation == UNDO:
            del made[-1:]
        elif operation == CLEAR:
            made.append(None)
        elif first in (_STROKE, _FILL):
            size = operation[2] + 1 if first == _STROKE else 0
            start = _PLACE.unpack(operation[-_PLACE.size :])
            made.append(Mark("stroke" if size else "fill", _NAMES[operation[1]], size, [start]))
        elif made and (last := made[-1]) and last.size:
            x, y = last.points[-1]
            last.points.append((x + first - _REACH, y + operation[1] - _REACH))
    shown: list[Mark] = []
    while made and (mark := made.pop()):
        mark.points = [(x * 100 / WIDTH, y * 100 / HEIGHT) for x, y in mark.points]
        shown.append(mark)
    return shown[::-1]


def _to_pixel(point: Point) -> tuple[int, int]:
    x, y = point
    if not (0 <= x <= 100 and 0 <= y <= 100):
        raise ValueError(f"({x}, {y}) is off the canvas, which runs from 0 to 100.")
    return min(round(x * WIDTH / 100), WIDTH - 1), min(round(y * HEIGHT / 100), HEIGHT - 1)


def _number(color: str) -> int:
    if color not in COLORS:
        hint = did_you_mean(color, COLORS)
        raise ValueError(f"{color!r} must be one of {', '.join(COLORS)}.{hint}")
    return _NAMES.index(color)
