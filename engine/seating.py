"""Getting into a lobby, being away from it, playing in it and going.

Every door to a seat passes `_check_seat`, and every way out passes `remove`.
"""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from engine.clock import MINUTE, SECOND
from engine.lobby import Lobby
from engine.names import name_key
from engine.refusals import Refusal
from engine.roster import Member, Person

GRACE = 30 * SECOND
WAITING_GRACE = 10 * MINUTE  # in a private lobby between matches: phones lock while people talk
SEATLESS_HOST_GRACE = 120 * MINUTE  # a teacher's laptop sleeps through a lesson
IDLE_WARNING = 3 * MINUTE
IDLE_LIMIT = 4 * MINUTE
EMOTE_GAP = SECOND
MAX_SPECTATORS = 2000


def join(
    lobby: Lobby, person: Person, token: str, *, watching: bool = False, hosting: bool = False
) -> Member:
    """Let someone in. The same token again finds the same member."""
    _check_open(lobby)
    if member := lobby.roster.holder(token):
        return member
    host = lobby.host
    if watching and host and host.watching and host.away_since is not None:  # noqa: SIM102
        if host.person.identity == person.identity:  # the big screen's tab was closed
            lobby.roster.rekey(host, token)
            return host
    if not (watching and person.staff):  # an admin can look into any lobby
        _check_welcome(lobby, person)
    if not watching:
        _check_seat(lobby, person)
    elif len(lobby.roster.watchers) >= MAX_SPECTATORS:
        raise Refusal("LOBBY_FULL", "That lobby has as many spectators as it can take.")
    member, *renamed = lobby.roster.add(person, token, watching=watching)
    if hosting:
        lobby.state.host = member.id
    _arrive(lobby, member, renamed)
    return member


def resume(lobby: Lobby, token: str) -> Member:
    """Find the member whose token this is."""
    _check_open(lobby)
    if (member := lobby.roster.holder(token)) is None:
        raise Refusal("PLAYER_GONE")
    return member


def sit(lobby: Lobby, member: Member, person: Person) -> None:
    if member.watching:
        if member is not lobby.host:
            _check_welcome(lobby, person)
        _check_seat(lobby, person)
        lobby.match.exit(member)
        lobby.news.lobby = True
        _arrive(lobby, member, lobby.roster.seat(member, person)[1:])


def disconnect(lobby: Lobby, member: Member) -> None:
    if member.away_since is None:
        lobby.roster.set_away(member, lobby.now)
        lobby.match.set_away(member, True)
        lobby.news.change([member])


def connect(lobby: Lobby, member: Member, *, standing_still: bool) -> None:
    """A socket has the member now. Unless it is the one that had them before, they stop."""
    if member.away_since is not None:
        lobby.roster.set_away(member, None)
        lobby.news.change([member])
    elif standing_still:
        lobby.match.set_away(member, True)
    lobby.match.set_away(member, False)
    lobby.news.fresh.add(member.id)


def remove(lobby: Lobby, member: Member, why: Refusal) -> None:
    """Free the seat, the name and the token. The token is refused with `why` from now on."""
    if lobby.phase == "ABANDONED":
        return
    expelled = why.reason in ("KICKED", "BANNED")
    lobby.match.exit(member, expelled=expelled)
    lobby.roster.remove(member, why)
    lobby.news.lose(member, "kicked" if expelled else "left")
    lobby.unseated.append((member.id, why))
    _keep_host(lobby)
    lobby.advance()


def change_name(lobby: Lobby, member: Member, name: str) -> None:
    if lobby.phase == "ACTIVE" and not lobby.endless:
        raise Refusal("GAME_NOT_ACTIVE", "You can change your name between matches.")
    if lobby.roster.state.generated_names:
        raise Refusal("INVALID_NAME", "The host has chosen generated names.")
    person = replace(member.person, name=name)
    if name_key(name) != name_key(member.name):
        lobby.roster.check_name(person)
    rename(lobby, member, person)


def rename(lobby: Lobby, member: Member, person: Person) -> None:
    lobby.news.change(lobby.roster.rename(member, person))
    lobby.news.lobby = True  # the results and the evening show names too


