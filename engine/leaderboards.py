"""A leaderboard that a game declares, and how the values on it combine.

Values are whole hundredths, so that a sum is exact in any order.
"""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Kind = Literal["highest", "lowest", "sum"]

COMBINE: dict[str, Callable[[int, int], int]] = {"highest": max, "lowest": min, "sum": operator.add}
HUNDREDTHS = 100
MAX_VALUE = 10**9  # in one match, so that the sum of 90 million matches fits 64 bits
MAX_LEADERBOARDS = 8  # in one game: each costs four rows for every result
SECONDS = "seconds"  # the unit that is shown as a time
_MAX_CHARACTERS = 40
_KEY = re.compile(r"[a-z][a-z0-9_-]{0,31}")
_EVERY_GAME_HAS = ("wins", "rating")


@dataclass(frozen=True)
class Leaderboard:
    key: str
    title: str
    kind: Kind = "highest"
    unit: str = ""

    def __post_init__(self) -> None:
        if not (isinstance(self.key, str) and _KEY.fullmatch(self.key)):
            raise ValueError(
                f"A leaderboard's key must be up to 32 small letters, digits, hyphens and "
                f"underscores, not {self.key!r}."
            )
        if self.key in _EVERY_GAME_HAS:
            raise ValueError(f"Every game has a leaderboard {self.key!r}. Choose another key.")
        if self.kind not in COMBINE:
            raise ValueError(
                f"A leaderboard's kind must be 'highest', 'lowest' or 'sum', not {self.kind!r}."
            )
        for name, text, least in ("title", self.title, 1), ("unit", self.unit, 0):
            if not (isinstance(text, str) and least <= len(text) <= _MAX_CHARACTERS):
                raise ValueError(
                    f"A leaderboard's {name} must be text of {least} to {_MAX_CHARACTERS} "
                    f"characters, not {text!r}."
                )

    @property
    def id(self) -> str:
        """What its values are stored under. With another kind it is another board."""
        return f"{self.kind} {self.key}"


def kind_of(board_id: str) -> str:
    return board_id.partition(" ")[0]
