"""Games that take simulated time, beside a race."""

import pytest

from engine.lobby import commands
from lobbies.worker import pacing
from tests.lobbies.worker.harness import RunnerHarness
from tests.support.bad_games import catalog_with, write_bad_game
from tests.support.simulated import elapse, simulated, stall


class Worker:
    def __init__(self, folder):
        self.catalog, self.cpu = catalog_with(write_bad_game(folder, "pass")), 0.0
        self.race, self.games = RunnerHarness(), []
        self.race.join("Ada", 1)

    def work(self, seconds):
        self.cpu += seconds
        stall(seconds)

    def add(self, on_tick):
        self.games.append(game := RunnerHarness(mode="bad", catalog=self.catalog))
        game.runner.pacer._cpu_clock = lambda: self.cpu
        game.join("Bob", 1)
        game.game.simulation.game.on_tick = on_tick
        return game

    async def rates(self, seconds):
        """Updates a second: of the race, and then of each game."""
        everyone = [self.race, *self.games]
        before, began = [each.stats.ticks for each in everyone], self.race.clock()
        while (passed := self.race.clock() - began) < seconds:
            pacing.share_out([each.runner.pacer for each in self.games])
            for each in everyone:
                each.heartbeat(1)
                each.steer(1, 0, 0)  # or it would fall asleep
            await elapse(0.5)
        return [(it.stats.ticks - n) / passed for it, n in zip(everyone, before, strict=True)]


@simulated
async def test_a_game_whose_ticks_take_300_ms_is_slowed_and_then_closed(tmp_path, caplog):
    worker = Worker(tmp_path)
    game = worker.add(lambda: worker.work(0.3))
    race, _ = await worker.rates(10)
    assert (game.lobby.closed, race > 17) == (True, True)
    assert caplog.text.count("is being slowed") == 1
    assert "its ticks keep taking about 300 ms" in caplog.text


@pytest.mark.parametrize("sleeps", [False, True])
@simulated
async def test_a_game_whose_ticks_take_100_ms_plays_on_slowly(sleeps, tmp_path, caplog):
    worker = Worker(tmp_path)
    game = worker.add(lambda: (stall if sleeps else worker.work)(0.1))
    await worker.rates(5)
    race, slow = await worker.rates(20)
    assert (game.lobby.closed, race > 15, round(slow)) == (False, True, 2)
    assert "its last tick took 100 ms" in caplog.text


@simulated
async def test_a_game_that_takes_half_of_the_core_keeps_its_rate_and_leaves_room(tmp_path, caplog):
    worker = Worker(tmp_path)
    game = worker.add(lambda: worker.work(0.025))
    assert await worker.rates(20) == pytest.approx([20, 20], abs=0.2)
    assert pacing.load(game.runner.pacer, 1000) == pytest.approx(714, abs=20)
    assert not caplog.text


@pytest.mark.parametrize("freezes", [False, True])
@simulated
async def test_one_long_tick_costs_a_game_nothing(freezes, tmp_path, caplog):
    worker, seconds = Worker(tmp_path), iter([0, 0, 0, 2])
    game = worker.add(lambda: (stall if freezes else worker.work)(next(seconds, 0)))
    await worker.rates(2.5)
    assert await worker.rates(5) == pytest.approx([20, 20], abs=0.3)
    assert (game.lobby.closed, caplog.text) == (False, "")


@simulated
async def test_dear_games_share_what_the_cheap_ones_leave(tmp_path):
    worker = Worker(tmp_path)
    for seconds in 0.002, 0.02, 0.02, 0.02, 0.02:
        worker.add(lambda seconds=seconds: worker.work(seconds))
    await worker.rates(10)
    race, cheap, *dear = await worker.rates(20)
    assert min(race, cheap) > 17
    assert dear == pytest.approx([9] * 4, abs=1)
    assert sum(pacing.load(each.runner.pacer, 1000) for each in worker.games) > 1000


@pytest.mark.parametrize("seconds", [0.04, 0.3])
@simulated
async def test_a_game_that_is_slow_on_each_of_many_clicks_is_closed(seconds, tmp_path, caplog):
    worker = Worker(tmp_path)
    game = worker.add(lambda: None)
    game.game.simulation.game.clicked = lambda: worker.work(seconds)
    await elapse(0.1)
    button = max(game.game.simulation.graph.nodes)
    for _ in range(200):
        game.ask("Bob", commands.Act({"do": "click", "node": button}), 1)
    assert game.lobby.closed
    assert "its inputs keep taking" in caplog.text
