"""Takes a lobby up from what was saved, in the quickest way that gives the same match.

A scene goes on from its dump and the log since, or else from its whole log. If no way works, in any
mode, the match is stored as it stood and the lobby goes on without it.
"""

import logging
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from django.db import connection

from accounts.apps import site_catalog
from engine.game import History
from engine.lobby import Lobby
from lobbies.apps import watchdog
from lobbies.database import OUTAGE
from lobbies.worker import history
from lobbies.worker.leases import Assignment

Restore = Callable[[History], Lobby]
T = TypeVar("T")

logger = logging.getLogger(__name__)


async def restore(assignment: Assignment) -> Lobby:
    """Raises an `OUTAGE` if it must be tried again, and anything else if the lobby is lost too."""
    assert assignment.saved
    number, saved = assignment.config.id, (*assignment.saved, site_catalog())
    mode = site_catalog().modes.get(assignment.mode)
    given = partial(Lobby.restore, *saved, brought=assignment.brought)
    # A slow restore must cost neither our lease nor the other lobbies' time.
    on_thread = partial(watchdog().on_thread, lobby=number)
    try:
        if not (mode and mode.slow_restore):
            return given()
        if lobby := await on_thread(_from_dump, number, given):
            return lobby
        return await on_thread(_from_start, number, given, long=True)
    except OUTAGE:
        raise
    except Exception:
        logger.exception("Lobby %s cannot restore its match, and goes on without it", number)
    return await on_thread(Lobby.salvage, *saved, assignment.records.fallback, assignment.brought)


def _from_dump(lobby: int, given: Restore) -> Lobby | None:
    try:
        latest = _read(history.latest, lobby)
        return None if latest is None else given(latest)
    except OUTAGE:
        raise
    except Exception as error:
        logger.info("Lobby %s cannot go on from its dump: %s", lobby, error)
        return None


def _from_start(lobby: int, given: Restore) -> Lobby:
    return given(_read(history.whole, lobby))


def _read(query: Callable[[int], T], lobby: int) -> T:
    try:
        return query(lobby)
    finally:
        connection.close()  # its thread is about to end
