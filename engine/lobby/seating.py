"""Who may come in, and how they go. `roster.TRANSITIONS` has a member's presence.

A seat belongs to a person: whoever joins gets their own absent seat back, and a token is only one
tab's key to it. Every new participant passes `_check_room`, and every way out `_unseat`.
"""

from msgspec.structs import replace

from engine.lobby.core import LobbyCore
from engine.lobby.hosting import choose_host, give_ownership
from engine.lobby.line import MAX_SITTING_OUT
from engine.lobby.roster import Member, Person, Presence
from engine.lobby.saved import only_in
from engine.refusals import Refusal

MAX_SPECTATORS = 2000


def admit(
    lobby: LobbyCore, token: str, person: Person, *, watching: bool, as_host: bool, wait: bool
) -> Member:
    """With `wait`, someone for whom there is no seat joins the line."""
    person, absent = _needed(lobby, person), list(lobby.roster.away.values())
    if own := [each for each in absent if _is_own(lobby, each, person, watching)]:
        latest = max(own, key=lambda it: (it.person.name == person.name, it.away_since or 0))
        return _reclaim(lobby, latest, token, person)
    if not (watching and person.staff):  # an admin can look into any lobby
        _check_not_kicked(lobby, person)
    # A guest who signed in, and then disowned what they had played.
    same_browser = (it for it in absent if person.browser and it.person.browser == person.browser)
    if former := next((it for it in same_browser if _can_replace(lobby, it, watching)), None):
        as_host, watching = former is lobby.owner, not former.is_participant
        _unseat(lobby, former, Refusal("SIGNED_OUT"))
    elif watching:
        if not person.staff:
            _check_unlocked(lobby, person)
        if len(lobby.roster.spectators) >= MAX_SPECTATORS:
            raise Refusal("LOBBY_FULL", "That lobby has as many spectators as it can take.")
    else:
        _check_unlocked(lobby, person)
        _check_room(lobby, person, wait)
    sits_out = not watching and _is_full(lobby)
    earlier_id = None if watching or sits_out else lobby.match.leaver_id(person)
    member, *renamed = lobby.roster.add(
        person, token, earlier_id, watching=watching, sits_out=sits_out
    )
    member.turn = former.turn if former else member.turn
    lobby.match.enter(member)
    if as_host:
        give_ownership(lobby, member)
    _arrive(lobby, member, renamed)
    return member


def seat_spectator(lobby: LobbyCore, member: Member, person: Person, *, wait: bool) -> None:
    person, is_owner = _needed(lobby, person), member is lobby.owner
    if not is_owner:
        _check_not_kicked(lobby, person)
        _check_unlocked(lobby, person)
    _check_room(lobby, person, wait)
    lobby.match.exit(member)
    lobby.changes.member_gone(member, "left")
    sits_out = _is_full(lobby)
    earlier_id = None if sits_out else lobby.match.leaver_id(person)
    _, *renamed = lobby.roster.seat(member, person, earlier_id, sits_out=sits_out)
    lobby.match.enter(member)
    if is_owner:
        lobby.state.owner = member.id
    _arrive(lobby, member, renamed)


def disconnect(lobby: LobbyCore, member: Member) -> None:
    if member.presence == "here":
        lobby.roster.set_presence(member, "briefly gone", lobby.now)
        lobby.match.set_away(member, False)  # which stops them


def connect(lobby: LobbyCore, member: Member, *, new_socket: bool) -> None:
    """A new socket starts standing still."""
    if new_socket or member.presence != "here":
        lobby.match.set_away(member, False)
    if member.presence != "here":
        if member.is_away:
            lobby.changes.members_changed(member)
        lobby.roster.set_presence(member, "here", lobby.now)
        if not lobby.config.public:  # in public, a tab that only reconnects is still idle
            member.active_at = lobby.now
        choose_host(lobby)
    lobby.changes.request_keyframes([member.id])


