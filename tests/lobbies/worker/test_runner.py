import pytest

from engine.lobby import SECOND, Person, commands
from engine.lobby.replay import read_replay
from engine.steering import encode_direction
from lobbies.transport import messages as m
from tests.lobbies.worker.harness import RunnerHarness
from tests.support.simulated import elapse, simulated, stall


def steps(harness):
    return [update.step for update in harness.updates if update.step is not None]


@simulated
async def test_a_lobby_ticks_at_its_rate_and_numbers_its_updates():
    harness = RunnerHarness()
    harness.join("Ada", 1)
    await elapse(1.01)
    assert steps(harness) == list(range(1, 21))
    assert [update.number for update in harness.updates] == list(range(1, 22))


@pytest.mark.parametrize(("seconds", "caught_up"), [(0.2, 4), (2, 1)])
@simulated
async def test_a_short_stall_is_caught_up_and_a_long_one_is_dropped(seconds, caught_up):
    harness = RunnerHarness()
    harness.join("Ada", 1)
    await elapse(0.11)
    stall(seconds)
    await elapse()
    assert (steps(harness), harness.stats.late_ticks) == ([1, 2, 2 + caught_up], 1)


@simulated
async def test_an_empty_pinned_lobby_sleeps_until_someone_comes():
    harness = RunnerHarness(pinned=True)
    await elapse(60.01)
    assert harness.stats.ticks == 4 * 20
    harness.join("Ada", 1)
    await elapse(0.1)
    assert steps(harness) == [60 * 20 + 1, 60 * 20 + 2]


@simulated
async def test_steering_applies_at_the_next_tick_which_says_so():
    harness = RunnerHarness()
    harness.join("Ada", 1)
    harness.runner.steer("relay", [(1, 9, encode_direction(1, 0)), (99, 1, b"unknown")])
    assert harness.game.racers[1].heading == (0, 0)
    await elapse(0.06)
    assert (harness.game.racers[1].heading, harness.updates[-1].applied) == ((1, 0), {1: 9})


@simulated
async def test_a_late_heartbeat_does_not_bring_back_older_steering():
    harness = RunnerHarness()
    harness.join("Ada", 1)
    harness.runner.steer("relay", [(1, 257, encode_direction(1, 0))])
    harness.runner.receive(m.Heartbeat(7, "relay", [(1, 255, encode_direction(0, 1))], []))
    await elapse(0.06)
    assert (harness.game.racers[1].heading, harness.updates[-1].applied) == ((1, 0), {1: 1})


@simulated
async def test_a_spectator_who_sits_under_their_earlier_id_gets_its_frames():
    harness = RunnerHarness()
    harness.join("Ada", 1), harness.join("Bob", 2)
    harness.ask("Ada", commands.Start(), 1)
    await harness.play(4, 1, 2)
    harness.ask("Bob", commands.Leave(), 2)
    harness.ask("again", commands.Join(Person("Bob", "Bob"), watching=True), 3)
    await elapse(0.06)
    harness.updates.clear()
    assert harness.ask("again", commands.Sit(Person("Bob", "Bob")), 3).membership.player == 2
    harness.runner.steer("relay", [(3, 1, encode_direction(1, 0))])
    await elapse(0.06)
    assert [connection for connection, _, _ in harness.controls("keyframes")] == [3]
    assert (harness.game.racers[2].heading, harness.controls("removed")) == ((1, 0), [])


@simulated
async def test_a_request_that_is_retried_applies_once():
    harness = RunnerHarness()
    harness.join("Ada", 1)
    harness.ask("Ada", commands.Options(locked=True), 1, number=50)
    harness.ask("Ada", commands.Options(locked=False), 1)
    assert harness.ask("Ada", commands.Options(locked=True), 1, number=50).refusal is None
    assert harness.join("Bob", 2).membership.player == 2


@simulated
async def test_the_newest_socket_has_the_seat_and_the_older_can_do_nothing_with_it():
    harness = RunnerHarness()
    older = harness.join("Ada", 1)
    harness.ask("Ada", commands.Resume(), 2)
    assert [removed[:2] for removed in harness.controls("removed")] == [(1, "DISPLACED")]
    repeated = harness.ask("Ada", commands.Resume(new_socket=False), 1, older.generation)
    assert repeated.refusal[0] == "DISPLACED"
    assert harness.ask("Ada", commands.Start(), 1) is None
    for goodbye in commands.Disconnect(), commands.Leave():
        harness.ask("Ada", goodbye, 1)
    assert harness.lobby.summary().connected == 1


