import json

import pytest

from engine.lobby import SECOND, commands
from lobbies.transport import messages as m
from tests.lobbies.worker.harness import RunnerHarness
from tests.support.simulated import elapse, simulated, stall


async def asleep(*names, seconds=5, **options):
    harness = RunnerHarness(**options)
    for connection, name in enumerate(names, 1):
        harness.join(name, connection)
    await harness.play(seconds, *range(1, len(names) + 1))
    assert harness.runner.asleep
    return harness


async def doze(harness, seconds, *connections):
    """With heartbeats as seldom as a relay then sends them."""
    for _ in range(seconds // m.SLEEP_SECONDS):
        harness.heartbeat(*connections)
        await elapse(m.SLEEP_SECONDS)


def notices(harness):
    events = (json.loads(text) for each in harness.updates for text, _ in each.events)
    return [each["kind"] for each in events if each["type"] == "notice"]


@simulated
async def test_a_waiting_room_in_which_nothing_moves_gets_no_ticks_and_keeps_time():
    harness = await asleep("Ada")
    ticks = harness.stats.ticks
    await doze(harness, 600, 1)
    harness.heartbeat(1)
    assert (harness.stats.ticks, harness.updates[-1].control.asleep) == (ticks, True)
    assert harness.lobby.now == pytest.approx(605 * SECOND, abs=0.1 * SECOND)
    assert (harness.runner.load, notices(harness), harness.away()) == (1, [], [])


@simulated
async def test_steering_wakes_it_for_the_next_tick_at_the_step_that_the_clock_has_reached():
    harness = await asleep("Ada")
    await elapse(2.01)
    before = harness.game.racers[1].x
    harness.steer(1, 1, 0)
    await elapse(0.05)
    assert harness.game.racers[1].x > before
    assert harness.updates[-1].step == 7 * 20 + 1


@simulated
async def test_it_stays_awake_for_a_racer_on_the_move_a_countdown_and_a_match():
    harness = await asleep("Ada")
    harness.game.racers[1].x = 100
    harness.steer(1, 0.1, 0)
    await harness.play(10, 1)
    assert not harness.runner.asleep
    harness.steer(1, 0, 0)
    await harness.play(5, 1)
    harness.ask("Ada", commands.Start(), 1)
    await harness.play(70, 1)
    assert (harness.lobby.summary().phase, harness.runner.asleep) == ("ACTIVE", False)
    harness.ask("Ada", commands.End(), 1)
    await harness.play(5, 1)
    assert (harness.lobby.summary().phase, harness.runner.asleep) == ("FINISHED", True)


@simulated
async def test_a_warm_up_with_bots_goes_on_for_a_minute_and_says_when_it_pauses():
    harness = RunnerHarness(mode="arena")
    harness.join("Ada", 1)
    await harness.play(59, 1)
    assert not harness.runner.asleep
    await harness.play(20, 1)
    assert (harness.runner.asleep, notices(harness)) == (True, ["paused"])
    harness.updates.clear()
    harness.steer(1, 1, 0)
    await elapse(0.06)
    assert [connection for connection, _, _ in harness.controls("keyframes")] == [1]


@simulated
async def test_seats_and_the_host_pass_on_time_while_it_sleeps():
    harness = await asleep("Ada", "Bob")
    harness.ask("Ada", commands.Disconnect(), 1)
    await harness.play(5, 2)
    await doze(harness, 35, 2)
    roster = harness.ask(commands.SITE, commands.Inspect()).roster
    assert [(row.away, row.host) for row in roster] == [(True, False), (False, True)]
    harness.ask("Bob", commands.Disconnect(), 2)
    ticks = harness.stats.ticks
    await elapse(595)
    assert not harness.lobby.closed
    await elapse(15)
    assert (harness.runner.take_write().closed, harness.stats.ticks - ticks < 100) == (True, True)


@pytest.mark.parametrize(("seconds", "away"), [(13, []), (21, ["Ada"])])
@simulated
async def test_a_sleeping_lobby_misses_its_relay_after_three_of_its_heartbeats(seconds, away):
    harness = await asleep("Ada", seconds=6)
    await elapse(seconds)
    assert harness.away() == away


@simulated
async def test_a_stall_uses_up_nobodys_time():
    harness = await asleep("Ada", seconds=6)
    stall(3600)
    await elapse()
    assert (harness.away(), harness.lobby.now < 12 * SECOND) == ([], True)


@simulated
async def test_an_announcement_reaches_a_sleeping_lobby_at_once():
    harness = await asleep("Ada")
    harness.runner.apply(commands.Announce("Five minutes left"))
    await elapse(0.06)
    assert (notices(harness), harness.runner.asleep) == (["announcement"], True)
