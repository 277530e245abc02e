"""When a lobby can do without steps. Asleep, its time passes and its game stands still."""

from engine.lobby.clock import MINUTE, SECOND
from engine.lobby.core import LobbyCore
from engine.phrases import translatable

QUIET = 4 * SECOND  # with no input or command; by then all that was held back has been sent
WARM_UP_QUIET = MINUTE  # where someone would see the warm-up stop


def may_sleep(lobby: LobbyCore) -> bool:
    state = lobby.state
    if state.phase == "ACTIVE" or state.starts_at is not None or state.playlist.poll:
        return False
    if lobby.config.public and lobby.roster.players:  # its results and idle seats are timed
        return False
    quiet = lobby.now - max(lobby.stirred_at, state.phase_since)
    return quiet >= WARM_UP_QUIET or (quiet >= QUIET and not _is_seen_moving(lobby))


def fall_asleep(lobby: LobbyCore) -> None:
    lobby.asleep = True
    if _is_seen_moving(lobby) and lobby.framed_at >= lobby.now - SECOND:
        message = translatable("The warm-up is paused until someone moves.")
        lobby.changes.notify("paused", message, list(lobby.roster.players))


def wake(lobby: LobbyCore) -> None:
    lobby.asleep = False
    if _is_seen_moving(lobby):  # browsers' tweens and timers have run on
        lobby.changes.request_keyframes()


def fingerprint(lobby: LobbyCore) -> object:
    """It changes with anything that the passing of time can do to a sleeping lobby."""
    state = lobby.state
    return lobby.asleep, lobby.roster.revision, state.phase, state.phase_since, state.host


def _is_seen_moving(lobby: LobbyCore) -> bool:
    match = lobby.match
    return bool(lobby.roster.viewer_count) and not (match.state.ended or match.game.at_rest)
