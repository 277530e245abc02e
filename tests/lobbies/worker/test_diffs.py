"""Between whole checkpoints, a crash loses nothing that a diff held."""

import copy
import gzip
import random
import zlib

import pytest
from asgiref.sync import async_to_sync

from accounts.models import Result
from engine.game import Score
from engine.lobby import MatchConfig, Output, commands
from lobbies import directory
from lobbies.models import Checkpoint, CheckpointDiff, Replay, ReplayChunk
from lobbies.worker import diffs, leases, restoring, store
from lobbies.worker.checkpointer import LIVES_SECONDS, Checkpointer, closing_write
from tests.support.lobby import LobbyHarness

pytestmark = pytest.mark.django_db


class SavedLobby(LobbyHarness):
    def __init__(self, mode, public=False):
        leases.renew("worker", 100, {})
        self.id = directory.create_lobby(MatchConfig(mode=mode), public=public).id
        self.seconds, self.unsaved, self.recorded = 0, set(), bytearray()
        super().__init__(mode, public=public)
        self._take_up()
        self.ada = self.join("Ada")

    def assignment(self):
        return leases.assignments("worker", [self.id])[0]

    def _take_up(self):
        assignment = self.assignment()
        self.checkpointer = Checkpointer(self.lobby, assignment, lambda: self.seconds, self.unsaved)

    def _deliver(self, output):
        self.recorded += b"".join(each.data for each in output.replay_chunks)
        stored = Output(scorecards=output.scorecards, replay_chunks=output.replay_chunks)
        self.checkpointer.add(copy.deepcopy(stored))
        super()._deliver(output)

    def take(self):
        self.seconds += 1
        return self.checkpointer.take([], 0, final=False)

    def play(self, seconds):
        for _ in range(seconds):
            self.skip(1)
            if write := self.take():
                store.write([write])

    def crash(self):
        self.lobby = async_to_sync(restoring.restore)(self.assignment())
        self._take_up()

    def end_a_life(self):
        self.core.match.record(
            Score(player=self.ada.member.id, score=1, place=1, life=1000 + self.seconds)
        )


@pytest.fixture
def race(monkeypatch):
    monkeypatch.setattr("lobbies.worker.checkpointer.BASE_OVERHEAD_BYTES", 0)
    harness = SavedLobby("race")
    harness.start()
    harness.play(3)
    assert CheckpointDiff.objects.exists()
    return harness


@pytest.mark.parametrize("size", [0, 1, 100, 5000, 3_000_000])
def test_a_diff_gives_back_any_state_and_is_small_if_little_has_changed(size):
    rng = random.Random(size)
    base = diffs.Base(rng.randbytes(size), b"\x90", [])
    at = rng.randint(0, size)
    state = base.state[:at] + b"new" + base.state[at:]
    diff = diffs.make(base, 0, state, diffs.Records())
    assert diffs.read_state(base, diff) == state
    assert len(diff.state) < 150 + size / 100


def test_each_second_is_restored_exactly_and_few_are_written_whole(race):
    bases = set()
    for _ in range(40):
        race.play(1)
        assert race.assignment().saved == (race.lobby.checkpoint(), race.lobby.now)
        bases.add(Checkpoint.objects.get().now)
    assert 1 < len(bases) <= 8


def test_a_replay_has_no_gap_after_crashes(race):
    for seconds in 1, 2, 20:
        race.crash()
        race.play(seconds)
    race.ada.send(commands.End())
    race.play(1)
    assert gzip.decompress(Replay.objects.get().data) == race.recorded
    assert not CheckpointDiff.objects.exists()


def test_writes_that_waited_together_leave_the_latest_state_and_all_of_the_replay(race):
    waiting = None
    for _ in range(40):
        race.skip(1)
        waiting = waiting.then(race.take()) if waiting else race.take()
    store.write([waiting])
    assignment = race.assignment()
    stored = [zlib.decompress(each.data) for each in ReplayChunk.objects.order_by("offset")]
    rest = [each.data for each in assignment.records.replay_chunks]
    assert (assignment.saved[0], b"".join(stored + rest)) == (
        race.lobby.checkpoint(),
        race.recorded,
    )


def test_a_damaged_base_leaves_the_latest_scores_and_replay(race):
    Checkpoint.objects.update(state=b"damaged")
    assignment = race.assignment()
    assert (assignment.saved[0], assignment.records.fallback) == (b"", race.lobby.fallback())
    store.write([closing_write(assignment)])
    assert gzip.decompress(Replay.objects.get().data) == race.recorded


@pytest.mark.parametrize("then", ["time passes", "a crash", "it cannot be restored"])
def test_lives_that_end_soon_after_another_wait_in_the_diff_and_are_never_lost(then):
    arena = SavedLobby("arena", public=True)
    arena.start()
    arena.play(2 * LIVES_SECONDS)
    lives = Result.objects.filter(life__gte=1000)
    for _ in range(3):
        arena.end_a_life()
        arena.play(1)
    assert lives.count() == 1
    if then == "time passes":
        arena.play(LIVES_SECONDS - 2)
    elif then == "a crash":
        arena.crash()
        arena.play(1)
    else:
        store.write([closing_write(arena.assignment())])
    assert lives.count() == 3


def test_a_lobby_in_which_nothing_happens_is_not_asked_again_until_something_does():
    harness = SavedLobby("race")
    assert harness.take()
    assert not harness.take()
    assert harness.unsaved == set()
    harness.join("Bob")
    assert harness.unsaved == {harness.id}
