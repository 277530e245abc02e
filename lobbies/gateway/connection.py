"""One socket's outgoing side: frame headers, and proof that the client is reading.

Servers buffer without limit for a client that does not read. So each frame carries a random stamp,
and a client that has not echoed it for too many bytes or seconds is skipped until it does.
"""

import struct
from collections.abc import Callable
from random import getrandbits
from typing import Protocol

from msgspec.json import encode

from engine.game import Event
from engine.refusals import Refusal

BEHIND_BYTES = 256 << 10  # of deltas and events: a minute of play, or seconds of a huge scene
BEHIND_SECONDS = 5.0
DEAF_BYTES = 64 << 10  # of answers to a client that is behind and keeps asking; then it is closed
CLOSE_POLICY = 4008  # Daphne allows only 1000 and 3000-4999
KEYFRAME = 0x80

HEADER = struct.Struct("<BHBH")  # keyframe bit and number, step, steering number, stamp


class Outlet(Protocol):
    """A socket's writing end. Nothing here waits or raises, even once the socket has gone."""

    def send_text(self, data: bytes) -> None: ...

    def send_binary(self, data: bytes) -> None: ...

    def close(self, code: int) -> None: ...


class Connection:
    def __init__(self, outlet: Outlet, on_caught_up: Callable[[], None]) -> None:
        self.outlet = outlet
        self.behind = False
        self.sent = 0  # bytes
        self.heard = 0  # the number of the steering in force
        self.stamp = 0
        self._on_caught_up = on_caught_up
        self._number = 0  # of the last frame
        self._echoed = True
        self._stamped_at = 0.0
        self._stamped_bytes = 0  # sent before the stamp changed
        self._stamped_number = 0
        self._swept_bytes = 0
        self._excused = 0  # bytes that are known to be read, or were part of a keyframe
        self._deaf_at = 0

    def tell(self, event: Event) -> None:
        """Answer the client, whether or not it is behind."""
        self.send_text(encode(event))
        if self.behind and self.sent > self._deaf_at:
            self.outlet.close(CLOSE_POLICY)

    def refuse(self, refusal: Refusal, **more: object) -> None:
        self.tell({"type": "error", "reason": refusal.reason, "message": refusal.message, **more})

    def send_text(self, data: bytes) -> None:
        self.sent += len(data)
        self.outlet.send_text(data)

    def send_frame(self, step: int, payload: bytes, keyframe: int = 0) -> None:
        self._number = number = (self._number + 1) & 0x7F
        frame = HEADER.pack(keyframe | number, step, self.heard, self.stamp) + payload
        self.sent += len(frame)
        self.outlet.send_binary(frame)

    def send_keyframe(self, step: int, state: bytes, payload: bytes, recap: list[bytes]) -> None:
        """However large it is, it does not put the client behind: it would only get another."""
        before = self.sent
        self.send_text(state)
        self.send_frame(step, payload, KEYFRAME)
        for text in recap:
            self.send_text(text)
        self._excused += self.sent - before

    def echo(self, stamp: int) -> None:
        if stamp == self.stamp and not self._echoed:
            self._echoed = True
            self._excused = max(self._excused, self._stamped_bytes)
            if self.behind:
                self.behind = False
                self._on_caught_up()

    def sweep(self, now: float, step: int) -> int:
        """Move the proof of reading along. Returns the bytes sent since the last sweep."""
        if self._echoed:
            if self.sent != self._stamped_bytes:
                self._restamp(now)
        elif not self.behind:
            if self.sent - self._excused > BEHIND_BYTES or now - self._stamped_at > BEHIND_SECONDS:
                self.behind, self._deaf_at = True, self.sent + DEAF_BYTES
                self._restamp(now)  # the echo of this one proves that everything has been read
                self._send_stamp(step)
            elif self._number == self._stamped_number:  # no frame has carried it
                self._send_stamp(step)
        fresh, self._swept_bytes = self.sent - self._swept_bytes, self.sent
        return fresh

    def _restamp(self, now: float) -> None:
        self.stamp = (self.stamp + 1 + getrandbits(15)) & 0xFFFF
        self._echoed, self._stamped_at = False, now
        self._stamped_bytes, self._stamped_number = self.sent, self._number

    def _send_stamp(self, step: int) -> None:
        self._stamped_number = -1
        self.outlet.send_binary(HEADER.pack(self._number, step, self.heard, self.stamp))
