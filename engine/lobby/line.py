"""Who plays and who sits out, in a private lobby that has more people than seats.

Every participant holds a numbered turn, and the lowest turns have the seats. Playing a match sends
you to the back, so among those who stay, nobody plays twice before everyone has played once.
Someone who is away is passed over, and keeps their turn.
"""

from collections.abc import Collection

from engine.lobby.changes import PendingChanges
from engine.lobby.config import MatchConfig
from engine.lobby.match import Match
from engine.lobby.roster import Member, Roster

MAX_SITTING_OUT = 500  # twice the largest Quiz. Each of them is sent the whole line


def by_turn(roster: Roster) -> list[Member]:
    """The participants who want to play."""
    willing = (each for each in roster.participants.values() if not each.passes)
    return sorted(willing, key=lambda each: (each.turn, each.id))


def line(roster: Roster) -> list[Member]:
    return [each for each in by_turn(roster) if each.sits_out]


def contenders(roster: Roster) -> list[Member]:
    """Those who could have a seat in the next match, by turn."""
    return [each for each in by_turn(roster) if not (each.sits_out and each.is_away)]


def due(roster: Roster, seats: int, *, keep_seated: bool = False) -> list[Member]:
    """Those who should have the seats."""
    ranked = sorted(contenders(roster), key=lambda it: (it.is_away, keep_seated and it.sits_out))
    return ranked[:seats]


def wanted_seats(roster: Roster, last: Match, new: MatchConfig) -> int:
    """Unless the host chose a number, another game gets seats for all, as far as it can."""
    if "maxPlayers" in new.chosen:
        return 0
    old = last.state.config
    is_same = (new.mode, new.preset) == (old.mode, old.preset)
    room = last.settings.max_players if is_same else max(len(roster.players), new.most_seats)
    return min(len(by_turn(roster)), room)


def owed_points(roster: Roster, seats: int) -> list[int]:
    """As a match starts: all in the line, but for those who are away on their own turn."""
    in_order = enumerate(by_turn(roster))
    return [it.id for place, it in in_order if it.sits_out and not (it.is_away and place < seats)]


def end_turns(roster: Roster, sat_out: Collection[int], played: Collection[int]) -> None:
    """A seat that came free during the match does not use up a turn. Passing one does."""
    for member in sorted(roster.participants.values(), key=lambda each: (each.turn, each.id)):
        if member.id not in sat_out and (member.id in played or member.passes):
            roster.send_to_back(member)


def fill_free_seats(roster: Roster, changes: PendingChanges, match: Match) -> None:
    free = max(match.settings.max_players - len(roster.players), 0)
    waiting = [each for each in contenders(roster) if each.sits_out]
    seat_only([*roster.players.values(), *waiting[:free]], roster, changes, match)


def seat_only(
    chosen: Collection[Member], roster: Roster, changes: PendingChanges, match: Match | None
) -> None:
    """Everyone else sits out. There is no `match` to tell while one is being replaced."""
    ids = {each.id for each in chosen}
    leaving = [each for each in roster.seated() if each.id not in ids]
    for member in (*leaving, *(each for each in chosen if each.sits_out)):
        if match:
            match.exit(member)
        changes.member_gone(member, "sitsOut")
        roster.move(member, sits_out=not member.sits_out)
        if match:
            if member.picked and match.team_count and not (member.sits_out or match.state.started):
                member.team = member.last_team
            match.enter(member)
        changes.members_changed(member)
        changes.request_keyframes([member.id])
