"""A private lobby's running score, which means the same in every game: rivals outlasted."""

from collections.abc import Sequence

import msgspec

from engine.names import name_key
from engine.reports import Result

KEPT_TALLIES = 250


class Tally(msgspec.Struct):
    name: str
    wins: int = 0
    points: int = 0


def add_to_evening(evening: dict[str, Tally], results: Sequence[Result]) -> None:
    """A point for playing and one for each person placed lower. Keeps the best first."""
    people = [result for result in results if not result.bot]
    places = sorted(result.place for result in people)
    behind = {place: len(places) - index - 1 for index, place in enumerate(places)}
    for result in people:
        tally = evening.setdefault(name_key(result.name), Tally(result.name))
        tally.wins += result.won
        tally.points += 1 + behind[result.place]
    ranking = sorted(evening.items(), key=lambda item: (-item[1].points, -item[1].wins))
    evening.clear()
    evening.update(ranking[:KEPT_TALLIES])
