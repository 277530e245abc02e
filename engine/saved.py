"""A player's saved data in one game: a small JSON object, passed about as text. None is "".

A scorecard has what it began with and what it left. Only the keys that it changed are kept, since
the player may have been in another match meanwhile, or have signed in.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from engine.leaderboards import Leaderboard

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


def with_change(current: str, change: SavedChange, boards: Sequence[Leaderboard]) -> str:
    """A change is dropped whole if, with what others have added, there is no room for it."""
    if current == change.before:
        return change.after
    data, before, after = map(decode_saved, (current, *change))
    for key in before | after:
        now, old, new = (each.get(key, _ABSENT) for each in (data, before, after))
        if old is _ABSENT:
            is_taken = now is _ABSENT or _is_better(key, now, new, boards)
        else:
            is_taken = now == old or _goes_further(old, now, new)
        if is_taken:
            data[key] = new
    merged = encode_saved({key: value for key, value in data.items() if value is not _ABSENT})
    return current if is_too_large(merged) else merged


def _goes_further(old: Any, now: Any, new: Any) -> bool:
    """Right for a best score or time, and loses the least of a count."""
    return _are_numbers(old, now, new) and (old <= now < new or old >= now > new)


def _is_better(key: str, now: Any, new: Any, boards: Sequence[Leaderboard]) -> bool:
    """With no earlier value, only the game's leaderboards can say which way is better."""
    if not _are_numbers(now, new):
        return False
    kinds = {each.key: each.kind for each in boards}
    if key in kinds:
        return bool(new < now if kinds[key] == "lowest" else new > now)
    return "lowest" not in kinds.values() and new > now


def _are_numbers(*values: object) -> bool:
    return all(isinstance(each, int | float) for each in values)
