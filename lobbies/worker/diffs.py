"""A checkpoint as its difference from the last whole one, its *base*. That is a tenth of the bytes.

A diff also holds what has not been worth a write of its own since: the end of the replay, and the
latest lives. Those and the fallback are packed apart from the state, so they outlast damage to it.
"""

import msgspec
from zstandard import (
    DICT_TYPE_RAWCONTENT,
    ZstdCompressionDict,
    ZstdCompressionParameters,
    ZstdCompressor,
    ZstdDecompressor,
    ZstdError,
)

from engine.lobby import Scorecard
from engine.lobby.replay import ReplayChunk


class Base(msgspec.Struct):
    state: bytes
    fallback: bytes
    relays: list[str]


class Diff(msgspec.Struct):
    now: int
    state: bytes
    records: bytes


class Records(msgspec.Struct, array_like=True):
    """What a match leaves if it can go no further."""

    fallback: list[Scorecard] = []
    lives: list[Scorecard] = []
    replay_chunks: list[ReplayChunk] = []


def make(base: Base, now: int, state: bytes, records: Records) -> Diff:
    packed = msgspec.msgpack.encode(records)
    return Diff(now, _subtract(base.state, state), _subtract(base.fallback, packed))


def read_state(base: Base, diff: Diff | None) -> bytes:
    """Empty if it is damaged, which no lobby can be restored from."""
    try:
        return _add(base.state, diff.state) if diff else base.state
    except ZstdError:
        return b""


def read_records(base: Base, diff: Diff | None) -> Records:
    """Empty if they are damaged: one row must not keep the other lobbies from running."""
    try:
        if diff:
            return msgspec.msgpack.decode(_add(base.fallback, diff.records), type=Records)
        return Records(msgspec.msgpack.decode(base.fallback, type=list[Scorecard]))
    except (ZstdError, msgspec.DecodeError):
        return Records()


def _subtract(base: bytes, data: bytes) -> bytes:
    # The fastest level would look at only the last 128 KB of a large base.
    bits = max(len(base) + len(data), 1 << 13).bit_length()
    parameters = ZstdCompressionParameters.from_level(
        1, window_log=bits, hash_log=bits - 3, write_checksum=True
    )
    return ZstdCompressor(dict_data=_dictionary(base), compression_params=parameters).compress(data)


def _add(base: bytes, difference: bytes) -> bytes:
    return ZstdDecompressor(_dictionary(base)).decompress(difference)


def _dictionary(base: bytes) -> ZstdCompressionDict:
    return ZstdCompressionDict(base, DICT_TYPE_RAWCONTENT)
