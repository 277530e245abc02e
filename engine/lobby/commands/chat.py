"""Writing in the chat, and muting: for oneself, or as the host for everyone."""

from engine.lobby.chat import MAX_LINE_CHARACTERS, Author
from engine.lobby.commands.base import SITE, HostCommand, MemberCommand, PlayerId
from engine.lobby.core import LobbyCore
from engine.lobby.roster import Member
from engine.names import is_visible
from engine.phrases import phrase
from engine.refusals import Refusal
from engine.typed_text import one_line


class Say(MemberCommand):
    text: str
    team: bool = False
    saved_soon = False

    def handle(self, lobby: LobbyCore, member: Member) -> None:
        chat, match = lobby.chat, lobby.match
        if not lobby.has_chat:
            raise Refusal("CHAT_OFF")
        if chat.is_silenced(member.person):
            raise Refusal("SILENCED")
        if match.holds_chat_of(member):
            raise Refusal("CHAT_HELD")
        chat.spend_own_allowance(member.person, lobby.now)
        text = _checked(self.text)
        team = _team(lobby, member) if self.team else None
        chat.spend_lobby_allowance(lobby.now)
        lobby.check_text(text)
        member.active_at = lobby.now
        if not match.has(member.id) or match.game.read_chat(member.id, text, self.team):
            look = member.look if member.is_participant else None
            chat.add(_as_author(lobby, member), text, look, team)


class Mute(MemberCommand):
    """The sender reads no more from someone, who is not told."""

    player_id: PlayerId
    muted: bool = True

    def handle(self, lobby: LobbyCore, member: Member) -> None:
        if (identity := _find(lobby, self.player_id).identity) == member.person.identity:
            raise Refusal("BAD_MESSAGE", "You cannot mute yourself.")
        lobby.chat.mute(member, identity, self.muted)
        lobby.changes.request_keyframes([member.id])


class Silence(HostCommand):
    """Someone can write no more, and what they wrote is hidden."""

    player_id: PlayerId
    silenced: bool = True

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        who, owner = _find(lobby, self.player_id), lobby.owner
        sender = None if actor == SITE else lobby.roster.member(actor)
        if sender and sender is not owner and lobby.chat.is_silenced(sender.person):
            raise Refusal("SILENCED")  # they only stand in
        if self.silenced and owner and who.identity == owner.person.identity:
            raise Refusal("NOT_HOST", "The lobby's owner cannot be muted for everyone.")
        lobby.chat.silence(who, self.silenced)
        lobby.changes.lobby_changed(urgent=True)


def _checked(typed: str) -> str:
    text = one_line(typed)
    if len(text) > MAX_LINE_CHARACTERS:
        why = phrase("A line can have at most {limit} characters.", limit=MAX_LINE_CHARACTERS)
        raise Refusal("BAD_MESSAGE", why)
    if not is_visible(text):
        raise Refusal("BAD_MESSAGE", "Type something first.")
    return text


def _team(lobby: LobbyCore, member: Member) -> frozenset[int]:
    if not member.team:
        raise Refusal("BAD_MESSAGE", "You are not in a team.")
    return frozenset(each.id for each in lobby.roster.players.values() if each.team == member.team)


def _as_author(lobby: LobbyCore, member: Member) -> Author:
    name = member.name or lobby.roster.generated_name(member.id)  # a guest who only watches
    return Author(member.id, name, member.person.identity, member.person.browser)


def _find(lobby: LobbyCore, member_id: int) -> Author:
    member = lobby.roster.members.get(member_id)
    who = _as_author(lobby, member) if member and not member.bot else lobby.chat.author(member_id)
    if who is None:
        raise Refusal("PLAYER_NOT_FOUND")
    return who
