"""What a host can bring to a game, which is a list of words or a table, and its form as CSV.

A lobby keeps it beside its checkpoint, and gives it to nobody but the game.
"""

import csv
from collections.abc import Callable, Iterable, Sequence
from types import SimpleNamespace
from typing import NamedTuple, Protocol

import msgspec

from engine.phrases import Phrase
from engine.settings import Settings

Item = str | dict[str, str]  # a word, or a row by its columns' names
Cell = str | int | float


class BadContent(ValueError):
    """Its arguments are phrases for the host, each about one thing to mend."""

    def __str__(self) -> str:
        return " ".join(map(str, self.args))


class Reading(NamedTuple):
    items: Sequence[Item]
    notes: list[Phrase]  # for the host, about what was left out


class Content(Protocol):
    """A game's declaration of what it takes."""

    name: str  # of the setting that picks one of the game's own sets
    columns: tuple[str, ...]  # none for a list of words
    required: tuple[str, ...]
    optional: tuple[str, ...]

    def read(self, text: str, check_text: Callable[[str], None]) -> Reading:
        """Runs the author's check, and the site's on each cell. Raises `BadContent`."""

    def write(self, items: Sequence[Item]) -> str:
        """As CSV that `read` takes back."""

    def example(self) -> str:
        """The same, of what gives no set away."""

    def set_language(self, settings: Settings, language: str) -> None:
        """Have the match with these settings use the game's own set in this language, if any."""

    def supply(self, settings: Settings, items: Sequence[Item]) -> bool:
        """Have the match with these settings use them, if they still fit the game."""


class Brought(msgspec.Struct, array_like=True):
    """A copy of a host's set, so that no change to the original can reach a match."""

    set_id: int
    items: Sequence[Item]


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return "".join(lines)


def csv_rows(text: str) -> list[list[str]]:
    """Of what `Content.write` wrote, where no cell has a line break."""
    return list(csv.reader(text.splitlines()))
