"""Everything that leaves a lobby."""

from collections.abc import Collection, Sequence
from typing import Any

import msgspec

from engine.game import Frame, OwnFrames
from engine.lobby.evidence import Evidence
from engine.lobby.outcome import Evening, Scorecard
from engine.lobby.replay import ReplayChunk
from engine.lobby.roster import Person
from engine.refusals import Refusal


class Membership(msgspec.Struct, array_like=True):
    """The answer to a command that lets someone in, or changes how they take part."""

    player: int
    name: str
    watching: bool
    following: int | None
    mode: str
    rules: dict[str, Any]
    players: int  # in the lobby now; the directory's count lags behind it
    connected: int
    identity: str = ""
    sits_out: bool = False


class RosterRow(msgspec.Struct, array_like=True):
    """A member as an admin sees them."""

    player: int
    name: str
    person: Person
    bot: bool
    watching: bool
    away: bool
    host: bool
    score: int | None


class SavedRequest(msgspec.Struct, array_like=True):
    """Whose saved data a match is about to need."""

    match: int
    mode: str
    identities: list[str]


Answer = Membership | list[RosterRow] | None


class Snapshot(msgspec.Struct):
    """Sent in the order of its fields. A viewer with a keyframe skips `frames`."""

    step: int
    events: list[tuple[bytes, Collection[int] | None]]  # JSON and its viewers; None is all of them
    frames: Sequence[Frame] | OwnFrames
    state: bytes = b""  # the JSON that goes before each keyframe
    keyframes: dict[int, tuple[bytes, list[bytes]]] = {}  # with a recap
    # With the keyframes of those who have moved to or from a seat, so that no loss can hide that.
    memberships: dict[int, Membership] = {}


class Output(msgspec.Struct):
    """What one call of a lobby produced.

    Store its scorecards, evenings, replay chunks and `brought` in one transaction with the next
    checkpoint.
    """

    removed: list[tuple[int, Refusal]] = []  # members, and why
    snapshots: list[Snapshot] = []
    scorecards: list[Scorecard] = []
    evenings: list[Evening] = []
    replay_chunks: list[ReplayChunk] = []
    evidence: list[Evidence] = []  # of reports, to be stored likewise
    brought: bytes | None = None  # all that hosts have brought, if it has changed
    save_soon: bool = False  # something happened that a crash should not roll back
    names_retracted: bool = False  # so a `fallback` from before holds a name that must go
    uneventful: bool = False  # a doze that changed nothing but the time
    answer: Answer = None
