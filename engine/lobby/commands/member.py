"""What any member may send."""

from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from engine.lobby import hosting, seating, serializers
from engine.lobby.clock import SECOND
from engine.lobby.commands.base import MemberCommand, PlayerId
from engine.lobby.core import LobbyCore
from engine.lobby.output import Membership
from engine.lobby.roster import Member, Person
from engine.names import name_key
from engine.refusals import Refusal

EMOTES = 8
EMOTE_GAP = SECOND
MAX_ACTION_DEPTH = 8  # of nested lists and objects


class Leave(MemberCommand):
    def handle(self, lobby: LobbyCore, member: Member) -> None:
        seating.leave(lobby, member)


class Sit(MemberCommand):
    person: Person
    wait: bool = False

    def handle(self, lobby: LobbyCore, member: Member) -> Membership:
        if not member.is_participant:
            seating.seat_spectator(lobby, member, self.person, wait=self.wait)
        elif member.passes:
            Pass(passing=False).handle(lobby, member)
        return serializers.membership(lobby, member)


class Pass(MemberCommand):
    """Only watch, or take turns again. A match that is under way is played to its end."""

    passing: bool = True

    def handle(self, lobby: LobbyCore, member: Member) -> None:
        if lobby.config.public or not member.is_participant:
            raise Refusal("BAD_MESSAGE", "Only a private lobby's players take turns.")
        member.active_at = lobby.now
        if self.passing != member.passes:
            lobby.roster.set_passing(member, self.passing)
            lobby.changes.members_changed(member)
            lobby.changes.request_keyframes([member.id])  # a large lobby's fields may be held back
            lobby.advance()


class Rename(MemberCommand):
    person: Person

    def handle(self, lobby: LobbyCore, member: Member) -> Membership:
        if lobby.phase == "ACTIVE" and not lobby.match.endless:
            raise Refusal("GAME_NOT_ACTIVE", "You can change your name between matches.")
        if lobby.roster.state.generated_names:
            raise Refusal("INVALID_NAME", "The host has chosen generated names.")
        person = replace(member.person, name=self.person.name)
        if name_key(person.name) != name_key(member.name):
            lobby.roster.check_name(person)
        seating.rename(lobby, member, person)
        return serializers.membership(lobby, member)


class Act(MemberCommand):
    action: dict[str, Any]
    id: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] | None = None  # makes it safe to repeat
    saved_soon = False

    def __post_init__(self) -> None:
        _check_storable(self.action, MAX_ACTION_DEPTH)

    def handle(self, lobby: LobbyCore, member: Member) -> None:
        member.active_at = lobby.now
        is_repeat = self.id is not None and self.id == member.last_act
        if lobby.match.hears(member) and not is_repeat:
            lobby.match.game.act(member.id, self.action)
        if self.id is not None:
            member.last_act = self.id
            lobby.changes.emit({"type": "acted", "id": self.id}, [member.id])


def _check_storable(value: object, depth: int) -> None:
    """Refuse what JSON allows but the channel layer and checkpoints cannot carry."""
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise ValueError("a number is too large")
    if isinstance(value, dict | list):
        if not depth:
            raise ValueError(f"it is nested more than {MAX_ACTION_DEPTH} deep")
        for each in value.values() if isinstance(value, dict) else value:
            _check_storable(each, depth - 1)


class Emote(MemberCommand):
    emote: Annotated[int, msgspec.Meta(ge=0, lt=EMOTES)]
    saved_soon = False

    def handle(self, lobby: LobbyCore, member: Member) -> None:
        member.active_at = lobby.now
        too_soon = member.emoted_at is not None and lobby.now < member.emoted_at + EMOTE_GAP
        if not (member.watching or too_soon):
            member.emoted_at = lobby.now
            event = {"type": "emote", "playerId": member.id, "emote": self.emote}
            lobby.changes.emit(event, lobby.chat.audience(member, lobby.roster))


class Follow(MemberCommand):
    player_id: PlayerId | None = None  # None is the leader
    saved_soon = False

    def handle(self, lobby: LobbyCore, member: Member) -> None:
        if not member.watching:
            raise Refusal("BAD_MESSAGE", "Only a spectator can follow a player.")
        followed = lobby.roster.members.get(self.player_id or 0)
        if self.player_id is not None and (followed is None or followed.watching):
            raise Refusal("PLAYER_NOT_FOUND")
        member.target = self.player_id
        lobby.match.game.watch(member.id, self.player_id)


class Screen(MemberCommand):
    """A spectator becomes a big screen."""

    def handle(self, lobby: LobbyCore, member: Member) -> None:
        if member.is_participant:
            raise Refusal("BAD_MESSAGE", "Only a spectator can be a big screen.")
        if lobby.config.public:
            raise Refusal("BAD_MESSAGE", "Only a private lobby can have a big screen.")
        hosting.make_big_screen(lobby, member)
        hosting.choose_host(lobby)


class Resync(MemberCommand):
    saved_soon = False

    def handle(self, lobby: LobbyCore, member: Member) -> None:
        lobby.changes.request_keyframes([member.id])
