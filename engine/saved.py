"""A player's saved data in one game: a small JSON object, passed about as text. None is "".

A scorecard has what it began with and what it left. Only the keys that it changed are kept, since
the player may have been in another match meanwhile, or have signed in.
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
        now, old, new = (each.get(key, _ABSENT) for each in (data, before, after))
        if now == old or _goes_further(0 if old is _ABSENT else old, now, new):
            data[key] = new
    merged = encode_saved({key: value for key, value in data.items() if value is not _ABSENT})
    return current if is_too_large(merged) else merged


def _goes_further(old: Any, now: Any, new: Any) -> bool:
    """Right for a best score or time, and loses the least of a count."""
    are_numbers = all(isinstance(each, int | float) for each in (old, now, new))
    return are_numbers and (old <= now < new or old >= now > new)
