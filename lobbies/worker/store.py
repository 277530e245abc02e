"""Writes checkpoints with the results and replays that they imply, in one transaction.

A write counts only while the lobby's epoch is the writer's, so a deposed worker changes nothing.
Making the same write twice changes nothing either. The number of statements is constant.
"""

import gzip
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isclose
from typing import Any

from django.db import connection
from msgspec.structs import astuple

from accounts.models import Download, Result
from accounts.moderation import reports
from accounts.results import saved, storing
from engine.lobby import Evening, Evidence, SavedRequest, Scorecard, Summary, commands, replay
from lobbies.database import brief_transaction
from lobbies.models import (
    BroughtSets,
    Checkpoint,
    CheckpointDiff,
    Lobby,
    Replay,
    ReplayChunk,
    Upload,
)
from lobbies.worker import history
from lobbies.worker.diffs import Diff
from lobbies.worker.history import HistoryWrite

TICK_TOLERANCE = 0.3  # a smaller change in tick time is not worth a write

# These are written for every busy lobby each second, and the ORM would cost more than the database.
_COLUMNS = (*Summary.__struct_fields__, "crashes", "tick_ms")
_UPDATE_LOBBY = f"UPDATE lobbies_lobby SET {' = %s, '.join(_COLUMNS)} = %s WHERE id = %s"
_UPSERT_DIFF = (
    "INSERT INTO lobbies_checkpointdiff (lobby_id, now, state, records) VALUES (%s, %s, %s, %s) "
    "ON CONFLICT (lobby_id) DO UPDATE "
    "SET now = excluded.now, state = excluded.state, records = excluded.records"
)


@dataclass(frozen=True)
class SavedState:
    """A checkpoint, and the columns of the lobby's row that its runner keeps up to date."""

    summary: Summary
    crashes: int
    tick_ms: float
    base: Checkpoint | None  # None if it is as it was last written
    diff: Diff | None = None

    def then(self, later: "SavedState") -> "SavedState":
        return replace(later, base=later.base or self.base)


@dataclass(frozen=True)
class PendingWrite:
    lobby: int
    epoch: int
    state: SavedState | None  # None if it is as it was last written
    scorecards: list[Scorecard]
    replay_chunks: list[replay.ReplayChunk]
    closed: bool
    history: HistoryWrite | None = None
    brought: bytes | None = None
    released_files: Sequence[str] = ()
    saved_request: SavedRequest | None = None
    evenings: Sequence[Evening] = ()
    evidence: Sequence[Evidence] = ()

    def then(self, later: "PendingWrite") -> "PendingWrite":
        """One write with the effect of both."""
        both = self.history and later.history and self.history.then(later.history)
        state = self.state and later.state and self.state.then(later.state)
        return replace(
            later,
            state=state or later.state or self.state,
            scorecards=self.scorecards + later.scorecards,
            replay_chunks=self.replay_chunks + later.replay_chunks,
            history=both or later.history or self.history,
            evenings=[*self.evenings, *later.evenings],
            brought=later.brought or self.brought,
            released_files=[*self.released_files, *later.released_files],
            evidence=[*self.evidence, *later.evidence],
        )


@brief_transaction()
def write(writes: Sequence[PendingWrite]) -> dict[int, commands.UpdateSaved]:
    """Returns the answer to each `saved_request`, by lobby."""
    locked = Lobby.objects.select_for_update().filter(id__in=[each.lobby for each in writes])
    rows = {row[0]: row[1:] for row in locked.order_by("id").values_list("id", "epoch", *_COLUMNS)}
    writes = [it for it in writes if it.lobby in rows and rows[it.lobby][0] == it.epoch]
    scorecards = [scorecard for each in writes for scorecard in each.scorecards]
    storing.store(scorecards, [evening for each in writes for evening in each.evenings])
    if evidence := [each for write in writes for each in write.evidence]:
        reports.store(evidence)
    _write_replays(writes)
    history.write({it.lobby: it.history for it in writes if it.history and not it.closed})
    states = {it.lobby: it.state for it in writes if it.state and not it.closed}
    _update_directory(states, rows)
    _write_checkpoints(states)
    BroughtSets.objects.bulk_create(
        [BroughtSets(lobby_id=it.lobby, data=it.brought) for it in writes if it.brought],
        update_conflicts=True,
        unique_fields=["lobby"],
        update_fields=["data"],
    )
    if released := [key for each in writes for key in each.released_files]:
        Upload.objects.filter(key__in=released).delete()
    if closed := [each.lobby for each in writes if each.closed]:
        Lobby.objects.filter(id__in=closed).delete()
    return _read_saved({each.lobby: each.saved_request for each in writes if each.saved_request})


