"""Collects what one lobby has yet to store, and decides how often it can afford a checkpoint."""

import logging

import msgspec

from engine.game import Dump, LogChunk
from engine.lobby import Evening, Evidence, Lobby, Output, Scorecard
from engine.lobby.replay import ReplayChunk
from lobbies.models import Checkpoint
from lobbies.tasks import Clock
from lobbies.worker.history import HistoryWrite
from lobbies.worker.leases import Assignment
from lobbies.worker.store import DirectoryRow, PendingWrite

SETTLED_SECONDS = 5  # of running, after which a lobby is no longer blamed for past crashes
# A large world is saved less often: at most this share of the CPU, and this many bytes a second.
SAVE_CPU_SHARE = 0.03
SAVE_BYTES_PER_SECOND = 2_000_000
FALLBACK_CPU_SHARE = 0.001  # the scores to fall back on cost more than the checkpoint itself
# A dump is due when the game has worked this long since the last, which is what a restore must
# repeat. Twenty lobbies then take two seconds at worst.
DUMP_AFTER_WORK_SECONDS = 0.1
# A large scene is dumped less often: at most this share of the game's work, and this many bytes.
DUMP_WORK_SHARE = 0.1
DUMP_BYTES_PER_SECOND = 6000
FAILED_DUMP_CPU_SHARE = 0.001  # it is tried again, since what was in its way may have gone
# A write of a replay costs five pages however small it is. A crash cuts this much from a scene's.
SCENE_REPLAY_SECONDS = 10

logger = logging.getLogger(__name__)


