"""Takes a private lobby through its playlist, one entry after another, to a champion."""

from msgspec.structs import replace

from engine.lobby import line, serializers
from engine.lobby.clock import SECOND
from engine.lobby.config import MatchConfig
from engine.lobby.core import LobbyCore
from engine.lobby.entries import Entry, Poll
from engine.lobby.outcome import Evening
from engine.phrases import Phrase, message_fields, translatable

MAX_ENTRIES = 50  # more than an evening has time for
MAX_CHOICES = 12  # as many as a phone and a television can show in one vote
VOTE_LASTS = 20 * SECOND


def playable(lobby: LobbyCore, entry: Entry) -> list[MatchConfig]:
    """Its games that the site still offers. Of those, the ones that enough are here for, if any."""
    games = [each.fitted(lobby.catalog) for each in entry.games if lobby.offers(each)]
    people = sum(not each.is_away for each in line.by_turn(lobby.roster))
    return [each for each in games if each.min_people(lobby.catalog) <= people] or games


def upcoming(lobby: LobbyCore) -> list[MatchConfig]:
    """The games of the entry that `set_up` would come to."""
    return next(filter(None, (playable(lobby, it) for it in lobby.state.playlist.entries)), [])


def is_due(lobby: LobbyCore) -> bool:
    """Whether an entry is next, and nothing has been done about it yet."""
    playlist = lobby.state.playlist
    return bool(playlist.entries) and not (playlist.is_set_up or playlist.poll)


def set_up(lobby: LobbyCore) -> None:
    """Go to the waiting room of the first entry's game, or open its vote."""
    playlist, games, skipped = lobby.state.playlist, [], []
    while playlist.entries and not (games := playable(lobby, playlist.entries[0])):
        skipped.append(playlist.entries.pop(0).games[0])
    if len(games) == 1:
        play_next(lobby, games[0])
    elif lobby.phase == "FINISHED":
        lobby.next_match()
    lobby.set_countdown(None)
    if len(games) > 1:
        playlist.poll = Poll(games, lobby.now + VOTE_LASTS)
    elif not games and playlist.played and serializers.evening_rows(lobby):
        crown(lobby)
    for game in skipped:
        tell(lobby, translatable("{game} is no longer offered, so it was skipped."), game)


def play_next(lobby: LobbyCore, game: MatchConfig) -> None:
    """As the first entry's match."""
    playlist = lobby.state.playlist
    playlist.entries[0].games, playlist.is_set_up, playlist.poll = [game], True, None
    lobby.state.next_match = _with_an_end(lobby, game)
    lobby.next_match()


def follow_host(lobby: LobbyCore, game: MatchConfig) -> MatchConfig:
    """New settings change the entry that is set up. Another game leaves it for later."""
    playlist, current = lobby.state.playlist, lobby.state.next_match
    playlist.is_set_up &= (game.mode, game.preset) == (current.mode, current.preset)
    playlist.poll, playlist.shows_champion = None, False
    if not playlist.is_set_up:
        return game
    playlist.entries[0].games = [game]
    return _with_an_end(lobby, game)


def rearrange(lobby: LobbyCore, entries: list[Entry]) -> None:
    playlist = lobby.state.playlist
    if entries[:1] != playlist.entries[:1]:
        playlist.is_set_up, playlist.poll = False, None
    playlist.entries, playlist.shows_champion = entries, False
    lobby.changes.lobby_changed(urgent=True)


def count_match(lobby: LobbyCore) -> None:
    """As one finishes."""
    playlist = lobby.state.playlist
    playlist.shows_champion = False
    if playlist.is_set_up:
        rearrange(lobby, playlist.entries[1:])
        playlist.played.append(lobby.match.state.config.preset)
        if not playlist.entries and serializers.evening_rows(lobby):
            crown(lobby)


def crown(lobby: LobbyCore) -> None:
    """End the playlist. After a crash the same key is made again, so its page is stored once."""
    playlist = lobby.state.playlist
    rearrange(lobby, [])
    playlist.played, playlist.shows_champion = [], True
    playlist.crowned += 1
    rows, matches = serializers.evening_rows(lobby), list(lobby.state.evening_matches)
    lobby.output.evenings.append(Evening(lobby.evening_key, rows, matches))
    lobby.output.save_soon = True


def tell(lobby: LobbyCore, text: str, game: MatchConfig) -> None:
    """The notice names the `game` apart as well, so that each reader can translate its title."""
    about = serializers.describe_game(game)
    fields = message_fields(Phrase(text, {"game": about["title"]}))
    lobby.changes.emit({"type": "notice", "kind": "playlist", "game": about, **fields})


def _with_an_end(lobby: LobbyCore, game: MatchConfig) -> MatchConfig:
    ending = lobby.catalog.mode(game.mode).ending(game.settings(lobby.catalog))
    return replace(game, chosen={**game.chosen, **ending})
