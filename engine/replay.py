"""A replay: the text frames and payloads that a spectator got. docs/protocol.md has the format."""

import struct
from collections.abc import Iterator
from enum import IntEnum

import msgspec

HEADER = b"ORBR\x01"
MAX_REPLAY_BYTES = 8 << 20  # before compression; four times the largest race at its usual length
_RECORD = struct.Struct("<BII")


class Kind(IntEnum):
    TEXT = 0
    DELTA = 1
    KEYFRAME = 2


class Tape(msgspec.Struct):
    """The next stretch of a match's replay."""

    key: str
    offset: int
    data: bytearray
    last: bool = False


def encode_record(kind: Kind, step: int, data: bytes) -> bytes:
    return _RECORD.pack(kind, step, len(data)) + data


def read_replay(replay: bytes) -> Iterator[tuple[Kind, int, bytes]]:
    if not replay.startswith(HEADER):
        raise ValueError("This is not a replay of a known version.")
    at = len(HEADER)
    while at < len(replay):
        kind, step, length = _RECORD.unpack_from(replay, at)
        at += _RECORD.size + length
        yield Kind(kind), step, replay[at - length : at]