class Checkpointer:
    def __init__(self, lobby: Lobby, assignment: Assignment, clock: Clock) -> None:
        self.urgent = False
        self.fallback = assignment.fallback
        self._lobby = lobby
        self._id, self._epoch = assignment.config.id, assignment.epoch
        self._crashes = assignment.crashes
        self._clock = clock
        self._settled_at = clock() + SETTLED_SECONDS
        self._next_checkpoint_at = self._next_fallback_at = self._next_replay_at = 0.0
        self._saved: object = None  # to recognise a checkpoint that would change nothing
        self._scorecards: list[Scorecard] = []
        self._evenings: list[Evening] = []
        self._evidence: list[Evidence] = []
        self._chunks: list[ReplayChunk] = []
        self._brought: bytes | None = None
        self._history: tuple[str, bool] | None = None  # whose is stored, and if it may have a dump
        self._work = 0.0  # seconds, since the last dump
        self._dump_seconds = self._next_dump_at = 0.0
        self._has_warned = False
        self.add(lobby.take_output())

    def add_work(self, seconds: float) -> None:
        """Time that a restore would spend again: on inputs and steps, but not on frames."""
        self._work += seconds

    def add(self, output: Output) -> None:
        self.urgent |= output.save_soon
        self._scorecards += output.scorecards
        self._evenings += output.evenings
        self._evidence += output.evidence
        self._brought = output.brought or self._brought
        if output.names_retracted:
            self._next_fallback_at = 0.0
        for chunk in output.replay_chunks:
            if self._chunks and (previous := self._chunks[-1]).key == chunk.key:
                previous.data += chunk.data
                previous.last, previous.loose_seats = chunk.last, chunk.loose_seats
                previous.dropped = chunk.dropped
            else:
                self._chunks.append(chunk)

    def take(self, relays: list[str], tick_ms: float, *, final: bool) -> PendingWrite | None:
        """Whatever the database does not have yet. A final write is never put off."""
        closed = self._lobby.closed
        if not (final or closed or self._clock() >= self._next_checkpoint_at):
            return None
        self.urgent = False
        chunk = None if closed else self._lobby.take_log()
        state = None if closed else self._state(relays, tick_ms, final=final)
        replay = self._take_replay(at_once=final or closed or bool(self._scorecards))
        released = self._lobby.take_released_files()
        evidence, self._evidence = self._evidence, []
        if not any((state, self._scorecards, replay, closed, self._brought, released, evidence)):
            return None
        history = self._history_write(chunk, final=final) if state else None
        scorecards, self._scorecards = self._scorecards, []
        brought, self._brought = self._brought, None
        evenings, self._evenings = self._evenings, []
        optional = history, brought, released, self._lobby.saved_request(), evenings, evidence
        return PendingWrite(self._id, self._epoch, state, scorecards, replay, closed, *optional)

    def _take_replay(self, *, at_once: bool) -> list[ReplayChunk]:
        """A replay goes on from a keyframe after a gap, but it needs its start and its end."""
        chunks, now = self._chunks, self._clock()
        at_once |= any(each.offset == 0 or each.last or each.dropped for each in chunks)
        if not chunks or (self._lobby.keeps_log and now < self._next_replay_at and not at_once):
            return []
        self._chunks, self._next_replay_at = [], now + SCENE_REPLAY_SECONDS
        return chunks

    def _state(
        self, relays: list[str], tick_ms: float, *, final: bool
    ) -> tuple[DirectoryRow, Checkpoint] | None:
        lobby, began = self._lobby, self._clock()
        fingerprint, summary = lobby.fingerprint(), lobby.summary()
        state = b"" if fingerprint else lobby.checkpoint()
        crashes = self._crashes if began < self._settled_at else 0
        saved = fingerprint or state, summary, relays, crashes
        if self._saved == saved and not (final and fingerprint):  # a handover keeps the time too
            return None
        self._saved, state = saved, state or lobby.checkpoint()
        if final:  # an upgrade is the likeliest reason for it to be needed
            self._next_fallback_at = 0.0
        self._refresh_fallback()
        fallback, now = msgspec.msgpack.encode(self.fallback), self._clock()
        rest = max((now - began) / SAVE_CPU_SHARE, len(state) / SAVE_BYTES_PER_SECOND)
        self._next_checkpoint_at = now + rest
        return DirectoryRow(summary, crashes, tick_ms), Checkpoint(
            lobby_id=self._id, state=state, now=lobby.now, relays=relays, fallback=fallback
        )

    def _refresh_fallback(self) -> None:
        began, key = self._clock(), self.fallback[0].key if self.fallback else None
        if key != self._lobby.match_key or began >= self._next_fallback_at:
            self.fallback = self._lobby.fallback()
            self._next_fallback_at = began + (self._clock() - began) / FALLBACK_CPU_SHARE

    def _history_write(self, chunk: LogChunk | None, *, final: bool) -> HistoryWrite | None:
        lobby = self._lobby
        before, self._history = self._history, (lobby.history_key, lobby.may_dump)
        tidy = before != self._history
        dump = self._dump() if lobby.may_dump and (tidy or self._is_dump_due(final)) else None
        if not (chunk or dump or tidy):
            return None
        return HistoryWrite(lobby.history_key, [chunk] if chunk else [], dump, tidy)

    def _is_dump_due(self, final: bool) -> bool:
        if final:
            return self._work > self._dump_seconds
        enough = max(DUMP_AFTER_WORK_SECONDS, self._dump_seconds / DUMP_WORK_SHARE)
        return self._work >= enough and self._clock() >= self._next_dump_at

    def _dump(self) -> Dump | None:
        began, dump = self._clock(), None
        try:
            dump = self._lobby.dump()
            self._next_dump_at = began + len(dump.data) / DUMP_BYTES_PER_SECOND
        except Exception as error:
            if not self._has_warned:
                logger.warning(
                    "The game %s in lobby %s cannot be dumped, so it is slow to restore: %s",
                    self._lobby.summary().mode, self._id, error,
                )  # fmt: skip
            self._has_warned = True
            self._next_dump_at = began + (self._clock() - began) / FAILED_DUMP_CPU_SHARE
        self._work, self._dump_seconds = 0.0, self._clock() - began
        return dump
