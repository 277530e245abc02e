"""What only the server and its admins send. No socket can."""

from msgspec.structs import replace

from engine.game import SentFile
from engine.lobby import naming, seating, serializers
from engine.lobby.commands.base import SiteCommand
from engine.lobby.config import MatchConfig
from engine.lobby.core import COUNTDOWN, LobbyCore
from engine.lobby.output import RosterRow, SavedRequest
from engine.lobby.saved import set_saved
from engine.phrases import Phrase
from engine.refusals import MAINTENANCE, Refusal

SKIPPED_IDS = 1000  # more than can have been given out in the play that a crash rolled back


class Inspect(SiteCommand):
    saved_soon = False

    def handle(self, lobby: LobbyCore) -> list[RosterRow]:
        return serializers.roster_rows(lobby)


class Close(SiteCommand):
    def handle(self, lobby: LobbyCore) -> None:
        lobby.close(Refusal("GAME_NOT_ACTIVE", "An admin closed this lobby."))


class Announce(SiteCommand):
    message: str
    saved_soon = False

    def handle(self, lobby: LobbyCore) -> None:
        lobby.changes.notify("announcement", self.message)


class Evict(SiteCommand):
    member: int
    reason: str
    message: str | Phrase

    def handle(self, lobby: LobbyCore) -> None:
        if member := lobby.roster.members.get(self.member):
            seating.remove(lobby, member, Refusal(self.reason, self.message))


class SendFile(SiteCommand):
    """A player's file, which came by HTTP because it is too large for their socket."""

    sender: str  # the hash of their token
    file: SentFile

    def handle(self, lobby: LobbyCore) -> None:
        member = lobby.roster.member(self.sender)
        if not lobby.match.has(member.id):
            raise Refusal("GAME_NOT_ACTIVE", "The game is not taking a file from you now.")
        lobby.match.game.take_file(member.id, self.file)
        member.active_at = lobby.now
        if self.file.key:
            lobby.files.add(self.file.key)


class UpdateProfile(SiteCommand):
    identities: list[str]  # a player's own, and then those of the guests merged into them
    name: str
    look: int
    account: bool
    revision: int  # the site's, at which the profile changed
    retracts: bool = False  # they were deleted, or renamed by a moderator: no old name may stay

    def handle(self, lobby: LobbyCore) -> None:
        own = self.identities[0]
        changed = {"identity": own, "name": self.name, "look": self.look, "account": self.account}
        for member in lobby.roster.people():
            person = member.person  # a guest who came later has typed a name since
            if person.identity in self.identities and person.revision < self.revision:
                seating.rename(lobby, member, replace(person, revision=self.revision, **changed))
        if self.retracts:
            naming.retract(lobby, self.identities, self.name)
        lobby.chat.follow_profile(self.identities, self.name, lobby.roster.members)
        for record in lobby.records():
            if record.identity in self.identities:
                record.identity = own
        if lobby.state.creator in self.identities:
            lobby.state.creator = own


class UpdateSaved(SiteCommand):
    """The answer to `Lobby.saved_request`. It is out of date once that match has begun."""

    request: SavedRequest
    saved: dict[str, str]  # by identity
    saved_soon = False

    def handle(self, lobby: LobbyCore) -> None:
        match = lobby.state.match
        if match.number == self.request.match and not match.started:
            for member in lobby.roster.players.values():
                if (data := self.saved.get(member.person.identity)) is not None:
                    set_saved(member, self.request.mode, data)


class UpdateSite(SiteCommand):
    """Keep up with the admin's presets and switches, and with an author who saves the game."""

    presets: dict[str, MatchConfig]
    maintenance: bool
    withdrawn: set[str] = set()  # the presets that are not offered
    public_chat: bool = False
    saved_soon = False

    def handle(self, lobby: LobbyCore) -> None:
        state, match = lobby.state, lobby.match
        if self.withdrawn != lobby.withdrawn and state.playlist.entries:
            lobby.changes.lobby_changed()
        lobby.withdrawn = self.withdrawn
        if lobby.config.public and self.public_chat != lobby.public_chat:
            lobby.public_chat = self.public_chat
            lobby.chat_switched()
        if self.maintenance != lobby.maintenance:
            lobby.maintenance = self.maintenance
            lobby.changes.lobby_changed()
            if self.maintenance:
                lobby.changes.notify("maintenance", MAINTENANCE)
        config = state.next_match
        preset = self.presets.get(config.preset)
        if preset and preset.mode == config.mode and preset.revision > config.revision:
            state.next_match = replace(preset, chosen=config.chosen, most_seats=config.most_seats)
        mode = lobby.catalog.modes.get(match.mode.name)
        replaced = mode is not match.mode
        outdated = replaced or state.next_match != match.state.config
        if (outdated and lobby.phase == "WAITING") or (replaced and (mode or match.mode).draft):
            counting_down = state.starts_at is not None
            lobby.next_match()
            lobby.set_countdown(COUNTDOWN if counting_down else None)


class DisconnectOthers(SiteCommand):
    """After a restore: only these members' sockets have found the lobby again."""

    connected: set[int]

    def handle(self, lobby: LobbyCore) -> None:
        for member in lobby.roster.people():
            if member.id not in self.connected:
                seating.disconnect(lobby, member)


class SkipIds(SiteCommand):
    """After a crash: clients may still hold ids that were given out since the checkpoint."""

    def handle(self, lobby: LobbyCore) -> None:
        lobby.roster.state.next_id += SKIPPED_IDS
