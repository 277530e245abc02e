"""A channel is one player's view, encoded once and held back for everyone who follows it."""

from collections import deque

from engine.arena.wire import AFRESH

BLANK = bytes([AFRESH, 0, 0])  # a snapshot of nothing
_KEYED_EVERY = 15  # frames; a newcomer gets the latest whole snapshot and the ones since


class Channel:
    def __init__(self, camera: int) -> None:
        self.camera = camera
        self.viewers: tuple[int, ...] = ()
        self._frames = 0
        self._held: deque[tuple[int, bytes, bytes | None]] = deque()
        self._released: list[bytes] = []

    @property
    def on_air(self) -> bool:
        return bool(self._released)

    @property
    def wants_whole(self) -> bool:
        return self._frames % _KEYED_EVERY == 0

    def hold(self, step: int, snapshot: bytes, whole: bytes | None) -> None:
        self._frames += 1
        self._held.append((step, snapshot, whole))

    def release(self, up_to_step: int) -> bytes:
        """The snapshots that are now old enough to show, as one payload."""
        payload = b""
        while self._held and self._held[0][0] <= up_to_step:
            _, snapshot, whole = self._held.popleft()
            payload += snapshot
            if whole:
                self._released.clear()
            self._released.append(whole or snapshot)
        return payload

    def catch_up(self) -> bytes:
        return b"".join(self._released) or BLANK
