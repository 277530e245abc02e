"""A lobby: who sits where, one match after another, and what each viewer is sent.

Use it through `Lobby` and `commands`. Only `replay` and `matchmaking` are also for use outside this
package, and import-linter keeps the rest inside.
"""

from engine.lobby.clock import SECOND
from engine.lobby.config import LobbyConfig, MatchConfig
from engine.lobby.evidence import Evidence
from engine.lobby.lobby import LOBBY_LOAD, Lobby, Summary
from engine.lobby.outcome import Evening, EveningResult, Result, Scorecard
from engine.lobby.output import Membership, Output, RosterRow, SavedRequest, Snapshot
from engine.lobby.playlist import MAX_CHOICES
from engine.lobby.roster import Person
from engine.lobby.salvage import replay_end

__all__ = [
    "LOBBY_LOAD",
    "MAX_CHOICES",
    "SECOND",
    "Evening",
    "EveningResult",
    "Evidence",
    "Lobby",
    "LobbyConfig",
    "MatchConfig",
    "Membership",
    "Output",
    "Person",
    "Result",
    "RosterRow",
    "SavedRequest",
    "Scorecard",
    "Snapshot",
    "Summary",
    "replay_end",
]
