"""A direction, and its two bytes on the wire."""

import math
import struct
from functools import lru_cache

_WIRE = struct.Struct("bb")
_FULL = 127


def direction(x: float, y: float) -> tuple[float, float]:
    """Cut to length 1 if longer, and kept if shorter. NaN or infinity stands still."""
    if not (math.isfinite(x) and math.isfinite(y)):
        return 0.0, 0.0
    if (largest := max(abs(x), abs(y))) > 1:  # so that the squares cannot overflow
        x, y = x / largest, y / largest
    length = math.sqrt(x * x + y * y)  # unlike hypot, the same in JavaScript to the last bit
    return (x / length, y / length) if length > 1 else (x, y)


def encode_direction(x: float, y: float) -> bytes:
    x, y = direction(x, y)
    return _WIRE.pack(math.floor(x * _FULL + 0.5), math.floor(y * _FULL + 0.5))


@lru_cache(maxsize=4096)  # most are at full speed, and there are about a thousand of those
def decode_direction(data: bytes) -> tuple[float, float]:
    """Anything but two signed bytes stands still."""
    if len(data) != _WIRE.size:
        return 0.0, 0.0
    x, y = _WIRE.unpack(data)
    return direction(x / _FULL, y / _FULL)