def steer(lobby: Lobby, member: Member, data: bytes) -> None:
    member.active_at = lobby.now
    if lobby.match.has(member):
        lobby.match.game.steer(member.id, data)


def act(lobby: Lobby, member: Member, action: Mapping[str, Any]) -> None:
    member.active_at = lobby.now
    if lobby.match.has(member):
        lobby.match.game.act(member.id, action)


def emote(lobby: Lobby, member: Member, number: int) -> None:
    member.active_at = lobby.now
    if not member.watching and (
        member.emoted_at is None or lobby.now >= member.emoted_at + EMOTE_GAP
    ):
        member.emoted_at = lobby.now
        lobby.news.tell({"type": "emote", "playerId": member.id, "emote": number})


def follow(lobby: Lobby, member: Member, target: int | None) -> None:
    if not member.watching:
        raise Refusal("BAD_MESSAGE", "Only a spectator can follow a player.")
    followed = lobby.roster.members.get(target or 0)
    if target is not None and (followed is None or followed.watching):
        raise Refusal("PLAYER_NOT_FOUND")
    member.target = target
    lobby.match.game.watch(member.id, target)


def step(lobby: Lobby) -> None:
    """Step the lobby, and see off whoever has been away or idle too long."""
    lobby.step()
    if lobby.roster.away:
        for member in list(lobby.roster.away.values()):
            if lobby.now >= _deadline(lobby, member):
                remove(lobby, member, Refusal("PLAYER_GONE"))
        _keep_host(lobby)
    if lobby.charter.public and not lobby.steps % lobby.match.game.step_rate:
        _unseat_the_idle(lobby)


def _deadline(lobby: Lobby, member: Member) -> int:
    since = member.away_since or 0
    if member.watching:
        return since + (SEATLESS_HOST_GRACE if member.id == lobby.state.host else GRACE)
    if lobby.charter.public:
        return since + GRACE
    if lobby.phase == "ACTIVE":
        return max(since, lobby.state.phase_since) + GRACE
    return since + WAITING_GRACE


def _unseat_the_idle(lobby: Lobby) -> None:
    for member in list(lobby.roster.players.values()):
        idle = lobby.now - member.active_at
        if idle >= IDLE_LIMIT:
            remove(lobby, member, Refusal("IDLE"))
        elif idle >= IDLE_WARNING and not member.warned:
            lobby.news.notice("idle", "Still there? Move, or your seat is freed.", [member.id])
        member.warned = idle >= IDLE_WARNING


def _keep_host(lobby: Lobby) -> None:
    """Pass the powers to the longest-seated player if the host has gone, or is seated and away."""
    host = lobby.host
    if lobby.charter.public or (host and (host.watching or host.away_since is None)):
        return
    if host and lobby.now < (host.away_since or 0) + GRACE:
        return
    seats = [each for each in lobby.roster.members.values() if each.id in lobby.roster.players]
    present = [each for each in seats if each.away_since is None]
    heir = present[0] if present else host or next(iter(seats), None)
    if (heir and heir.id) != lobby.state.host:
        lobby.state.host = heir.id if heir else None
        lobby.news.announce_lobby()


def _arrive(lobby: Lobby, member: Member, renamed: list[Member]) -> None:
    member.active_at = lobby.now
    lobby.match.enter(member)
    lobby.news.change([member, *renamed])
    lobby.news.fresh.add(member.id)
    _keep_host(lobby)
    lobby.advance()


def _check_open(lobby: Lobby) -> None:
    if lobby.phase == "ABANDONED":
        raise Refusal("GAME_NOT_ACTIVE")


def _check_welcome(lobby: Lobby, person: Person) -> None:
    if any(
        each.identity == person.identity or (person.browser and each.browser == person.browser)
        for each in lobby.state.kicked
    ):
        raise Refusal("KICKED")
    if lobby.state.locked:
        raise Refusal("LOBBY_LOCKED")


def _check_seat(lobby: Lobby, person: Person) -> None:
    if len(lobby.roster.players) >= lobby.match.settings.max_players:
        raise Refusal("LOBBY_FULL")
    lobby.roster.check_name(person)
