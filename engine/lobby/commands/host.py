"""The host's commands. A second click is harmless, but an admin is told if one did nothing."""

import msgspec

from engine.content import Brought
from engine.lobby import hosting, line, playlist, seating
from engine.lobby.commands.base import SITE, HostCommand, PlayerId
from engine.lobby.config import MatchConfig
from engine.lobby.core import COUNTDOWN, KickedPlayer, LobbyCore
from engine.phrases import plural, translatable
from engine.refusals import MAINTENANCE, Refusal

REMEMBERED_KICKS = 500


class Start(HostCommand):
    def handle(self, lobby: LobbyCore, actor: str) -> None:
        if lobby.phase == "ACTIVE" and actor == SITE:
            raise Refusal("BAD_MESSAGE", "A match is already under way.")
        if (
            lobby.phase == "ACTIVE"
            or lobby.state.starts_at is not None
            or lobby.state.playlist.poll
        ):
            return
        if lobby.maintenance:
            raise Refusal("SWITCHED_OFF", MAINTENANCE)
        if playlist.is_due(lobby):
            if len(games := playlist.upcoming(lobby)) == 1:
                _check_enough(lobby, games[0].min_people(lobby.catalog))
            playlist.set_up(lobby)
            if not lobby.state.playlist.is_set_up:
                return
        else:
            _check_enough(lobby, lobby.match.min_people)
        if lobby.phase == "FINISHED":
            lobby.next_match()
        lobby.state.playlist.shows_champion = False
        lobby.set_countdown(COUNTDOWN)


def _check_enough(lobby: LobbyCore, needed: int) -> None:
    if len(line.contenders(lobby.roster)) < needed:
        why = plural(
            "This game needs at least a player.",
            "This game needs at least {count} players.",
            needed,
        )
        raise Refusal("NOT_ENOUGH_PLAYERS", why)


class Continue(HostCommand):
    """To the waiting room: from the results, or of the playlist's next game."""

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        if lobby.phase != "ACTIVE" and playlist.is_due(lobby):
            playlist.set_up(lobby)
        elif lobby.phase == "FINISHED":
            lobby.next_match()


class End(HostCommand):
    def handle(self, lobby: LobbyCore, actor: str) -> None:
        if lobby.phase != "ACTIVE" and actor == SITE:
            raise Refusal("GAME_NOT_ACTIVE", "No match is under way.")
        lobby.finish()


class Kick(HostCommand):
    player_id: PlayerId

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        member = lobby.roster.members.get(self.player_id)
        if member is None or member.bot:
            raise Refusal("PLAYER_NOT_FOUND")
        if member is lobby.owner:
            self.check_owner(lobby, actor, translatable("You cannot remove the lobby's owner."))
        kicked, person = lobby.state.kicked, member.person
        kicked.append(KickedPlayer(member.id, member.name, person.identity, person.browser))
        del kicked[:-REMEMBERED_KICKS]
        lobby.changes.lobby_changed()
        seating.remove(lobby, member, Refusal("KICKED"))


class Unkick(HostCommand):
    player_id: PlayerId

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        kicked = lobby.state.kicked
        if (found := next((each for each in kicked if each.id == self.player_id), None)) is None:
            raise Refusal("PLAYER_NOT_FOUND", "That player has not been kicked.")
        kicked[:] = [each for each in kicked if each.identity != found.identity]
        lobby.changes.lobby_changed(urgent=True)


class Options(HostCommand):
    locked: bool | None = None
    generated_names: bool | None = None
    teams_locked: bool | None = None
    chat: bool | None = None

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        had_chat = lobby.has_chat
        if self.chat and not lobby.state.chat.allowed:
            self.check_owner(lobby, actor, translatable("Only the lobby's owner can turn chat on."))
        if self.generated_names is False and lobby.roster.state.generated_names:
            self.check_owner(
                lobby, actor, translatable("Only the lobby's owner can show typed names again.")
            )
        if self.locked is not None:
            lobby.state.locked = self.locked
        if self.teams_locked is not None:
            lobby.state.teams_locked = self.teams_locked
        if self.generated_names not in (None, lobby.roster.state.generated_names):
            lobby.roster.state.generated_names = bool(self.generated_names)
            _name_everyone_again(lobby)
        if self.chat is not None:
            lobby.state.chat.allowed = self.chat
        if lobby.has_chat != had_chat:
            lobby.chat_switched()
        lobby.changes.lobby_changed(urgent=True)


def _name_everyone_again(lobby: LobbyCore) -> None:
    people = list(lobby.roster.people())
    for member in people:
        seating.rename(lobby, member, member.person)
    for member in people:  # one may have been numbered for a name that another then gave up
        if member.name not in (member.person.name, lobby.roster.generated_name(member.id)):
            seating.rename(lobby, member, member.person)


class HandOver(HostCommand):
    player_id: PlayerId

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        self.check_owner(lobby, actor, translatable("Only the lobby's owner can hand it over."))
        member = lobby.roster.members.get(self.player_id)
        if member is None or member.bot or member.is_away or lobby.config.public:
            raise Refusal("PLAYER_NOT_FOUND", "That player is not here to take over.")
        if lobby.chat.is_silenced(member.person):  # nobody would be left who could undo it
            lobby.chat.silence(member.person, False)
        hosting.give_ownership(lobby, member)


class Configure(HostCommand):
    """Switch game or settings between matches, with everyone staying, seated or in line."""

    match: MatchConfig

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        _check_between_matches(lobby)
        self.match.settings(lobby.catalog)  # which may refuse
        lobby.state.next_match = playlist.follow_host(lobby, self.match)
        _set_up_again(lobby)


class Bring(HostCommand):
    """Play a game with a host's own set from now on, or with the game's again."""

    mode: str
    brought: Brought | None

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        _check_between_matches(lobby)
        if self.brought:
            lobby.brought[self.mode] = self.brought
        else:
            lobby.brought.pop(self.mode, None)
        lobby.output.brought = msgspec.msgpack.encode(lobby.brought)
        _set_up_again(lobby)


def _check_between_matches(lobby: LobbyCore) -> None:
    if lobby.phase == "ACTIVE":
        raise Refusal("GAME_NOT_ACTIVE", "End this match before you change the game.")


def _set_up_again(lobby: LobbyCore) -> None:
    counting_down = lobby.state.starts_at is not None
    lobby.next_match()
    if counting_down:
        lobby.changes.notify("countdown", "The host changed the game, so the countdown stopped.")
