"""A player's saved data in one game: a small JSON object, passed about as text. None is "".

A match reports what it began with and what it left. Only the keys that it changed are kept, and
only those that nothing else has changed meanwhile, so an old copy never overwrites a newer one.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

MAX_SAVED_BYTES = 2000  # a private lobby's checkpoint holds this for each person and game
_ABSENT = object()


class SavedChange(NamedTuple):
    before: str
    after: str


def decode_saved(text: str) -> dict[str, Any]:
    return msgspec.json.decode(text, type=dict[str, Any]) if text else {}


def encode_saved(data: Mapping[str, Any]) -> str:
    return msgspec.json.encode(data).decode() if data else ""


def is_too_large(text: str) -> bool:
    return len(text.encode()) > MAX_SAVED_BYTES


def with_change(current: str, change: SavedChange) -> str:
    """A change is dropped whole if, with what others have added, there is no room for it."""
    if current == change.before:
        return change.after
    data, before, after = map(decode_saved, (current, *change))
    for key in before | after:
        if data.get(key, _ABSENT) == before.get(key, _ABSENT):
            data[key] = after.get(key, _ABSENT)
    merged = encode_saved({key: value for key, value in data.items() if value is not _ABSENT})
    return current if is_too_large(merged) else merged
