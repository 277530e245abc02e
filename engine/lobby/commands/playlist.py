"""The playlist and its votes."""

from typing import Annotated

import msgspec

from engine.lobby import playlist, serializers, voting
from engine.lobby.commands.base import HostCommand, MemberCommand
from engine.lobby.config import MatchConfig
from engine.lobby.core import LobbyCore
from engine.lobby.entries import Entry
from engine.lobby.roster import Member
from engine.phrases import phrase, translatable
from engine.refusals import Refusal

Index = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]


class Queue(HostCommand):
    """Add a game to the playlist, or a vote between several."""

    games: list[MatchConfig]

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        state = lobby.state.playlist
        if len(state.entries) >= playlist.MAX_ENTRIES:
            why = phrase("A playlist has room for {limit} games.", limit=playlist.MAX_ENTRIES)
            raise Refusal("BAD_MESSAGE", why)
        playlist.rearrange(lobby, [*state.entries, Entry(state.next_id, self.games)])
        state.next_id += 1


class Unqueue(HostCommand):
    id: Index

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        playlist.rearrange(lobby, [it for it in lobby.state.playlist.entries if it.id != self.id])


class Reorder(HostCommand):
    id: Index
    to: Index

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        state = lobby.state.playlist
        being_played = state.entries[:1] if state.is_set_up and lobby.phase == "ACTIVE" else []
        rest = state.entries[len(being_played) :]
        others = [each for each in rest if each.id != self.id]
        at = max(self.to - len(being_played), 0)
        others[at:at] = [each for each in rest if each.id == self.id]
        playlist.rearrange(lobby, being_played + others)


class Vote(MemberCommand):
    choice: Index

    def handle(self, lobby: LobbyCore, member: Member) -> None:
        poll, member.active_at = lobby.state.playlist.poll, lobby.now
        if not member.is_participant:
            raise Refusal("BAD_MESSAGE", "Join the players to have a vote.")
        if poll is None:
            raise Refusal("GAME_NOT_ACTIVE", "No vote is open.")
        if self.choice >= len(poll.games):
            raise Refusal("BAD_MESSAGE", "That game is not in this vote.")
        voting.cast(lobby, poll, member, self.choice)


class CloseVote(HostCommand):
    def handle(self, lobby: LobbyCore, actor: str) -> None:
        if poll := lobby.state.playlist.poll:
            voting.close(lobby, poll)


class Crown(HostCommand):
    """End the playlist here, or an evening that had none."""

    def handle(self, lobby: LobbyCore, actor: str) -> None:
        if lobby.phase == "ACTIVE":
            raise Refusal("GAME_NOT_ACTIVE", "End this match first.")
        if not serializers.evening_rows(lobby):
            raise Refusal("GAME_NOT_ACTIVE", "There is no champion until a match has been played.")
        if not lobby.state.playlist.shows_champion:
            playlist.crown(lobby)
        if lobby.phase == "FINISHED":
            lobby.next_match()
        lobby.set_countdown(None)


class ResetScore(HostCommand):
    def handle(self, lobby: LobbyCore, actor: str) -> None:
        self.check_owner(lobby, actor, translatable("Only the lobby's owner can reset the score."))
        state = lobby.state
        state.evening, state.evening_matches, state.playlist.shows_champion = [], [], False
        lobby.changes.lobby_changed(urgent=True)
