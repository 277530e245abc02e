"""Who has the host's powers in a private lobby.

They are the *owner's*: the creator, or whoever was handed them. While the owner is away or idle,
the earliest participant who is not stands in. A creator who has left owns it again on returning.
A public lobby has no host, but its game is told of one: its longest-seated active player.
"""

from engine.lobby.clock import MINUTE, SECOND
from engine.lobby.core import LobbyCore
from engine.lobby.roster import Member
from engine.refusals import Refusal

HOST_AWAY = 30 * SECOND
HOST_IDLE = 3 * MINUTE  # also how long a big screen may be away: its pupils should not soon host


def choose_host(lobby: LobbyCore) -> None:
    if lobby.config.public:
        _tell_game(lobby, _longest_seated(lobby))
        return
    state, owner, host = lobby.state, lobby.owner, lobby.host
    if owner is None or owner.person.identity != state.creator:
        people = (each for each in lobby.roster.people() if each.presence != "leaving")
        owner = next((each for each in people if each.person.identity == state.creator), owner)
    if owner and _can_host(lobby, owner):
        host = owner
    elif not (host and _can_host(lobby, host)):
        staying = (it for it in lobby.roster.people() if it.presence != "leaving")
        seats = [each for each in staying if each.is_participant]
        present = [each for each in seats if each.presence == "here"]
        active = [each for each in present if _can_host(lobby, each)]
        idle_host = host if host and host.presence == "here" else None
        host = next(filter(None, [*active, idle_host, *present, host, owner, *seats]), None)
    if owner is None and host and state.creator is None:
        state.creator = host.person.identity
    elif host is None:  # a pinned lobby has emptied
        state.creator = None
    _appoint(lobby, owner or host, host)


def give_ownership(lobby: LobbyCore, member: Member) -> None:
    lobby.state.creator, member.active_at = member.person.identity, lobby.now
    _appoint(lobby, member, member)


def make_big_screen(lobby: LobbyCore, member: Member) -> None:
    if not member.screen:
        member.screen = True
        lobby.changes.lobby_changed(urgent=True)
        lobby.changes.request_keyframes([member.id])  # its page makes a new renderer


def authorise(lobby: LobbyCore, member: Member) -> None:
    """Sending a host's command is activity, so an idle owner has the powers back by using them."""
    if member is not lobby.host and member is not lobby.owner:
        raise Refusal("NOT_HOST")
    member.active_at = lobby.now
    choose_host(lobby)


def _can_host(lobby: LobbyCore, member: Member) -> bool:
    away_for = 0 if member.away_since is None else lobby.now - member.away_since
    if not member.is_participant:  # nobody touches a big screen, so it is never idle
        return away_for < HOST_IDLE
    is_looking_on = member.sits_out and lobby.phase == "ACTIVE"
    return away_for < HOST_AWAY and (is_looking_on or lobby.now - member.active_at < HOST_IDLE)


def _longest_seated(lobby: LobbyCore) -> Member | None:
    seats = lobby.roster.players.values()
    active = (each for each in seats if not each.is_away and _can_host(lobby, each))
    return next(active, None) or next(iter(seats), None)


def _tell_game(lobby: LobbyCore, host: Member | None) -> None:
    lobby.state.game_host = host.id if host else None
    lobby.match.set_host(lobby.state.game_host)


def _appoint(lobby: LobbyCore, owner: Member | None, host: Member | None) -> None:
    if owner and not owner.is_participant:
        make_big_screen(lobby, owner)
    _tell_game(lobby, host)
    chosen = owner.id if owner else None, host.id if host else None
    if chosen != (lobby.state.owner, lobby.state.host):
        lobby.state.owner, lobby.state.host = chosen
        lobby.changes.lobby_changed(urgent=True)
