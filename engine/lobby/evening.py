"""A private lobby's score over all its matches. It counts rivals beaten, which suits any game."""

from collections.abc import Container, Sequence

import msgspec

from engine.lobby.outcome import Result
from engine.lobby.roster import Member
from engine.standings import places

KEPT_TALLIES = 250  # and those of every participant


class Tally(msgspec.Struct):
    player: int  # their latest seat
    identity: str
    name: str
    wins: int = 0
    points: int = 0


def add_to_evening(
    evening: list[Tally],
    results: Sequence[Result],
    participants: Container[int],
    sat_out: Sequence[Member],
) -> None:
    """A point for playing and one for each person placed lower. Keeps the best first.

    Whoever `sat_out` in the line gets the average of those who played, rounded down, or what they
    then earned in a seat that came free, if that is more.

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
    earned = {
        it.player: Tally(it.player, it.identity, it.name, it.won, 1 + behind[it.place])
        for it in people
    }
    average = sum(each.points for each in earned.values()) // max(len(earned), 1)
    for member in sat_out:
        own = earned.setdefault(member.id, Tally(member.id, member.person.identity, member.name))
        own.points = max(own.points, average)
    by_seat = {tally.player: tally for tally in evening}
    vacated = {tally.identity: tally for tally in evening if tally.player not in participants}
    for new in earned.values():
        tally = by_seat.get(new.player) or vacated.pop(new.identity, None)
        if tally is None:
            evening.append(tally := Tally(new.player, new.identity, new.name))
        tally.player, tally.name = new.player, new.name
        tally.wins += new.wins
        tally.points += new.points
    evening.sort(key=lambda tally: (-tally.points, -tally.wins))
    evening[KEPT_TALLIES:] = [it for it in evening[KEPT_TALLIES:] if it.player in participants]


def evening_places(evening: Sequence[Tally]) -> list[int]:
    return places((tally.points, tally.wins) for tally in evening)
