import asyncio
import logging

from django.db import OperationalError

from engine.lobby import commands
from lobbies.worker.writer import MAX_FAILURES, CheckpointWriter
from tests.lobbies.worker.harness import RunnerHarness
from tests.support.simulated import clock, elapse, simulated


class WriterHarness:
    """A writer for two races under way. It is the writer's database too."""

    async def start(self):
        self.batches, self.outage, self.refused, self.seconds = [], None, None, 0
        self.unsaved = set()
        self.one, self.two = self.lobbies = [RunnerHarness(n, unsaved=self.unsaved) for n in (1, 2)]
        self.runners = {each.runner.id: each.runner for each in self.lobbies}
        self.writer = CheckpointWriter(
            "worker", self.runners, self.unsaved, self.retire, self, clock
        )
        self.task = asyncio.create_task(self.writer.run())
        for each in self.lobbies:
            each.save_soon = self.writer.save_soon
            each.join("Ada", 1)
            each.ask("Ada", commands.Start(), 1)
        await self.play(4)
        await elapse(0.5)
        self.batches.clear()
        return self

    def retire(self, runner):
        del self.runners[runner.id]

    async def run(self, _store, writes):
        await elapse(self.seconds)
        if self.outage:
            raise self.outage
        if self.refused in [write.lobby for write in writes]:
            raise ValueError("The database will not have it.")
        self.batches.append(writes)
        return {}

    async def play(self, seconds):
        await asyncio.gather(*(each.play(seconds, 1) for each in self.lobbies))

    def written(self):
        return [[write.lobby for write in batch] for batch in self.batches]

    def scorecards(self):
        return [it.lobby for batch in self.batches for write in batch for it in write.scorecards]


@simulated
async def test_every_busy_lobby_is_written_once_a_second_in_one_batch():
    harness = await WriterHarness().start()
    await harness.play(3)
    assert harness.written() == [[1, 2]] * 3


@simulated
async def test_a_join_is_written_at_once_and_a_burst_shares_one_write():
    harness = await WriterHarness().start()
    for number in range(2, 8):
        harness.two.join(f"Guest {number}", number)
        await elapse(0.01)
    assert harness.written() == [[2]]
    await elapse(0.1)
    assert harness.written() == [[2], [2]]


@simulated
async def test_an_outage_is_logged_once_and_loses_nothing(caplog):
    caplog.set_level(logging.INFO)
    harness = await WriterHarness().start()
    harness.outage = OperationalError("database or disk is full")
    harness.one.ask("Ada", commands.End(), 1)
    await harness.play(2 * MAX_FAILURES)
    assert (harness.writer.outage, harness.writer.is_settled) == (harness.outage, False)
    harness.outage = None
    await harness.play(2)
    assert (harness.scorecards(), harness.writer.outage) == ([1], None)
    assert caplog.messages == [
        "Worker worker cannot save, and keeps trying: database or disk is full",
        "Worker worker can save again",
    ]


@simulated
async def test_a_slow_write_holds_up_no_tick_and_drops_nothing_that_came_meanwhile():
    harness = await WriterHarness().start()
    harness.seconds, ticks = 3, harness.two.stats.ticks
    await harness.play(1)
    harness.one.ask("Ada", commands.End(), 1)
    await harness.play(7)
    assert harness.scorecards() == [1]
    assert harness.two.stats.ticks - ticks >= 8 * 20


@simulated
async def test_a_write_that_the_database_refuses_blocks_no_other_and_ends_up_in_the_log(caplog):
    harness = await WriterHarness().start()
    harness.refused = 1
    for each in harness.lobbies:
        each.ask("Ada", commands.End(), 1)
    await harness.play(1)
    assert (harness.scorecards(), harness.writer.is_settled) == ([2], True)
    assert caplog.messages == ["Lobby 1 on worker worker cannot be saved"]
    await harness.play(MAX_FAILURES)
    assert '"name":"Ada"' in caplog.messages[1]
    assert harness.writer.pending[1].scorecards == []


@simulated
async def test_a_closed_lobby_is_written_as_closed_and_retired():
    harness = await WriterHarness().start()
    harness.one.ask("Ada", commands.Leave(), 1)
    await elapse()
    ((write,),) = harness.batches
    assert (write.closed, write.scorecards[0].outcome, [*harness.runners]) == (
        True,
        "abandoned",
        [2],
    )
