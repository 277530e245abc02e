"""Scoreboards and bars. Each row is an element, so only the rows that change are sent again."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from engine.scene import properties as check
from engine.scene.layout.controls import ANSWERS
from engine.scene.layout.element import Element, ElementOptions, Tagged, flag, words
from engine.scene.nodes import Node
from engine.scene.players import Player
from engine.scene.properties import Property, optional

Amounts = Mapping[Any, float] | Iterable[tuple[Any, float]]
Pairs = tuple[tuple[Any, float], ...]


def _amount(value: float) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} must be a finite number")
    return float(value)


def _pairs(amounts: Amounts) -> Pairs:
    """A copy, so that later changes to what was given have no effect."""
    pairs = amounts.items() if isinstance(amounts, Mapping) else amounts
    try:
        return tuple([(key, _amount(amount)) for key, amount in pairs])
    except (TypeError, ValueError):
        raise TypeError(f"{amounts!r} must give numbers, as in {{'Red': 3}}") from None


class _Row(Tagged):
    text = words()
    amount = Property(_amount, 0.0)

    def stand_for(self, key: object) -> None:
        if not isinstance(key, Player):
            self.player, self.text = None, key
        elif key is not self.player:  # a board has a row for everyone, and asks at each score
            self.player, self.text = key, ""


class Score(_Row):
    WIRE_KIND = "score"
    place = Property[int, int](int, 0)
    note = words()


class Bar(_Row):
    WIRE_KIND = "bar"
    share = Property[float, float](float, 0.0)  # of the longest
    answer = Property[Any, int | None](optional(int), None)
    state = Property[Any, str | None](optional(str), None)


class _Chart(Element):
    def _check_child(self, child: Node) -> None:
        if not isinstance(child, _Row):
            super()._check_child(child)

    def property_values(self) -> list[object]:
        """Without what its rows show anyway."""
        return [self.name, self.audience, self.hidden_from, self.wire_fields()]


class Scoreboard(_Chart):
    """The `top` places for everyone, and for each other person their own, which only they get."""

    WIRE_KIND = "scoreboard"
    _UNSENT = Element._UNSENT | {"scores", "notes", "top"}
    scores = Property[Amounts | None, Pairs | None](optional(_pairs), None)  # None is the players'
    notes = Property[Mapping[Any, object] | None, dict[Any, object] | None](optional(dict), None)
    top = Property(check.whole(1, 255), 5)
    podium = flag()

    def __init__(
        self,
        scores: Amounts | None = None,
        *,
        top: int = 5,
        podium: bool = False,
        notes: Mapping[Any, object] | None = None,
        **options: Unpack[ElementOptions],
    ) -> None:
        self._top_rows: list[Score] = []
        self._own_rows: dict[int, Score] = {}  # by player
        self._shown: object = None
        super().__init__(scores=scores, top=top, podium=podium, notes=notes, **options)

    def entered_scene(self) -> None:
        super().entered_scene()
        assert self.scene_graph
        self.scene_graph.layout.follow_scores(self)

    def property_changed(self, name: str) -> None:
        super().property_changed(name)
        if self.scene_graph and name in ("scores", "notes", "top"):
            self._shown = None
            self.scene_graph.layout.follow_scores(self)

    def refresh(self, live: Pairs) -> None:
        """Bring the rows up to date, given each player's `score`."""
        scores, reader = live if self.scores is None else self.scores, self._only_reader()
        if (scores, reader) == self._shown:
            return
        self._shown = scores, reader
        ranked = sorted(scores, key=lambda pair: -pair[1])
        if len(self._top_rows) != (count := min(self.top, len(ranked))):
            self.clear()
            self._top_rows, self._own_rows = [self.add(Score()) for _ in range(count)], {}
        spare, self._own_rows, place = self._own_rows, {}, 0
        for index, (key, amount) in enumerate(ranked):
            if not index or amount != ranked[index - 1][1]:
                place = index + 1
            if index < count:
                row = self._top_rows[index]
            elif isinstance(key, Player) and reader in (None, key.id) and not type(key).bot:
                row = spare.pop(key.id) if key.id in spare else self.add(Score(audience=key))
                self._own_rows[key.id] = row
            else:
                continue
            row.stand_for(key)
            if row.place != place or row.amount != amount:
                row.place, row.amount = place, amount
            if self.notes or row.note:
                row.note = self.notes.get(key, "") if self.notes else ""
        for row in spare.values():
            row.remove()

    def _only_reader(self) -> int | None:
        """A board for each of 250 players must not have 250 rows."""
        for each in self.lineage():
            if (only := each.audience) and len(only) == 1 and min(only) > 0:
                return min(only)
        return None


class Bars(_Chart):
    """With `answers` they have the colours and shapes of buttons. `right` is one's index."""

    WIRE_KIND = "bars"
    _HEARS_OPTIONS = True
    _UNSENT = Element._UNSENT | {"counts", "answers", "right"}
    counts = Property[Amounts, Pairs](_pairs, ())
    answers = flag()
    right = Property(optional(check.whole(0, 1000)), None)

    def __init__(
        self,
        counts: Amounts,
        *,
        answers: bool = False,
        right: int | None = None,
        **options: Unpack[ElementOptions],
    ) -> None:
        self._rows: list[Bar] = []
        super().__init__(counts=counts, answers=answers, right=right, **options)

    def property_changed(self, name: str) -> None:
        super().property_changed(name)
        if name not in ("counts", "answers", "right"):
            return
        if len(self._rows) != len(self.counts):
            self.clear()
            self._rows = [self.add(Bar()) for _ in self.counts]
        longest = max((amount for _, amount in self.counts), default=0)
        for index, (row, (key, amount)) in enumerate(zip(self._rows, self.counts, strict=True)):
            row.stand_for(key)
            row.amount, row.share = amount, round(amount / longest, 2) if amount > 0 else 0
            row.answer = index % ANSWERS if self.answers else None
            row.state = "right" if index == self.right else None
