"""A private lobby's score over all its matches. It counts rivals beaten, which suits any game."""

from collections.abc import Container, Sequence

import msgspec

from engine.lobby.outcome import Result
from engine.standings import places

KEPT_TALLIES = 250  # and those of everyone who has a seat


class Tally(msgspec.Struct):
    player: int  # their latest seat
    identity: str
    name: str
    wins: int = 0
    points: int = 0


def add_to_evening(evening: list[Tally], results: Sequence[Result], seated: Container[int]) -> None:
    """A point for playing and one for each person placed lower. Keeps the best first.

    Someone who leaves and comes back keeps their tally, and counts once in a match. Two tabs of one
    browser that both stay are two people.
    """
    counted = {result.identity for result in results if not result.left}
    people = []
    for result in results:
        if not result.bot and not (result.left and result.identity in counted):
            counted.add(result.identity)
            people.append(result)
    taken = sorted(result.place for result in people)
    behind = {place: len(taken) - index - 1 for index, place in enumerate(taken)}
    by_seat = {tally.player: tally for tally in evening}
    vacated = {tally.identity: tally for tally in evening if tally.player not in seated}
    for result in people:
        tally = by_seat.get(result.player) or vacated.pop(result.identity, None)
        if tally is None:
            evening.append(tally := Tally(result.player, result.identity, result.name))
        tally.player, tally.name = result.player, result.name
        tally.wins += result.won
        tally.points += 1 + behind[result.place]
    evening.sort(key=lambda tally: (-tally.points, -tally.wins))
    evening[KEPT_TALLIES:] = [tally for tally in evening[KEPT_TALLIES:] if tally.player in seated]


def evening_places(evening: Sequence[Tally]) -> list[int]:
    return places((tally.points, tally.wins) for tally in evening)
