import dataclasses
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Result
from engine.lobby import MatchConfig
from lobbies import directory, pruning
from lobbies.models import LEASE, Checkpoint, Lobby, Replay, ReplayChunk, Worker
from lobbies.worker import leases, store
from tests.support.lobby import LobbyHarness
from tests.support.refusals import refused

pytestmark = pytest.mark.django_db
RACE = MatchConfig(mode="race", preset="race")


def start_workers(*names, capacity=100):
    for name in names:
        leases.renew(name, capacity, {})


def expire(name):
    Worker.objects.filter(id=name).update(heartbeat=timezone.now() - LEASE * 2)


def finished_match(lobby):
    harness = LobbyHarness(timeLimit=10, seed=lobby.id)
    harness.join("Ada")
    harness.start()
    harness.skip(10)
    saved = Checkpoint(
        lobby=lobby, state=harness.lobby.checkpoint(), now=0, relays=[], fallback=b""
    )
    state = store.SavedState(harness.lobby.summary(), crashes=0, tick_ms=0.1, base=saved)
    scorecards, chunks = harness.scorecards, harness.replay_chunks
    return store.PendingWrite(lobby.id, lobby.epoch, state, scorecards, chunks, closed=False)


def test_new_lobbies_go_to_the_least_loaded_worker_until_all_are_full():
    with refused("SERVER_FULL", "No game server"):
        directory.create_lobby(RACE, public=False)
    start_workers("a", "b", "dead", "draining", capacity=5)
    expire("dead")
    leases.begin_draining("draining")
    assert sorted(directory.create_lobby(RACE, public=False).owner for _ in range(4)) == [*"aabb"]
    with refused("SERVER_FULL", "no room"):
        directory.create_lobby(RACE, public=False)


def test_a_code_is_drawn_again_on_collision_and_the_loser_of_a_race_joins_the_winner(monkeypatch):
    start_workers("a")
    codes = iter(["AAAAAA", "AAAAAA", "BBBBBB", "CCCCCC"])
    monkeypatch.setattr(directory, "draw_code", lambda _: next(codes))
    made = [directory.create_lobby(RACE, public=True, sequence=n).code for n in (1, 2, 2)]
    assert made == ["AAAAAA", "BBBBBB", "BBBBBB"]


def test_a_lobbys_id_is_not_reused():
    start_workers("a")
    first = directory.create_lobby(RACE, public=False).id
    Lobby.objects.all().delete()
    assert directory.create_lobby(RACE, public=False).id > first


def test_a_save_that_is_written_twice_is_stored_once():
    start_workers("a")
    save = finished_match(directory.create_lobby(RACE, public=False))
    store.write([save])
    replay = Replay.objects.get().data
    store.write([save])
    assert (Result.objects.count(), ReplayChunk.objects.count()) == (1, 0)
    assert (Replay.objects.get().data, Lobby.objects.get().phase) == (replay, "FINISHED")


def test_a_deposed_worker_writes_nothing():
    start_workers("a")
    save = finished_match(directory.create_lobby(RACE, public=False))
    start_workers("b")
    expire("a")
    assert leases.reassign(expired=False) == set()
    assert leases.reassign(expired=True) == {"b"}
    store.write([save, dataclasses.replace(save, closed=True)])
    assert (Result.objects.count(), Checkpoint.objects.count()) == (0, 0)
    assert Lobby.objects.values_list("owner", "epoch", "crashes").get() == ("b", 2, 1)


def test_lobbies_that_were_released_with_nobody_to_take_them_are_not_blamed():
    start_workers("a")
    directory.create_lobby(RACE, public=False)
    leases.begin_draining("a")
    assert leases.release("a") == set()
    assert directory.totals()["lobbies"] == 0
    start_workers("b")
    assert leases.reassign(expired=False) == {"b"}
    assert (Lobby.objects.get().crashes, directory.totals()["lobbies"]) == (0, 1)


def test_twenty_lobbies_are_saved_with_no_more_statements_than_one(django_assert_max_num_queries):
    start_workers("a")
    saves = [finished_match(directory.create_lobby(RACE, public=False)) for _ in range(21)]
    with django_assert_max_num_queries(30) as one:
        store.write(saves[:1])
    with django_assert_max_num_queries(len(one)):
        store.write(saves[1:])
    assert Result.objects.count() == Replay.objects.count() == 21


def test_pruning_keeps_the_newest_replays_that_fit_and_none_that_is_too_old(monkeypatch):
    for days in (1, 2, 3, 31):
        created = timezone.now() - timedelta(days=days)
        Replay.objects.create(key=str(days), size=10, data=b"", created=created)
    pruning.prune()
    assert sorted(Replay.objects.values_list("key", flat=True)) == ["1", "2", "3"]
    monkeypatch.setattr(pruning, "MAX_STORED_REPLAY_BYTES", 25)
    pruning.prune()
    assert sorted(Replay.objects.values_list("key", flat=True)) == ["1", "2"]


def test_a_worker_learns_of_each_change_to_its_lobbies_and_reads_no_row_without_one(
    django_assert_num_queries,
):
    start_workers("a")
    first, second = (directory.create_lobby(RACE, public=False).id for _ in range(2))
    running = leases.state("a", {}).owned
    assert running == {first: 1, second: 1}
    with django_assert_num_queries(2):
        assert leases.state("a", running) == leases.LeaseState(running, True, False, False, False)
    third = directory.create_lobby(RACE, public=False).id
    assert leases.state("a", running).owned == running | {third: 1}
    Lobby.objects.filter(id=third).delete()
    Lobby.objects.filter(id=first).update(epoch=3)
    assert leases.state("a", running).owned == {first: 3, second: 1}
    Lobby.objects.filter(id=first).update(owner="dead")
    expire("a")
    assert leases.state("a", running) == leases.LeaseState({second: 1}, False, False, False, True)