def leave(lobby: LobbyCore, member: Member) -> None:
    """Someone whom the game will not let go yet stands still, as if their socket had dropped."""
    disconnect(lobby, member)
    if may_go(lobby, member):
        remove(lobby, member, Refusal("PLAYER_GONE"))
        return
    mark_away(lobby, member, "leaving")
    lobby.roster.rekey(member, f"left {member.id}", Refusal("PLAYER_GONE"))
    lobby.output.removed.append((member.id, Refusal("PLAYER_GONE")))
    choose_host(lobby)


def remove(lobby: LobbyCore, member: Member, why: Refusal) -> None:
    """Free the seat, the name and the token. The token is refused with `why` from now on."""
    if lobby.phase != "ABANDONED":
        _unseat(lobby, member, why)
        choose_host(lobby)
        lobby.advance()


def rename(lobby: LobbyCore, member: Member, person: Person) -> None:
    lobby.changes.members_changed(*lobby.roster.rename(member, person))
    if member.name:
        lobby.chat.rename(member.id, member.name)
    if lobby.state.results or lobby.state.evening:  # which show names too
        lobby.changes.lobby_changed()


def _needed(lobby: LobbyCore, person: Person) -> Person:
    return only_in(lobby.match.mode.name, person) if lobby.config.public else person


def _is_own(lobby: LobbyCore, member: Member, person: Person, watching: bool) -> bool:
    """A big screen is also reopened by its code, but only in its own browser."""
    if member.person.identity != person.identity:
        return False
    is_big_screen = member is lobby.owner and member.person.browser == person.browser
    return not watching if member.is_participant else watching or is_big_screen


def _can_replace(lobby: LobbyCore, member: Member, watching: bool) -> bool:
    return not watching if member.is_participant else member is lobby.owner


def _reclaim(lobby: LobbyCore, member: Member, token: str, person: Person) -> Member:
    lobby.roster.rekey(member, token, Refusal("DISPLACED"))
    member.reclaimed, member.active_at = True, lobby.now
    if member.presence == "leaving":  # they had given the name up
        rename(lobby, member, person)
    else:
        member.person = replace(person, name=member.person.name, look=member.person.look)
    return member


def mark_away(lobby: LobbyCore, member: Member, presence: Presence) -> None:
    lobby.roster.set_presence(member, presence, lobby.now)
    lobby.match.set_away(member, True)
    lobby.changes.members_changed(member)


def may_go(lobby: LobbyCore, member: Member) -> bool:
    match = lobby.match
    return not (match.has(member.id) and lobby.roster.connected) or match.game.can_leave(member.id)


def _arrive(lobby: LobbyCore, member: Member, renamed: list[Member]) -> None:
    member.active_at = lobby.now
    lobby.changes.members_changed(member, *renamed)
    if lobby.chat.is_silenced(member.person):
        lobby.changes.lobby_changed(urgent=True)
    if member.name:  # a spectator may have written under another
        lobby.chat.rename(member.id, member.name)
    lobby.changes.request_keyframes([member.id])
    choose_host(lobby)
    lobby.advance()


def _unseat(lobby: LobbyCore, member: Member, why: Refusal) -> None:
    expelled = why.reason in ("KICKED", "BANNED")
    lobby.match.exit(member, expelled=expelled)
    lobby.roster.remove(member, why)
    lobby.changes.member_gone(member, "kicked" if expelled else "left")
    lobby.output.removed.append((member.id, why))
    lobby.output.save_soon = True


def _check_not_kicked(lobby: LobbyCore, person: Person) -> None:
    if any(
        each.identity == person.identity or (person.browser and each.browser == person.browser)
        for each in lobby.state.kicked
    ):
        raise Refusal("KICKED")


def _check_unlocked(lobby: LobbyCore, person: Person) -> None:
    if lobby.state.locked and person.identity != lobby.state.creator:
        raise Refusal("LOBBY_LOCKED")


def _is_full(lobby: LobbyCore) -> bool:
    return len(lobby.roster.players) >= lobby.match.settings.max_players


def _check_room(lobby: LobbyCore, person: Person, wait: bool) -> None:
    roster = lobby.roster
    line_has_room = len(roster.participants) - len(roster.players) < MAX_SITTING_OUT
    if _is_full(lobby) and (lobby.config.public or not (wait and line_has_room)):
        raise Refusal("LOBBY_FULL")
    roster.check_name(person)
