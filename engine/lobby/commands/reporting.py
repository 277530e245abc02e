"""A member points at something for the site's admins to look at."""

from engine.lobby.commands.base import MemberCommand, PlayerId
from engine.lobby.core import LobbyCore
from engine.lobby.evidence import Evidence, Kind
from engine.lobby.roster import Member
from engine.names import FORMER_PLAYER, name_key
from engine.refusals import Refusal

_Found = tuple[Kind, str, str | bytes, str]  # the fields of `Evidence` that depend on its kind


class Report(MemberCommand):
    """Of one of a player's name, a line of chat, and the picture in a scene's node."""

    player_id: PlayerId | None = None
    line: PlayerId | None = None
    node: PlayerId | None = None

    def handle(self, lobby: LobbyCore, member: Member) -> None:
        if (self.player_id, self.line, self.node).count(None) != 2:
            raise Refusal("BAD_MESSAGE", "A report is about exactly one thing.")
        if self.player_id is not None:
            found = _name(lobby, self.player_id)
        elif self.line is not None:
            found = _line(lobby, member, self.line)
        else:
            found = _picture(lobby, member, self.node or 0)
        if found is None or not found[1]:
            raise Refusal("NOTHING_TO_REPORT")
        kind, subject, content, key = found
        reporter, mode = member.person.identity, lobby.match.mode.name
        if subject == reporter:
            raise Refusal("NOTHING_TO_REPORT", "You cannot report yourself.")
        lobby.output.evidence.append(Evidence(kind, subject, reporter, mode, content, key))
        lobby.changes.emit({"type": "reported", "kind": kind}, [member.id])


def _name(lobby: LobbyCore, player: int) -> _Found | None:
    member, author = lobby.roster.members.get(player), lobby.chat.author(player)
    if member and not (member.watching and lobby.config.public and not author):
        name, identity = member.name, member.person.identity
    elif gone := lobby.match.state.leavers.get(player) or author:
        name, identity = gone.name, gone.identity
    else:
        return None
    is_generated = name in ("", FORMER_PLAYER, lobby.roster.generated_name(player))
    if is_generated or lobby.roster.state.generated_names:
        raise Refusal("NOTHING_TO_REPORT", "That player did not choose that name.")
    return "name", identity, name, name_key(name)


def _line(lobby: LobbyCore, reporter: Member, number: int) -> _Found | None:
    """Muting its author first is no obstacle."""
    line = next((each for each in lobby.chat.lines if each.id == number), None)
    if line is None or not (line.team is None or reporter.id in line.team):
        return None
    return "line", line.author.identity, line.text, name_key(line.text)


def _picture(lobby: LobbyCore, reporter: Member, node: int) -> _Found | None:
    match = lobby.match
    if (picture := match.game.picture(reporter.id, node)) is None:
        return None
    maker, leaver = lobby.roster.members.get(picture.maker), match.state.leavers.get(picture.maker)
    identity = maker.person.identity if maker else leaver.identity if leaver else ""
    return picture.kind, identity, picture.data, f"{match.key} {picture.key}"
