"""Splits text into rows of cells, as a spreadsheet saves or copies it."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from engine.content import BadContent
from engine.scene.runtime.inputs import clean_text

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_ASIDE = re.compile(r"\(.*|[\W_]")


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
                if "".join(cells).strip():
                    yield SheetRow(number, cells)
        except csv.Error:
            start, number = start + 1, number + 1
            # A spreadsheet copies a cell that merely starts with a quote as it is, between tabs.
            if strict_after is not None and number > strict_after and separator != "\t":
                raise BadContent(
                    f"Row {number}: A cell starts with a quotation mark and does not end with one. "
                    "Put the whole cell in quotation marks, and double those inside it."
                ) from None
            yield SheetRow(number, lines[start - 1].split(separator))


def clean_cell(cell: str, limit: int) -> str:
    """One line. If it is too long, enough is left to show that."""
    return clean_text(cell, limit + 2)


def column_key(name: str) -> str:
    """The same for "Wrong answer 1", "WRONG_ANSWER1" and "Wrong answer 1 (optional)"."""
    return _ASIDE.sub("", unicodedata.normalize("NFKC", name[:100])).casefold()


def left_out(names: list[str]) -> list[str]:
    """The note for columns that the game has no use for."""
    listed = ", ".join(f"“{clean_cell(each, 40)}”" for each in names[:10])
    return [f"These columns were left out: {listed}."] if names else []
