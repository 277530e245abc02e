"""The one rule for places and winners, in every game. `static/games/standings.js` is its twin.

The highest score is first, and equals share a place. A team's members all take the team's place.
Whoever is first wins, unless nobody scored. Whoever was kicked comes after all the others.
"""

from collections.abc import Container, Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from engine.game import Score, Team

Ranked = TypeVar("Ranked", Score, Team)


def places(best_first: Iterable[object]) -> list[int]:
    """For each, one more than the number of those who are strictly ahead."""
    first_at: dict[object, int] = {}
    return [first_at.setdefault(each, position) for position, each in enumerate(best_first, 1)]


def rank(
    scores: Sequence[Score], teams: Sequence[Team] = (), kicked: Container[int] = ()
) -> tuple[list[Score], list[Team]]:
    """Both best first, with `place` and `won` set. A team that has no members is left out."""
    ranked, ranked_teams = _rank([each for each in scores if each.player not in kicked], teams)
    last = len(ranked_teams or ranked) + 1
    out = [replace(each, place=last, won=False) for each in scores if each.player in kicked]
    return ranked + out, ranked_teams


def _rank(scores: Sequence[Score], teams: Sequence[Team]) -> tuple[list[Score], list[Team]]:
    ranked = _by_score(scores)
    if not teams:
        return ranked, []
    members: dict[int, list[Score]] = {}
    for score in ranked:
        members.setdefault(score.team, []).append(score)
    ranked_teams = _by_score([team for team in teams if team.id in members])
    return [
        replace(score, place=team.place, won=team.won)
        for team in ranked_teams
        for score in members[team.id]
    ], ranked_teams


def _by_score(entries: Sequence[Ranked]) -> list[Ranked]:
    ordered = sorted(entries, key=lambda each: -each.score)
    scores: list[int] = [each.score for each in ordered]
    nothing = min([0, *scores])  # where scores go below zero, losing least is a win
    return [
        replace(each, place=place, won=place == 1 and each.score > nothing)
        for each, place in zip(ordered, places(scores), strict=True)
    ]