def _update_directory(states: dict[int, SavedState], rows: dict[int, tuple[Any, ...]]) -> None:
    outdated = []
    for lobby, state in states.items():
        _epoch, *stored, tick_ms = rows[lobby]
        exact = [*astuple(state.summary), state.crashes]
        new_ticks = state.base and not isclose(tick_ms, state.tick_ms, rel_tol=TICK_TOLERANCE)
        if stored != exact or new_ticks:
            outdated.append((*exact, state.tick_ms, lobby))
    _execute_many(_UPDATE_LOBBY, outdated)


def _write_checkpoints(states: dict[int, SavedState]) -> None:
    Checkpoint.objects.bulk_create(
        [each.base for each in states.values() if each.base],
        update_conflicts=True,
        unique_fields=["lobby"],
        update_fields=["state", "now", "relays", "fallback"],
    )
    if whole := [lobby for lobby, each in states.items() if not each.diff]:
        CheckpointDiff.objects.filter(lobby__in=whole).delete()
    diffs = [(lobby, *astuple(each.diff)) for lobby, each in states.items() if each.diff]
    _execute_many(_UPSERT_DIFF, diffs)


def _execute_many(statement: str, rows: list[tuple[Any, ...]]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(statement, rows)


def _read_saved(requests: dict[int, SavedRequest]) -> dict[int, commands.UpdateSaved]:
    found = saved.load({identity for each in requests.values() for identity in each.identities})
    return {
        lobby: commands.UpdateSaved(it, {who: found[who].get(it.mode, "") for who in it.identities})
        for lobby, it in requests.items()
    }


def _write_replays(writes: Sequence[PendingWrite]) -> None:
    chunks = [(each.lobby, chunk) for each in writes for chunk in each.replay_chunks]
    ReplayChunk.objects.bulk_create(
        [
            ReplayChunk(
                lobby_id=lobby, key=chunk.key, offset=chunk.offset, data=zlib.compress(chunk.data)
            )
            for lobby, chunk in chunks
            if chunk.data
        ],
        ignore_conflicts=True,
    )
    dropped = {chunk.key for _, chunk in chunks if _must_drop(chunk)}
    if dropped:
        Replay.objects.filter(key__in=dropped).delete()
        Download.objects.filter(match__key__in=dropped).delete()
    finished = {it.key: it.loose_seats for _, it in chunks if it.last and it.key not in dropped}
    if finished:
        parts = defaultdict(list)
        stored = ReplayChunk.objects.filter(key__in=finished).order_by("offset")
        for key, data in stored.values_list("key", "data"):
            parts[key].append(zlib.decompress(data))
        packed = {key: gzip.compress(b"".join(data), 6) for key, data in parts.items()}
        replays = [
            Replay(key=key, data=data, size=len(data), loose_seats=finished[key] or None)
            for key, data in packed.items()
        ]
        Replay.objects.bulk_create(replays, ignore_conflicts=True)
    scorecards = (scorecard for each in writes for scorecard in each.scorecards)
    unfinished = [
        scorecard.key for scorecard in scorecards if scorecard.outcome in ("abandoned", "closed")
    ]
    if done := [*finished, *unfinished, *dropped]:
        ReplayChunk.objects.filter(key__in=done).delete()


def _must_drop(chunk: replay.ReplayChunk) -> bool:
    """Someone may also have been deleted before their lobby could hear of it."""
    if chunk.dropped or not chunk.loose_seats:
        return chunk.dropped
    return Result.objects.filter(
        match__key=chunk.key, seat__in=chunk.loose_seats, player=None
    ).exists()
