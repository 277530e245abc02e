"""Splits text into rows of cells, as a spreadsheet saves or copies it."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.content import BadContent
from engine.phrases import Phrase, phrase
from engine.refusals import Refusal
from engine.scene.names import in_english
from engine.scene.runtime.inputs import clean_text

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_FENCE = re.compile(r"```\w*")  # around what is copied from a chat or a Markdown file
_ASIDE = re.compile(r"\(.*|[\W_]")
_UNPAIRED = phrase(
    "A cell starts with a quotation mark and does not end with one. "
    "Put the whole cell in quotation marks, and double those inside it."
)
_QUOTED = 30  # characters of a cell, in a message about it


class SheetRow(NamedTuple):
    number: int  # as the spreadsheet shows it, so a line break in a cell adds none
    cells: list[str]


def sheet_rows(text: str, separator: str, *, strict_after: int | None = 0) -> Iterator[SheetRow]:
    """Those that are not empty. Past row `strict_after`, unpaired quotes are an error."""
    lines, start, number = _LINE.findall(text), 0, 0
    while start < len(lines):
        first, rest = start, (lines[at] for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                start, number = first + reader.line_num, number + 1
                if (joined := "".join(cells).strip()) and not _FENCE.fullmatch(joined):
                    yield SheetRow(number, cells)
        except csv.Error:
            start, number = start + 1, number + 1
            # A spreadsheet copies a cell that merely starts with a quote as it is, between tabs.
            if strict_after is not None and number > strict_after and separator != "\t":
                raise BadContent(in_row(number, _UNPAIRED)) from None
            yield SheetRow(number, lines[start - 1].split(separator))


def checked_cell(cell: str, limit: int, check_text: Callable[[str], None]) -> str:
    """As one line. Raises `ValueError`, with a sentence for the host."""
    text = clean_text(cell, limit + 2)  # what is cut may end with a space, which goes too
    if len(text) > limit:
        raise ValueError(
            phrase(
                "“{start}…” is longer than {limit} characters.", start=text[:_QUOTED], limit=limit
            )
        )
    try:
        check_text(text)
    except Refusal:
        raise ValueError(
            phrase("“{text}” has a word that is not allowed on this site.", text=text)
        ) from None
    return text


def in_row(number: int, problem: Phrase | ValueError) -> Phrase:
    """An author's check raises with a text, which the game's catalogue may have."""
    if isinstance(problem, ValueError):
        said = next(iter(problem.args), None)
        problem = said if isinstance(said, Phrase) else Phrase(in_english(str(problem)))
    return phrase("Row {row}: {problem}", row=number, problem=problem)


def column_key(name: str) -> str:
    """The same for "Wrong answer 1", "WRONG_ANSWER1" and "Wrong answer 1 (optional)"."""
    return _ASIDE.sub("", unicodedata.normalize("NFKC", name[:100])).casefold()


def left_out(names: list[str]) -> list[Phrase]:
    """The note for columns that the game has no use for."""
    listed = ", ".join(f"“{clean_text(each, _QUOTED)}”" for each in names[:10])
    return [phrase("These columns were left out: {names}.", names=listed)] if names else []
