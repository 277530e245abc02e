"""A match's outcome: its places, teams and winners, made once by `Match.scorecard`.

Everything else shows or stores it, and never ranks again. Storing it twice must change nothing.
"""

from typing import Literal

import msgspec

from engine.game import Score, Team

Ending = Literal["playing", "finished", "abandoned", "closed"]


class Result(Score, kw_only=True):
    """A score with its owner. `(Scorecard.key, player, life)` is unique."""

    identity: str  # empty for a bot
    name: str
    bot: bool = False
    left: bool = False
    look: int | None = None  # as the lobby showed them


class EveningResult(msgspec.Struct):
    identity: str
    name: str
    wins: int
    points: int
    place: int  # whoever is first is champion


class Evening(msgspec.Struct):
    """Tonight's score as a playlist ends."""

    key: str  # unguessable: the address of its page
    results: list[EveningResult]  # best first
    matches: list[str]  # the keys of those that it counts


class Download(msgspec.Struct):
    host: str  # the identity that may have it
    rows: bytes  # see `Game.download`
    loose_seats: list[int]


class Scorecard(msgspec.Struct, kw_only=True):
    """A whole match at its end, or the lives that have just ended in one that is `playing`."""

    key: str  # unguessable and unique to the match: the address of its page
    lobby: int
    match: int  # counts up within the lobby
    mode: str
    public: bool
    ranked: bool  # public, and on a ranked preset
    per_life: bool
    endless: bool = False
    rated: bool = False  # its mode is; a rating moves only if the match is also `ranked`
    outcome: Ending  # only a `finished` match has winners
    seconds: float  # of play so far
    results: list[Result]  # in the order that they are shown
    teams: list[Team] = []  # best first
    download: Download | None = None
