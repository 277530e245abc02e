"""How long a seat is held for someone who is away or idle."""

from math import inf

from engine.lobby import seating
from engine.lobby.clock import MINUTE, SECOND
from engine.lobby.core import LobbyCore
from engine.lobby.hosting import choose_host
from engine.lobby.roster import Member
from engine.refusals import Refusal

BRIEF = 8 * SECOND  # a reload on a slow phone takes less; neither game nor players hear of it
GRACE = 30 * SECOND
PRIVATE_GRACE = 10 * MINUTE  # outside a match: phones lock while people talk
DESERTED_GRACE = 30 * MINUTE  # in a match that every player is away from; as long as any race
BIG_SCREEN_GRACE = 120 * MINUTE  # a teacher's laptop sleeps through a lesson
SITTING_OUT_GRACE = 60 * MINUTE  # a phone stays locked through a long line, and holds no seat
IDLE_WARNING = 3 * MINUTE
IDLE_LIMIT = 4 * MINUTE


class Timeouts:
    """Looks through the absent only when a deadline is due, or may have moved."""

    def __init__(self, lobby: LobbyCore) -> None:
        self._lobby = lobby
        self._next_deadline: float = inf
        self._basis: object = None  # all that the deadlines were worked out from
        self._leaving: list[Member] = []  # the game may let these go on any step

    def enforce(self, *, all_of_them: bool = False) -> None:
        """After each step. Those on idleness and the host can wait for a whole second."""
        lobby = self._lobby
        basis = lobby.roster.revision, lobby.state.phase, lobby.state.phase_since, lobby.state.owner
        if basis != self._basis or lobby.now >= self._next_deadline:
            self._basis = basis
            self._look_through_absent()
        for member in self._leaving:
            if seating.may_go(lobby, member):
                seating.remove(lobby, member, Refusal("PLAYER_GONE"))
        is_due = all_of_them or not lobby.steps % lobby.match.game.step_rate
        if is_due and lobby.phase != "ABANDONED":
            if lobby.config.public:
                _remove_idle(lobby)
            choose_host(lobby)

    def _look_through_absent(self) -> None:
        lobby, absent = self._lobby, self._lobby.roster.away
        away_players = sum(each.is_away and not each.watching for each in absent.values())
        is_deserted = away_players == len(lobby.roster.players)
        self._next_deadline = inf
        for member in list(absent.values()):
            expires_at = _expires_at(lobby, member, is_deserted)
            is_brief = member.presence == "briefly gone"
            missed_at = (member.away_since or 0) + BRIEF if is_brief else inf
            if lobby.now >= expires_at:
                seating.remove(lobby, member, Refusal("PLAYER_GONE"))
            elif lobby.now >= missed_at:
                seating.mark_away(lobby, member, "away")
            self._next_deadline = min(self._next_deadline, expires_at, missed_at)
        self._leaving = [each for each in absent.values() if each.presence == "leaving"]


def _expires_at(lobby: LobbyCore, member: Member, is_deserted: bool) -> float:
    since = member.away_since or 0
    if member.sits_out and member.presence != "leaving":
        return since + SITTING_OUT_GRACE
    if member.watching:
        return since + (BIG_SCREEN_GRACE if member is lobby.owner else GRACE)
    if lobby.config.public or member.presence == "leaving":
        return since + GRACE
    if lobby.phase == "ACTIVE":
        return since + DESERTED_GRACE if is_deserted else inf
    return max(since, member.missed_end_at) + PRIVATE_GRACE


def _remove_idle(lobby: LobbyCore) -> None:
    for member in list(lobby.roster.players.values()):
        idle = lobby.now - member.active_at
        if idle >= IDLE_LIMIT:
            seating.remove(lobby, member, Refusal("IDLE"))
        elif idle >= IDLE_WARNING and not member.warned:
            lobby.changes.notify("idle", "Still there? Move, or your seat is freed.", [member.id])
        member.warned = idle >= IDLE_WARNING
