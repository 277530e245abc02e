"""Teams in a private lobby's waiting room. What it shows is what the match is played with.

The lobby moves people, on its roster. The game follows with its warm-up, and places its own bots.
"""

import random

from engine.lobby.match import Match
from engine.lobby.roster import Member, Roster
from engine.teams import even_out


def settle(match: Match, roster: Roster) -> None:
    """Even the teams out, and leave none without an opponent."""
    if not match.team_count:
        return
    people = {each.id: each for each in roster.seated()}
    even_out(match, people, match.team_count)
    if is_unopposed(roster, [each.team for each in people.values()]):
        moved = min(reversed(people.values()), key=lambda each: each.picked)
        moved.picked = moved.keeps_team = False
        even_out(match, people, match.team_count)


def is_unopposed(roster: Roster, teams: list[int]) -> bool:
    """Given each person's team. Bots always join the smallest."""
    has_bots = any(each.bot for each in roster.members.values())
    return len(teams) > 1 and len(set(teams)) == 1 and not has_bots


def pick(match: Match, roster: Roster, member: Member, team: int) -> None:
    """Nobody else moves for it: they may be the very friend whom this one came to join."""
    member.picked = True
    for each in roster.players.values():
        each.keeps_team = True
    match.set_team(member.id, team)
    settle(match, roster)


def shuffle(match: Match, roster: Roster, rng: random.Random) -> None:
    """Even teams, in which not everyone has the same team-mates as before, if that can be."""
    people, count = roster.seated(), match.team_count
    before = {frozenset(it.id for it in people if it.team == n + 1) for n in range(count)}
    rng.shuffle(people)
    if len(people) > count and frozenset(it.id for it in people[::count]) in before:
        people[0], people[1] = people[1], people[0]
    for member in roster.participants.values():
        member.picked = member.keeps_team = False
    for place, member in enumerate(people):
        match.set_team(member.id, place % count + 1)


def carry_over(roster: Roster, count: int) -> None:
    """Before a match is made. Teams last through other games, until one has another number."""
    if count and count != roster.state.team_count:
        if roster.state.team_count:
            for member in roster.participants.values():
                member.last_team, member.picked, member.keeps_team = 0, False, False
        roster.state.team_count = count
    for member in roster.players.values():
        member.team = member.last_team if count else 0
