"""A list of words, which a host may type, paste or upload in almost any layout."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from engine.content import BadContent, Reading, csv_text
from engine.phrases import Phrase, phrase
from engine.scene.content.declared import (
    MAX_PROBLEMS,
    ByLanguage,
    CheckText,
    DeclaredContent,
    allow_all,
)
from engine.scene.content.sheets import (
    SheetRow,
    checked_cell,
    column_key,
    in_row,
    left_out,
    sheet_rows,
)

MAX_WORDS = 20_000  # skribbl.io's own English list has about 3,700
_HEADER, _HEADER_WITHIN_ROWS = "Word", 4
_SEPARATORS = ",;|，、；،؛"
_QUOTED = re.compile(r'"[^"]*"')
_BULLET = re.compile(r"^(?:[-*•]|\d{1,5}[.)]) ")
_EXAMPLE = ("lighthouse", "ice cream", "penguin", "birthday cake", "volcano")


class WordList(DeclaredContent[str]):
    """`words = WordList({"Animals": "cat, dog, owl"})`. A game reads `self.words`."""

    def __init__(
        self,
        sets: Mapping[str, str | Sequence[str]],
        *,
        at_least: int = 1,
        max_length: int = 40,
        translated: bool = False,
        by_language: ByLanguage | None = None,
    ) -> None:
        self._at_least, self._max_length = max(at_least, 1), max_length
        super().__init__(sets, translated, by_language)

    def read(self, text: str, check_text: CheckText = allow_all) -> Reading:
        rows = list(islice(sheet_rows(text, _separator(text)), MAX_WORDS + _HEADER_WITHIN_ROWS + 1))
        rows, notes = _under_header(rows)
        cells = ((row.number, cell) for row in rows for cell in row.cells if cell.strip())
        if len(found := list(islice(cells, MAX_WORDS + 1))) > MAX_WORDS:
            raise BadContent(phrase("A list can have at most {most} words.", most=MAX_WORDS))
        words: dict[str, str] = {}
        problems, repeats = [], 0
        for number, cell in found:
            try:
                if word := checked_cell(_BULLET.sub("", cell), self._max_length, check_text):
                    repeats += word.casefold() in words
                    words.setdefault(word.casefold(), word)
            except ValueError as error:
                problems.append(in_row(number, error))
            if len(problems) == MAX_PROBLEMS:
                break
        if problems:
            raise BadContent(*problems)
        if len(words) < self._at_least:
            raise BadContent(
                phrase(
                    "Different words in this list: {found}. The game needs {least}.",
                    found=len(words),
                    least=self._at_least,
                )
            )
        if repeats:
            notes.append(phrase("Repeated words that were left out: {repeats}.", repeats=repeats))
        return Reading(list(words.values()), notes)

    def write(self, items: Sequence[str]) -> str:
        return csv_text([each] for each in (_HEADER, *items))

    def example(self) -> str:
        return self.write(_EXAMPLE)


def _separator(text: str) -> str:
    """A tab is never part of a word. Otherwise it is the commonest outside quotation marks."""
    return "\t" if "\t" in text.strip() else max(_SEPARATORS, key=_QUOTED.sub("", text).count)


def _under_header(rows: list[SheetRow]) -> tuple[list[SheetRow], list[Phrase]]:
    """If a column is headed "Word", only that is read. Else every cell is a word."""
    for place, (number, cells) in enumerate(rows[:-1][:_HEADER_WITHIN_ROWS]):
        keys = [column_key(each).removesuffix("s") for each in cells[:100]]
        if (header := column_key(_HEADER)) in keys:
            at = keys.index(header)
            notes = left_out([it for n, it in enumerate(cells) if n != at and it.strip()])
            if place:
                notes.append(
                    phrase("What is above the header in row {row} was left out.", row=number)
                )
            return [SheetRow(n, each[at : at + 1]) for n, each in rows[place + 1 :]], notes
    return rows, []
