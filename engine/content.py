"""What a host can bring to a game: a list of words, or a table.

A lobby keeps it beside its checkpoint, and gives it to nobody but the game.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import msgspec

from engine.settings import Settings

Item = str | dict[str, str]  # a word, or a row by its columns' names


class BadContent(ValueError):
    """Its arguments are sentences for the host, each about one thing to mend."""

    def __str__(self) -> str:
        return " ".join(self.args)


class Reading(NamedTuple):
    items: Sequence[Item]
    notes: list[str]  # for the host, about what was left out


class Content(Protocol):
    """A game's declaration of what it takes."""

    name: str  # of the setting that picks one of the game's own sets
    columns: tuple[str, ...]  # none for a list of words

    def read(self, text: str) -> Reading:
        """Runs the author's check. Raises `BadContent`."""

    def write(self, items: Sequence[Item]) -> str:
        """As CSV that `read` takes back."""

    def example(self) -> str:
        """The same, of what gives no set away."""

    def supply(self, settings: Settings, items: Sequence[Item]) -> bool:
        """Have the match with these settings use them, if they still fit the game."""


class Brought(msgspec.Struct, array_like=True):
    """A copy of a host's set, so that no change to the original can reach a match."""

    set_id: int
    items: list[Item]
