"""Collects what one lobby has yet to store, and decides how often it can afford a checkpoint."""

import logging

import msgspec

from engine.game import Dump, LogChunk
from engine.lobby import Evening, Evidence, Lobby, Output, Scorecard, replay_end
from engine.lobby.replay import ReplayChunk
from lobbies.models import Checkpoint
from lobbies.tasks import Clock
from lobbies.worker import diffs
from lobbies.worker.history import HistoryWrite
from lobbies.worker.leases import Assignment
from lobbies.worker.store import PendingWrite, SavedState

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
# A new base is due when the diffs since the last have cost as much as it would: its bytes twice,
# in the database's log and its file, and these for the other pages that it and its replay touch.
BASE_OVERHEAD_BYTES = 12_000
# Storing lives touches twenty pages or more. Those that end sooner after the last wait in the diff.
LIVES_SECONDS = 5

logger = logging.getLogger(__name__)


def closing_write(assignment: Assignment) -> PendingWrite:
    """For a lobby that cannot run: its match is stored as it stood."""
    records = assignment.records
    scorecards = records.lives + records.fallback
    replay = records.replay_chunks + [replay_end(each) for each in records.fallback]
    return PendingWrite(assignment.config.id, assignment.epoch, None, scorecards, replay, True)


class Checkpointer:
    def __init__(
        self, lobby: Lobby, assignment: Assignment, clock: Clock, unsaved: set[int]
    ) -> None:
        """The lobby's id is in `unsaved` whenever `take` may have something."""
        self.urgent = False
        self.fallback = assignment.records.fallback
        self._lobby = lobby
        self._id, self._epoch = assignment.config.id, assignment.epoch
        self._crashes = assignment.crashes
        self._clock = clock
        self._unsaved = unsaved
        self._settled_at = clock() + SETTLED_SECONDS
        self._next_checkpoint_at = self._next_fallback_at = 0.0
        self._next_replay_at = self._next_lives_at = 0.0
        self._saved: object = None  # to recognise a checkpoint that would change nothing
        self._base: diffs.Base | None = None  # while diffs may be made against it
        self._diff_allowance = 0  # bytes, until a new base is due
        self._scorecards: list[Scorecard] = [*assignment.records.lives]
        self._evenings: list[Evening] = []
        self._evidence: list[Evidence] = []
        self._chunks: list[ReplayChunk] = [*assignment.records.replay_chunks]
        self._brought: bytes | None = None
        self._history: tuple[str, bool] | None = None  # whose is stored, and if it may have a dump
        self._work = 0.0  # seconds, since the last dump
        self._dump_seconds = self._next_dump_at = 0.0
        self._has_warned = self._had_input = False
        self.add(lobby.take_output())

    def add_work(self, seconds: float) -> None:
        """Time that a restore would spend again: on inputs and steps, but not on frames."""
        self._work += seconds

    def add(self, output: Output) -> None:
        self._unsaved.add(self._id)
        self.urgent |= output.save_soon
        self._scorecards += output.scorecards
        self._evenings += output.evenings
        self._evidence += output.evidence
        self._brought = output.brought or self._brought
        if output.names_retracted:
            self._next_fallback_at, self._base, self._saved = 0.0, None, None
        for chunk in output.replay_chunks:
            if self._chunks and (previous := self._chunks[-1]).key == chunk.key:
                previous.data += chunk.data
                previous.last, previous.loose_seats = chunk.last, chunk.loose_seats
                previous.dropped = chunk.dropped
            else:
                self._chunks.append(chunk)

    def take(self, relays: list[str], tick_ms: float, *, final: bool) -> PendingWrite | None:
        """Whatever the database does not have yet. A final write is never put off."""
        lobby, now = self._lobby, self._clock()
        closed = lobby.closed
        if not (final or closed or now >= self._next_checkpoint_at):
            return None
        self.urgent = False
        chunk = None if closed else lobby.take_log()
        busy, self._had_input = self._had_input and chunk is not None, chunk is not None
        has_ended = any(each.outcome != "playing" for each in self._scorecards)
        at_once = final or closed or has_ended or any(map(_is_start_or_end, self._chunks))
        if at_once and self._base:  # or its diff would hold what is about to be stored
            self._base = self._saved = None
        # A game's code may be asked for a player's saved data as soon as their life has ended.
        scorecards = self._take_scorecards() if lobby.authored or now >= self._next_lives_at else []
        state = None if closed else self._state(relays, tick_ms, final=final, busy=busy)
        replay = []
        if not (state and state.diff):  # else it holds them
            scorecards += self._take_scorecards()
        if at_once or self._is_replay_due(state):
            replay, self._chunks = self._chunks, []
            self._next_replay_at = now + SCENE_REPLAY_SECONDS if replay else self._next_replay_at
        released = lobby.take_released_files()
        evidence, self._evidence = self._evidence, []
        if not (state or scorecards or replay or closed or self._brought or released or evidence):
            if not (self._chunks or (self._crashes and now < self._settled_at)):
                self._unsaved.discard(self._id)
            return None
        history = self._history_write(chunk, final=final) if state else None
        brought, self._brought = self._brought, None
        evenings, self._evenings = self._evenings, []
        optional = history, brought, released, lobby.saved_request(), evenings, evidence
        return PendingWrite(self._id, self._epoch, state, scorecards, replay, closed, *optional)

    def _take_scorecards(self) -> list[Scorecard]:
        scorecards, self._scorecards = self._scorecards, []
        if scorecards:
            self._next_lives_at = self._clock() + LIVES_SECONDS
        return scorecards

    def _is_replay_due(self, state: SavedState | None) -> bool:
        """A scene's is too large for a diff, and goes on from a keyframe after a gap."""
        if self._lobby.keeps_log:
            return self._clock() >= self._next_replay_at
        return bool(state and state.base)

    def _state(
        self, relays: list[str], tick_ms: float, *, final: bool, busy: bool
    ) -> SavedState | None:
        """A `busy` lobby has changed, and will again, so it is not worth a fingerprint."""
        lobby, began = self._lobby, self._clock()
        fingerprint, summary = None if busy else lobby.fingerprint(), lobby.summary()
        state = b"" if fingerprint else lobby.checkpoint()
        crashes = self._crashes if began < self._settled_at else 0
        saved = fingerprint or state, summary, relays, crashes
        if self._saved == saved and not (final and fingerprint):  # a handover keeps the time too
            return None
        self._saved, state = saved, state or lobby.checkpoint()
        if final:  # an upgrade is the likeliest reason for it to be needed
            self._next_fallback_at = 0.0
        self._refresh_fallback()
        diff = self._diff(state, relays)
        base = None if diff else self._new_base(state, relays)
        now = self._clock()
        rest = max((now - began) / SAVE_CPU_SHARE, len(state) / SAVE_BYTES_PER_SECOND)
        self._next_checkpoint_at = now + rest
        return SavedState(summary, crashes, tick_ms, base, diff)

    def _diff(self, state: bytes, relays: list[str]) -> diffs.Diff | None:
        lobby, base = self._lobby, self._base
        is_spent = (
            self._diff_allowance <= 0 and not self._scorecards
        )  # else wait until they are due
        if is_spent or not (base and lobby.match_key and base.relays == relays):
            return None
        chunks = [] if lobby.keeps_log else self._chunks
        records = diffs.Records(self.fallback, self._scorecards, chunks)
        diff = diffs.make(base, lobby.now, state, records)
        self._diff_allowance -= len(diff.state) + len(diff.records)
        return diff

    def _new_base(self, state: bytes, relays: list[str]) -> Checkpoint:
        fallback = msgspec.msgpack.encode(self.fallback)
        self._base = diffs.Base(state, fallback, relays) if self._lobby.match_key else None
        self._diff_allowance = 2 * (len(state) + len(fallback)) + BASE_OVERHEAD_BYTES
        return Checkpoint(
            lobby_id=self._id, state=state, now=self._lobby.now, relays=relays, fallback=fallback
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


def _is_start_or_end(chunk: ReplayChunk) -> bool:
    return chunk.offset == 0 or chunk.last or chunk.dropped
