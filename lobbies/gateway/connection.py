"""One socket's outgoing side: frame headers, and proof that the client is reading.

Servers buffer without limit for a client that does not read. So each frame carries a random stamp,
and a client that has not echoed it for too many bytes or seconds is skipped until it does.
"""

import struct
from collections.abc import Callable
from random import getrandbits

from msgspec.json import encode

from engine.game import Event
from engine.phrases import message_fields
from engine.refusals import Refusal
from lobbies.gateway.transport import Transport
from lobbies.transport.messages import Steering

BEHIND_BYTES = 256 << 10  # of deltas and events: a minute of play, or seconds of a huge scene
BEHIND_SECONDS = 5.0
STILL_SECONDS = 3.0  # between stamps while nothing is sent, so that a stopped page is noticed
UNREAD_BYTES = 64 << 10  # of answers to a client that is behind; past this it is closed
CLOSE_POLICY = 4008  # Daphne allows only 1000 and 3000-4999
KEYFRAME = 0x80

HEADER = struct.Struct("<BHBH")  # keyframe bit and number, step, steering number, stamp


class Connection:
    def __init__(self, transport: Transport, on_caught_up: Callable[[], None]) -> None:
        self.transport = transport
        self.behind = False
        self.sent = 0  # bytes
        self.start(0)
        self.stamp = 0
        self._on_caught_up = on_caught_up
        self._number = 0  # of the last frame
        self._echoed = True
        self._stamped_at = 0.0
        self._stamped_bytes = 0  # sent before the stamp changed
        self._stamped_number = 0
        self._swept_bytes = 0
        self._unread_from = 0  # in bytes sent; keyframes move it on, as if they had been read
        self._close_at = 0

    def start(self, connection_id: int) -> None:
        """For a new lobby."""
        self.id = connection_id  # 0 while in none
        self.steering: Steering = connection_id, 0, b""  # the newest from the client
        self.applied = 0  # the number of the steering in force

    def send_event(self, event: Event) -> None:
        """Sent even to a client that is behind."""
        self.send_text(encode(event))
        if self.behind and self.sent > self._close_at:
            self.transport.close(CLOSE_POLICY)

    def refuse(self, refusal: Refusal, **more: object) -> None:
        self.send_event(
            {"type": "error", "reason": refusal.reason, **message_fields(refusal.phrase), **more}
        )

    def send_text(self, data: bytes) -> None:
        self.sent += len(data)
        self.transport.send_text(data)

    def send_frame(self, step: int, payload: bytes, keyframe: int = 0) -> None:
        self._number = number = (self._number + 1) & 0x7F
        frame = HEADER.pack(keyframe | number, step, self.applied, self.stamp) + payload
        self.sent += len(frame)
        self.transport.send_binary(frame)

    def send_keyframe(self, step: int, state: bytes, payload: bytes, recap: list[bytes]) -> None:
        """Its size does not count towards being behind, since catching up takes another one."""
        before = self.sent
        self.send_text(state)
        self.send_frame(step, payload, KEYFRAME)
        for text in recap:
            self.send_text(text)
        self._unread_from += self.sent - before

    def echo(self, stamp: int) -> None:
        if stamp == self.stamp and not self._echoed:
            self._echoed = True
            self._unread_from = max(self._unread_from, self._stamped_bytes)
            if self.behind:
                self.behind = False
                self._on_caught_up()

    def sweep(self, now: float, step: int) -> int:
        """Issue a new stamp if the last was echoed, or mark the client as behind if it is overdue.

        Returns the bytes sent since the last sweep.
        """
        if self._echoed:
            if self.sent != self._stamped_bytes or now - self._stamped_at > STILL_SECONDS:
                self._restamp(now)
        elif not self.behind:
            unread = self.sent - self._unread_from
            if unread > BEHIND_BYTES or now - self._stamped_at > BEHIND_SECONDS:
                self.behind, self._close_at = True, self.sent + UNREAD_BYTES
                self._restamp(now)  # the echo of this one proves that everything has been read
                self._send_stamp(step)
            elif self._number == self._stamped_number:  # no frame has carried it
                self._send_stamp(step)
        sent, self._swept_bytes = self.sent - self._swept_bytes, self.sent
        return sent

    def _restamp(self, now: float) -> None:
        self.stamp = (self.stamp + 1 + getrandbits(15)) & 0xFFFF
        self._echoed, self._stamped_at = False, now
        self._stamped_bytes, self._stamped_number = self.sent, self._number

    def _send_stamp(self, step: int) -> None:
        self._stamped_number = -1
        self.transport.send_binary(HEADER.pack(self._number, step, self.applied, self.stamp))
