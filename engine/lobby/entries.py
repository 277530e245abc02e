"""What a checkpoint holds of a private lobby's playlist. `playlist` and `voting` change it."""

from collections import Counter
from collections.abc import Container

import msgspec

from engine.lobby.config import MatchConfig


class Entry(msgspec.Struct):
    id: int
    games: list[MatchConfig]  # of several, the room votes for one


class Poll(msgspec.Struct):
    """The vote on the first entry, while it is open."""

    games: list[MatchConfig]  # those that could be played when it opened
    ends_at: int
    votes: dict[int, int] = {}  # by member, a place in `games`

    def counts(self, voters: Container[int]) -> list[int]:
        counted = Counter(choice for voter, choice in self.votes.items() if voter in voters)
        return [counted[choice] for choice in range(len(self.games))]


class Playlist(msgspec.Struct):
    entries: list[Entry] = []  # the first stays until its match has finished
    next_id: int = 1
    is_set_up: bool = False  # the lobby's match is the first entry's
    poll: Poll | None = None
    played: list[str] = []  # the presets of its matches so far
    crowned: int = 0  # how many playlists have ended with a champion
    shows_champion: bool = False