@simulated
async def test_a_full_worker_refuses_newcomers_but_not_those_it_had():
    harness = RunnerHarness()
    ada, harness.room = harness.join("Ada", 1), False
    assert harness.join("Bob", 2).refusal[0] == "SERVER_FULL"
    assert harness.ask("Ada", commands.Join(Person("Ada")), 1, ada.generation).membership
    assert harness.ask("Ada", commands.Resume(), 3).membership


@simulated
async def test_a_heartbeat_repairs_lost_goodbyes_joins_and_keyframes():
    harness = RunnerHarness()
    harness.join("Ada", 1), harness.join("Bob", 2)
    await elapse(0.06)
    harness.updates.clear()
    harness.heartbeat(1, 3, need_keyframes=[1])
    await elapse(0.05)
    assert (harness.away(), harness.controls("unknown_connections")) == (["Bob"], [3])
    assert [connection for connection, _, _ in harness.controls("keyframes")] == [1]


@pytest.mark.parametrize(("seconds", "away"), [(2.9, []), (3.1, ["Ada"])])
@simulated
async def test_players_are_away_once_their_relay_has_been_silent_for_three_seconds(seconds, away):
    harness = RunnerHarness()
    harness.join("Ada", 1)
    await elapse(seconds)
    assert harness.away() == away


@pytest.mark.parametrize("moved", [False, True])
@simulated
async def test_a_lobby_that_hears_no_relay_stands_still_until_someone_is_back(moved):
    harness = RunnerHarness()
    harness.join("Ada", 1)
    harness = RunnerHarness(after=harness) if moved else harness
    await elapse(290)
    assert harness.lobby.now < 4 * SECOND
    harness.ask("Ada", commands.Resume(), 2)
    await harness.play(3, 2)
    assert 6 * SECOND <= harness.lobby.now < 7 * SECOND


@simulated
async def test_a_lobby_that_nobody_comes_back_to_goes_on_and_closes():
    harness = RunnerHarness()
    harness.join("Ada", 1)
    await elapse(300 + 600 + 10)
    assert harness.lobby.closed


@simulated
async def test_after_a_move_relays_are_told_and_whoever_does_not_join_again_is_away():
    first = RunnerHarness()
    ada, _ = first.join("Ada", 1), first.join("Bob", 2)
    harness = RunnerHarness(after=first)
    assert [update.epoch for update in harness.updates] == [2]
    harness.ask("Ada", commands.Resume(new_socket=False), 1, ada.generation)
    await harness.play(2, 1)
    assert harness.away() == []
    await harness.play(2, 1)
    assert harness.away() == ["Bob"]


@simulated
async def test_a_result_and_its_whole_replay_are_in_the_write_that_ends_the_match():
    harness = RunnerHarness()
    harness.join("Ada", 1)
    harness.ask("Ada", commands.Start(), 1)
    await harness.play(5, 1)
    for command in commands.End(), commands.Start():
        harness.ask("Ada", command, 1)
    write = harness.runner.take_write()
    (scorecard,), (chunk,) = write.scorecards, write.replay_chunks
    assert (scorecard.outcome, chunk.key, chunk.last) == ("finished", scorecard.key, True)
    assert b'"standings"' in list(read_replay(bytes(chunk.data)))[-1][2]


@simulated
async def test_a_lobby_in_which_nothing_happens_is_not_written_again():
    harness = RunnerHarness()
    harness.join("Ada", 1)
    assert (harness.runner.urgent, bool(harness.runner.take_write())) == (True, True)
    await harness.play(6, 1)
    harness.runner.take_write()
    await harness.play(15, 1)
    assert (harness.runner.urgent, harness.runner.take_write()) == (False, None)


@pytest.mark.parametrize("broken", ["step", "checkpoint"])
@simulated
async def test_a_game_that_raises_closes_its_lobby_with_the_scores_last_saved(broken, caplog):
    harness = RunnerHarness()
    harness.join("Ada", 1)
    harness.ask("Ada", commands.Start(), 1)
    await harness.play(4, 1)
    harness.game.racers[1].score = 5
    harness.runner.take_write()
    for method in broken, "scores":
        setattr(harness.game, method, lambda: 1 / 0)
    await elapse(0.1)
    write = harness.runner.take_write()
    assert (write.closed, [it.results[0].score for it in write.scorecards]) == (True, [5])
    assert [removed[:2] for removed in harness.controls("removed")] == [(1, "GAME_NOT_ACTIVE")]
    assert "Lobby 7 on worker worker failed" in caplog.text
