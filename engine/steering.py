"""A direction, and its two bytes on the wire."""

import math
import struct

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


class _Decoded(dict[bytes, tuple[float, float]]):
    """Most directions are at full speed, and there are about a thousand of those."""

    def __missing__(self, data: bytes) -> tuple[float, float]:
        """Anything but two signed bytes stands still."""
        if len(data) != _WIRE.size:
            return 0.0, 0.0
        x, y = _WIRE.unpack(data)
        found = self[data] = direction(x / _FULL, y / _FULL)
        return found


decode_direction = _Decoded().__getitem__
