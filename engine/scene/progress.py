"""What a player takes from a match besides a score: leaderboard values, and their saved data."""

import math
from collections.abc import Sequence
from typing import Any

from engine.leaderboards import COMBINE, HUNDREDTHS, MAX_VALUE, Leaderboard
from engine.saved import MAX_SAVED_BYTES, SavedChange, decode_saved, encode_saved, is_too_large
from engine.scene.names import unmarked
from engine.scene.spelling import did_you_mean

_MAX_DEPTH = 8  # of nested lists and dicts


class SavedData(dict[str, Any]):
    """`player.saved`. It checks an assignment at once; a change deeper inside is found later."""

    def __setitem__(self, key: str, value: Any) -> None:
        checked_json({**self, key: value})
        super().__setitem__(key, value)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle would otherwise assign each item, and so check it."""
        return SavedData, (dict(self),)


class Progress:
    """One player's. It stays with them if they leave and come back."""

    __slots__ = ("_before", "_checked", "_data", "_leaderboards", "values")

    def __init__(self, leaderboards: Sequence[Leaderboard], saved: str) -> None:
        self.values: dict[str, int] = {}  # by `Leaderboard.id`
        self._leaderboards = {each.key: each for each in leaderboards}
        self._before = saved
        self._data: dict[str, Any] | None = None  # until the game reads it
        self._checked: object = None  # a copy of it, as it last passed

    def record(self, key: str, value: float) -> None:
        if (board := self._leaderboards.get(key)) is None:
            known = ", ".join(self._leaderboards) or "none"
            hint = did_you_mean(key, self._leaderboards)
            raise ValueError(f"There is no leaderboard {key!r}. This game has: {known}.{hint}")
        try:
            fits = -MAX_VALUE <= value <= MAX_VALUE  # also refuses NaN
        except TypeError:
            fits = False
        if not fits:
            raise ValueError(f"{key!r} takes a number within {MAX_VALUE:,} of 0, not {value!r}.")
        new, most = round(value * HUNDREDTHS), MAX_VALUE * HUNDREDTHS
        if board.id in self.values:
            new = COMBINE[board.kind](self.values[board.id], new)
        self.values[board.id] = min(max(new, -most), most)

    def recorded(self) -> dict[str, float]:
        boards = (each for each in self._leaderboards.values() if each.id in self.values)
        return {each.key: self.values[each.id] / HUNDREDTHS for each in boards}

    def read_saved(self) -> dict[str, Any]:
        if self._data is None:
            self._data = SavedData(decode_saved(self._before))
        return self._data

    def assign_saved(self, data: object) -> bool:
        """False if it is the game's own attribute: one that it sets before it has ever read it."""
        if not isinstance(data, dict) or (self._data is None and not self._before):
            return False
        checked_json(data)
        if data is not self._data:
            self._data = SavedData(data)
        return True

    def check_saved(self) -> None:
        if self._data and self._data != self._checked:
            self._checked = decode_saved(checked_json(self._data))

    def saved_change(self) -> SavedChange | None:
        """Raises `ValueError` if the data cannot be saved."""
        after = self._before if self._data is None else checked_json(self._data)
        return None if after == self._before else SavedChange(self._before, after)

    def in_use(self) -> dict[str, object]:
        """For checksums, by the names that an author knows."""
        return {name: it for name, it in (("record", self.values), ("saved", self._data)) if it}


def checked_json(data: dict[str, Any]) -> str:
    text = encode_saved(_plain(data, _MAX_DEPTH))
    if is_too_large(text):
        raise ValueError(
            f"player.saved holds {MAX_SAVED_BYTES:,} bytes of JSON, and this takes "
            f"{len(text.encode()):,}."
        )
    return text


def _plain(value: object, depth: int) -> Any:
    if isinstance(value, str):
        return unmarked(value.encode(errors="replace").decode())
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int) and -(2**63) <= value < 2**63:
        return int(value)
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    if isinstance(value, dict | list | tuple) and not depth:
        raise ValueError(f"player.saved may be nested {_MAX_DEPTH} deep.")
    if isinstance(value, list | tuple):
        return [_plain(each, depth - 1) for each in value]
    if not isinstance(value, dict):
        raise ValueError(
            "player.saved holds only JSON: text, numbers, True, False, None, lists and dicts. "
            f"It cannot hold {value!r}."
        )
    for key in value:
        if not isinstance(key, str):
            raise ValueError(f"The keys in player.saved must be text, not {key!r}.")
    return {_plain(key, 0): _plain(each, depth - 1) for key, each in value.items()}
