"""A table with named columns. Its header says which separator it has, so nothing is guessed."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from engine.content import BadContent, Reading, csv_text
from engine.phrases import phrase
from engine.scene.callbacks import check_callback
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

TableRow = dict[str, str]
GivenRow = Mapping[str, object] | Sequence[object]  # by the columns' names, or in their order

MAX_ROWS = 5000  # a quiz has tens, and a teacher's bank for a whole year about a thousand
_SEPARATORS = "\t,;|"
_HEADER_WITHIN_ROWS, _HEADER_WITHIN_COLUMNS = 30, 100
_RULE = re.compile(r"[\s:]*---[-\s:]*")  # under the header of a Markdown table
_TOO_MANY_CELLS = phrase(
    "It has more cells than the header. "
    "If a text holds the character that separates cells, put quotation marks around it."
)


class _Header(NamedTuple):
    separator: str
    row: SheetRow
    names: list[str | None]  # for each cell, the game's column


class Table(DeclaredContent[TableRow]):
    """`cards = Table(["Front", "Back"], {"Spanish": TEXT})`. A game reads `self.cards`."""

    def __init__(
        self,
        columns: Sequence[str],
        sets: Mapping[str, str | Sequence[GivenRow]],
        *,
        optional: Sequence[str] = (),
        check: Callable[[TableRow], object] = lambda row: None,
        example: Sequence[GivenRow] = (),
        at_least: int = 1,
        max_length: int = 300,
        translated: bool = False,
        by_language: ByLanguage | None = None,
    ) -> None:
        self.required, self.optional = tuple(columns), tuple(optional)
        self.columns = self.required + self.optional
        self._by_key = {column_key(each): each for each in self.columns}
        is_text = isinstance(columns, str) or isinstance(optional, str)
        if is_text or not columns or len(self._by_key.keys() - {""}) < len(self.columns):
            raise ValueError("A table's columns are a list of different names, as in ['Front'].")
        check_callback(check, "row")
        self._check, self._example = check, example
        self._at_least, self._max_length = max(at_least, 1), max_length
        super().__init__(sets, translated, by_language)

    def read(self, text: str, check_text: CheckText = allow_all) -> Reading:
        header = self._find_header(text)
        # The title above the header need not be well quoted.
        rows = sheet_rows(text, header.separator, strict_after=header.row.number)
        below = list(islice((it for it in rows if it.number > header.row.number), MAX_ROWS + 1))
        if len(below) > MAX_ROWS:
            raise BadContent(phrase("A table can have at most {most} rows.", most=MAX_ROWS))
        items, problems = [], []
        for number, cells in below:
            if cells != header.row.cells and not _RULE.fullmatch("".join(cells)):
                try:
                    items.append(self._row(header, cells, check_text))
                except ValueError as error:
                    problems.append(in_row(number, error))
            if len(problems) == MAX_PROBLEMS:
                break
        if problems:
            raise BadContent(*problems)
        if len(items) < self._at_least:
            raise BadContent(
                phrase(
                    "Rows under the header: {found}. The game needs {least}.",
                    found=len(items),
                    least=self._at_least,
                )
            )
        unused = zip(header.row.cells, header.names, strict=False)
        return Reading(
            items, left_out([cell for cell, name in unused if cell.strip() and not name])
        )

    def write(self, items: Sequence[GivenRow]) -> str:
        rows = (
            [it.get(name, "") for name in self.columns] if isinstance(it, Mapping) else it
            for it in items
        )
        return csv_text([self.columns, *rows])

    def example(self) -> str:
        return self.write(self._example)

    def _find_header(self, text: str) -> _Header:
        candidates = (
            _Header(separator, row, self._names(row.cells))
            for separator in _SEPARATORS
            for row in islice(sheet_rows(text, separator, strict_after=None), _HEADER_WITHIN_ROWS)
        )
        best = max(candidates, key=lambda it: len({*it.names} & {*self.required}), default=None)
        if best is None or not any(best.names):
            raise BadContent(
                phrase(
                    "No row names the columns. Start with a row of these: {names}.",
                    names=", ".join(self.columns),
                )
            )
        problems = [
            phrase("The header has no column “{name}”.", name=name)
            for name in self.required
            if name not in best.names
        ] + [
            phrase("Two columns are called “{name}”. Rename or remove one.", name=name)
            for name in self.columns
            if best.names.count(name) > 1
        ]
        if problems:
            raise BadContent(*(in_row(best.row.number, each) for each in problems))
        return best

    def _names(self, cells: list[str]) -> list[str | None]:
        return [self._by_key.get(column_key(each)) for each in cells[:_HEADER_WITHIN_COLUMNS]]

    def _row(self, header: _Header, cells: list[str], check_text: CheckText) -> TableRow:
        if "".join(cells[len(header.row.cells) :]).strip():
            raise ValueError(_TOO_MANY_CELLS)
        row = dict.fromkeys(self.columns, "")
        for name, cell in zip(header.names, cells, strict=False):
            if name and cell:
                row[name] = checked_cell(cell, self._max_length, check_text)
        if empty := next((name for name in self.required if not row[name]), None):
            raise ValueError(phrase("“{name}” is empty.", name=empty))
        self._check(dict(row))
        return row
