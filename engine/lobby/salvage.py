"""Goes on with a lobby whose match cannot be restored. Only that match is lost."""

from collections.abc import Collection, Sequence

from engine.catalog import Catalog
from engine.lobby.config import MatchConfig
from engine.lobby.core import LobbyState
from engine.lobby.match import MatchState
from engine.lobby.outcome import Scorecard
from engine.lobby.replay import ReplayChunk
from engine.phrases import translatable

STAND_IN = "race"  # every site has it

MATCH_LOST = translatable(
    "The server restarted, and that match could not go on. It was saved as it stood."
)
GAME_LOST = translatable("That game cannot be played here any more, so this lobby has another.")
BOTH_LOST = translatable(
    "The server restarted, and that match could not go on. It was saved as it stood. "
    "That game cannot be played here any more, so this lobby has another."
)


def replay_end(scorecard: Scorecard, loose_names: Collection[int] | None = None) -> ReplayChunk:
    """Keeps a match's replay as far as it was stored. Unless told, any name may be loose in it."""
    loose = [each.player for each in scorecard.results] if loose_names is None else loose_names
    return ReplayChunk(scorecard.key, 0, bytearray(), last=True, loose_seats=sorted(loose))


def drop_match(state: LobbyState, now: int, stored: Sequence[Scorecard]) -> None:
    """Put a checkpoint back in its waiting room."""
    old, roster = state.match, state.roster
    roster.members = {number: each for number, each in roster.members.items() if not each.bot}
    seated = sum(not each.watching for each in roster.members.values())
    state.match = MatchState(old.number + old.started, state.next_match, seated)
    state.phase, state.phase_since, state.starts_at = "WAITING", now, None
    state.untold_match = next((each.key for each in stored if each.results), state.untold_match)
    if old.started and not old.ended:
        state.untold = dict.fromkeys(roster.members, MATCH_LOST)
        for member in roster.members.values():
            if member.presence != "here":
                member.missed_end_at = member.missed_end_at or now


def drop_game(state: LobbyState, catalog: Catalog) -> bool:
    """After `drop_match`, give it a game that is sure to work, if it may have another.

    A public lobby keeps its preset, so it may only if quick play no longer leads there.
    """
    old, public = state.next_match, state.config.public
    if public and old.mode in catalog.modes:
        return False
    stand_in = MatchConfig(mode=STAND_IN, preset=old.preset if public else STAND_IN)
    state.next_match = state.match.config = stand_in
    state.playlist.is_set_up = False
    for member in state.roster.members:
        state.untold[member] = BOTH_LOST if member in state.untold else GAME_LOST
    return True
