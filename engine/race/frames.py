"""The race's payloads, in both directions. docs/protocol.md has the layout."""

import struct
from array import array
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine.game import Event
from engine.race.settings import UNITS
from engine.race.world import Orb, Racer
from engine.steering import encode_direction

MOVES, RACERS = 0, 1  # a delta's first byte
_U16 = struct.Struct("<H")
_RACER = struct.Struct("<IHHHH")
_ORB = struct.Struct("<HHH")
_MOVE = struct.Struct("bb")


def _listed(rows: list[bytes]) -> bytes:
    return _U16.pack(len(rows)) + b"".join(rows)


def _racers(racers: Iterable[Racer]) -> bytes:
    return _listed([_RACER.pack(r.id, r.x, r.y, r.score, r.scored_at) for r in racers])


def encode_keyframe(steps_left: int, racers: Iterable[Racer], orbs: Iterable[Orb]) -> bytes:
    packed_orbs = _listed([_ORB.pack(orb.id, orb.x, orb.y) for orb in orbs])
    return _U16.pack(steps_left) + _racers(racers) + packed_orbs


def encode_move(dx: int, dy: int) -> bytes:
    """Nothing for a racer who stands still. Raises `struct.error` if it is too far for a delta."""
    return _MOVE.pack(dx, dy) if dx or dy else b""


def encode_delta(racers: Collection[Racer], steps: Sequence[list[bytes]] | None) -> bytes:
    """From every racer's move in each step since the last frame, or None to list them anew."""
    if steps is not None:
        try:
            moves = steps[0] if len(steps) == 1 else _summed(steps, len(racers))
        except struct.error:  # several steps after a stall
            pass
        else:
            return _moves_head(bytes(map(len, moves))) + b"".join(moves)
    return bytes([RACERS]) + _racers(racers)


def _summed(steps: Sequence[list[bytes]], racers: int) -> list[bytes]:
    paths = (array("b", b"".join([moves[index] for moves in steps])) for index in range(racers))
    return [encode_move(sum(path[::2]), sum(path[1::2])) for path in paths]


@lru_cache(maxsize=1024)  # who moves changes far less often than every step
def _moves_head(lengths: bytes) -> bytes:
    moved = sum(1 << index for index, length in enumerate(lengths) if length)
    return bytes([MOVES]) + moved.to_bytes((len(lengths) + 7) // 8, "little")


@dataclass
class SeenRacer:
    x: float
    y: float
    score: int


class RaceView:
    """A race as a client sees it, in pixels."""

    def __init__(self) -> None:
        self.players: dict[int, SeenRacer] = {}
        self.orbs: dict[int, tuple[float, float]] = {}

    def apply(self, payload: bytes, keyframe: bool) -> None:
        if keyframe:
            end = self._read_racers(payload, _U16.size)
            rows = _ORB.iter_unpack(payload[end + _U16.size :])
            self.orbs = {orb: (x / UNITS, y / UNITS) for orb, x, y in rows}
        elif payload[0] == RACERS:
            self._read_racers(payload, 1)
        else:
            end = 1 + (len(self.players) + 7) // 8
            moved = int.from_bytes(payload[1:end], "little")
            moves = _MOVE.iter_unpack(payload[end:])
            for index, racer in enumerate(self.players.values()):
                if moved >> index & 1:
                    dx, dy = next(moves)
                    racer.x += dx / UNITS
                    racer.y += dy / UNITS

    def _read_racers(self, payload: bytes, at: int) -> int:
        start = at + _U16.size
        end: int = start + _U16.unpack_from(payload, at)[0] * _RACER.size
        self.players = {
            player: SeenRacer(x / UNITS, y / UNITS, score)
            for player, x, y, score, _ in _RACER.iter_unpack(payload[start:end])
        }
        return end

    def hear(self, event: Event) -> None:
        taken = event["type"] == "orb" and self.orbs.pop(event["id"], None)
        # Someone who joined in this very frame arrives with the frame, score and all.
        if taken and (racer := self.players.get(event["by"])):
            racer.score += 1

    def steering(self, x: float, y: float) -> bytes:
        return encode_direction(x, y)
