"""The packed section of a frame, which shows, moves and hides nodes in a few bits each.

kernels/packer.py writes it, view.py reads it, and docs/scene-protocol.md has the layout.
"""

# A frame's flags. Its sections come in this order.
HAS_CAMERA, HAS_REMOVALS, HAS_FOLLOWING, HAS_CONTROL, HAS_EFFECTS, HAS_PACKED, RESET = (
    1 << bit for bit in range(7)
)

# The channels are those of a pose, and then the anchor: where a squish node's first point is.
ANCHOR_X, ANCHOR_Y, WIRE_CHANNELS = 5, 6, 7
STEPS = (100, 100, 4, 1000, 100, 100, 100)  # in one unit or degree of each channel
AT_REST = (0, 0, 0, 1000, 100, 0, 0)
CAMERA_STEPS = 100

# A record's code is HIDE, SHOW, or SHOW plus the sum of what has changed, the commonest first.
HIDE, SHOW = 0, 1
MOVED, TURNED, SHIFTED, PATCHED, SCALED, FADED, RESTATED = (1 << bit for bit in range(7))
CHANGE_OF = (MOVED, MOVED, TURNED, SCALED, FADED, SHIFTED, SHIFTED)  # by channel

REMEMBERED = 1024  # descriptions that a client keeps, to be referred to

# Numbers are Exp-Golomb codes. An order above 0 suits those that are seldom small.
VALUE_ORDER, ID_ORDER, REFERENCE_ORDER = 10, 3, 3
_LONGEST = 48  # zeros before a code


class BitReader:
    """Raises `ValueError` at the end of its bits."""

    def __init__(self, data: bytes) -> None:
        self._bits, self._at = f"{int.from_bytes(data):0{8 * len(data)}b}" if data else "", 0

    def bits(self, count: int) -> int:
        start, self._at = self._at, self._at + count
        if self._at > len(self._bits):
            raise ValueError("its packed section is cut short")
        return int(self._bits[start : self._at] or "0", 2)

    def unsigned(self, order: int = 0) -> int:
        zeros = self._bits.index("1", self._at, self._at + _LONGEST) - self._at
        return self.bits(2 * zeros + 1 + order) - (1 << order)

    def signed(self, order: int = 0) -> int:
        number = self.unsigned(order)
        return (number + 1) // 2 if number % 2 else -number // 2
