"""One socket's outgoing side: frame headers, and proof that the client is reading.

Servers buffer without limit for a client that does not read. So each frame carries a random stamp,
and a client that has not echoed it for too many bytes or seconds is skipped until it does.
"""

import struct
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import call
from random import getrandbits

from msgspec.json import encode

from engine.game import Event
from engine.phrases import message_fields
from engine.refusals import Refusal
from lobbies.gateway.transport import Transport
from lobbies.transport.messages import Steering

BEHIND_BYTES = 256 << 10  # of deltas and events: a minute of play, or seconds of a huge scene
BEHIND_SECONDS = 5.0
STILL_SECONDS = 2.5  # between stamps while nothing is sent, so that a stopped page is noticed
STILL_BYTES = 48  # as good as nothing: the answers to a browser's pings
UNREAD_BYTES = 64 << 10  # of answers to a client that is behind; past this it is closed
CLOSE_POLICY = 4008  # Daphne allows only 1000 and 3000-4999
KEYFRAME = 0x80

HEADER = struct.Struct("<BHBH")  # keyframe bit and number, step, steering number, stamp


@dataclass(slots=True, eq=False)
class Connection:
    transport: Transport
    _on_caught_up: Callable[[], None]
    send_binary: Callable[[bytes], None] = field(init=False)
    id: int = 0  # 0 while in no lobby
    steering: Steering = 0, 0, b""  # the newest from the client
    applied: int = 0  # the number of the steering in force
    number: int = 0  # of the last frame
    sent: int = 0  # bytes
    stamp: int = 0
    echoed: bool = True
    behind: bool = False
    _stamped_at: float = 0.0
    _stamped_bytes: int = 0  # sent before the stamp changed
    _stamped_number: int = 0
    _swept_bytes: int = 0
    _unread_from: int = 0  # in bytes sent; keyframes move it on, as if they had been read
    _close_at: int = 0

    def __post_init__(self) -> None:
        self.send_binary = self.transport.send_binary

    def start(self, connection_id: int) -> None:
        """For a new lobby."""
        self.id, self.steering, self.applied = connection_id, (connection_id, 0, b""), 0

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

    def send_keyframe(self, step: int, state: bytes, payload: bytes, recap: list[bytes]) -> None:
        """Its size does not count towards being behind, since catching up takes another one."""
        before = self.sent
        self.send_text(state)
        send_frames([self], [payload], step, KEYFRAME)
        for text in recap:
            self.send_text(text)
        self._unread_from += self.sent - before

    def echo(self, stamp: int) -> None:
        if stamp == self.stamp:
            self.echoed = True
            self._unread_from = max(self._unread_from, self._stamped_bytes)
            if self.behind:
                self.behind = False
                self._on_caught_up()

    def sweep(self, now: float, step: int) -> int:
        """Issue a new stamp if the last was echoed, or mark the client as behind if it is overdue.

        Returns the bytes sent since the last sweep.
        """
        if self.echoed:
            is_still = self.sent - self._stamped_bytes <= STILL_BYTES
            if not is_still or now - self._stamped_at > STILL_SECONDS:
                self._restamp(now)
        elif not self.behind:
            unread = self.sent - self._unread_from
            if unread > BEHIND_BYTES or now - self._stamped_at > BEHIND_SECONDS:
                self.behind, self._close_at = True, self.sent + UNREAD_BYTES
                self._restamp(now)  # the echo of this one proves that everything has been read
                self._send_stamp(step)
            elif self.number == self._stamped_number:  # no frame has carried it
                self._send_stamp(step)
        sent, self._swept_bytes = self.sent - self._swept_bytes, self.sent
        return sent

    def _restamp(self, now: float) -> None:
        self.stamp = (self.stamp + 1 + getrandbits(15)) & 0xFFFF
        self.echoed, self._stamped_at = False, now
        self._stamped_bytes, self._stamped_number = self.sent, self.number

    def _send_stamp(self, step: int) -> None:
        self._stamped_number = -1
        self.send_binary(HEADER.pack(self.number, step, self.applied, self.stamp))


def send_frames(
    connections: Iterable[Connection | None],
    payloads: Iterable[bytes],
    step: int,
    keyframe: int = 0,
) -> None:
    """Every update passes through this loop. A send empties the caches, so all those come last."""
    pack, senders, frames = HEADER.pack, [], []
    for to, payload in zip(connections, payloads, strict=False):
        if to is not None:
            to.number = number = (to.number + 1) & 0x7F
            frame = pack(keyframe | number, step, to.applied, to.stamp) + payload
            to.sent += len(frame)
            senders.append(to.send_binary)
            frames.append(frame)
    deque(map(call, senders, frames), maxlen=0)
