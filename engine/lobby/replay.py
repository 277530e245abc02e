"""A replay: the text frames and payloads that a spectator got. docs/protocol.md has the format.

It is recorded and stored with references to its players, and gets their names as it is served.
"""

import struct
from collections.abc import Callable, Iterator, Mapping
from enum import IntEnum

import msgspec

from engine.catalog import Catalog
from engine.game import Event
from engine.names import FORMER_PLAYER

HEADER = b"ORBR\x01"
MAX_REPLAY_BYTES = 8 << 20  # before compression; four times the largest race at its usual length
_RECORD = struct.Struct("<BII")
_NAMING_TYPES = ("state", "roster", "lobby")
_NAMING_STARTS = tuple(b'{"type":"%b"' % each.encode() for each in _NAMING_TYPES)


class Kind(IntEnum):
    TEXT = 0
    DELTA = 1
    KEYFRAME = 2


class ReplayChunk(msgspec.Struct):
    """The next part of a match's replay."""

    key: str
    offset: int
    data: bytearray
    last: bool = False
    loose_seats: list[int] = []  # with the last: see `Game.loose_names`
    dropped: bool = False  # nothing of this replay may be kept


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


def without_names(text: bytes) -> bytes:
    """A text frame as it is recorded."""
    return _renamed(text, lambda player: "")


def with_names(
    replay: bytes, names: Mapping[int, str], catalog: Catalog, former: str = FORMER_PLAYER
) -> bytes:
    """A recorded replay as it is served. `names` has its people by id; the rest are `former`."""

    def name_of(player: int) -> str:
        return names.get(player, former)

    records = list(read_replay(replay))
    state = msgspec.json.decode(records[0][2])
    mode = catalog.with_renderer(state["lobby"]["renderer"])
    fill = mode.name_filler(state["rules"], name_of) if mode and mode.name_filler else bytes
    return HEADER + b"".join(
        encode_record(kind, step, _renamed(data, name_of) if kind == Kind.TEXT else fill(data))
        for kind, step, data in records
    )


def named_rows(event: Event) -> list[Event]:
    """The parts of a text frame that name a person."""
    if event["type"] not in _NAMING_TYPES:
        return []
    results = event.get("lobby", event).get("results") or {}
    rows = [*event.get("players", ()), *event.get("leavers", ()), *results.get("standings", ())]
    return [row for row in rows if not row.get("bot")]


def _renamed(text: bytes, name_of: Callable[[int], str]) -> bytes:
    if not text.startswith(_NAMING_STARTS):
        return text
    event = msgspec.json.decode(text)
    for row in named_rows(event):
        row["name"] = name_of(row["id"])
    return msgspec.json.encode(event)
