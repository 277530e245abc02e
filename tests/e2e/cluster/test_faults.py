"""One test for each fault that a match must survive. benchmarks/chaos.py times them."""

import asyncio
import signal
from pathlib import Path

from tests.support.bad_games import ON_CLICK, ONE_C_CALL, click, write_bad_game
from tests.support.playing import frames, play_out, score, start, stored
from tests.support.refusals import refused
from tests.support.tools import eventually, wait_for

CRASHER = Path(__file__).with_name("crasher.py")


async def in_thread(work, *arguments):
    """Clients must go on reading while a process starts or stops."""
    return await asyncio.to_thread(work, *arguments)


async def two_workers(cluster, party):
    """Returns the worker that has every lobby, and an idle one."""
    web, first = cluster.serve("--no-worker"), cluster.worker()
    second, _ = await asyncio.gather(in_thread(later_worker, cluster), party.begin(web))
    return first, second


def later_worker(cluster):
    wait_for(lambda: len(cluster.sql("SELECT id FROM lobbies_lobby")) == 3)
    return cluster.worker()


async def test_players_on_two_web_processes_race_to_the_end_through_one_worker(
    cluster, postgres, connect
):
    cluster.env["DATABASE_URL"], cluster.template = postgres.new_database(), None  # a first start
    one, other = cluster.serve("--no-worker"), cluster.serve("--no-worker", "--server", "uvicorn")
    cluster.worker()
    ada, bob = await connect(one), await connect(other)
    await ada.create("Ada", settings={"speed": 600, "orbCount": 12})
    await bob.join("Bob", code=ada.code)
    await start(ada, bob)
    results = await play_out(ada, bob)
    assert results == bob.lobby["results"]
    assert sum((await stored(cluster, results["key"])).values()) == 12


async def test_a_killed_workers_matches_go_on_elsewhere_and_no_socket_closes(cluster, party):
    doomed, heir = await two_workers(cluster, party)
    saved = await party.checkpointed()
    party.forget_events()
    doomed.kill()
    await party.restarted()
    assert {(await each.event("notice"))["kind"] for each in party.everyone} == {"moved"}
    assert (score(party.ada), await party.owners()) == (saved, {heir.id})
    await party.check_play_goes_on()


async def test_draining_and_sigterm_move_matches_with_nothing_rolled_back(cluster, party):
    first, second = await two_workers(cluster, party)
    before = await party.score_more()
    party.forget_events()
    await party.sql(f"UPDATE lobbies_worker SET draining = true WHERE id = '{first.id}'")
    await party.restarted()
    assert (score(party.ada), await party.owners()) == (before, {second.id})

    await party.sql("UPDATE lobbies_worker SET draining = false")
    before, place = await party.score_more(), party.ada.world.players[1]
    party.forget_events()
    assert await in_thread(second.stop) == 0
    await party.restarted()
    assert (party.ada.world.players[1], await party.owners()) == (place, {first.id})
    assert await party.sql("SELECT id FROM lobbies_worker") == [(first.id,)]
    await party.check_play_goes_on()


async def test_a_worker_that_wakes_after_its_lease_stops_by_itself_and_is_not_heard(cluster, party):
    sleeper, heir = await two_workers(cluster, party)
    await party.checkpointed()
    party.forget_events()
    sleeper.send(signal.SIGSTOP)
    await party.restarted()
    # The sleeper will find these in its mail too, and end the match in its own version.
    await party.score_more()
    results = await party.end(party.cell)
    steps = []
    party.ada.on_frame = lambda *frame: (
        steps.append(party.ada.step),
        party.ada.world.apply(*frame),
    )
    sleeper.send(signal.SIGCONT)
    await eventually(lambda: sleeper.log.count("has moved on") == 3)
    await frames(party.ada, 10)
    assert steps == sorted(set(steps))
    assert await party.owners() == {heir.id}
    await party.check_stored(party.cell, results)
    await party.check_stored(party.ada, await party.end(party.ada))


async def test_after_a_web_process_is_killed_its_players_resume_on_another(cluster, party):
    doomed, other = cluster.serve("--no-worker"), cluster.serve("--no-worker")
    cluster.worker()
    await party.begin(doomed, other)
    before = score(party.ada)
    doomed.kill()
    await party.bob.until(lambda: party.bob.players[1].get("away"))
    for each in party.hosts:
        each.url = other.url
        await each.resume()
    assert score(party.ada) == before
    await party.check_play_goes_on()


async def test_play_goes_on_after_redis_restarts_and_after_ten_seconds_away(cluster, party, redis):
    web, _ = cluster.serve("--no-worker"), cluster.worker()
    await party.begin(web)
    redis.stop()
    await in_thread(redis.start)
    await party.score_more()
    redis.stop()
    status, body = await web.get("/health")
    assert (status, b"Redis" in body) == (503, True)
    await asyncio.sleep(10)  # the fault itself
    party.forget_events()
    await in_thread(redis.start)
    await party.restarted()
    await party.check_play_goes_on()


async def test_games_go_on_through_thirty_seconds_with_no_database(
    cluster, party, postgres, connect
):
    await two_workers(cluster, party)
    leases = await party.sql("SELECT id, owner, epoch FROM lobbies_lobby ORDER BY id")
    outage = asyncio.create_task(asyncio.sleep(30))  # the fault itself
    await in_thread(postgres.stop)
    try:
        results = await party.end(party.cell)
        with refused("TRY_AGAIN", "database"):
            await (await connect(party.web)).join("Late")
        status, body = await party.web.get("/health")
        assert (status, b"database" in body) == (503, True)
        await party.bob.resume()
        await outage
        await party.score_more()
    finally:
        await in_thread(postgres.start)
    await party.check_stored(party.cell, results)
    # Each worker has been back for over two lease terms, after which it may take over.
    (back,) = (await party.sql("SELECT now()"))[0]
    beats = f"SELECT 1 FROM lobbies_worker WHERE heartbeat > '{back}'::timestamptz + interval '6 s'"

    async def both_have_settled():
        return len(await party.sql(beats)) == 2

    await eventually(both_have_settled)
    assert await party.sql("SELECT id, owner, epoch FROM lobbies_lobby ORDER BY id") == leases
    await (await connect(party.web)).join("Late")
    await party.check_stored(party.ada, await party.end(party.ada))


async def test_an_embedded_server_goes_on_where_it_was_killed_or_stopped(site, party):
    server = site.serve()
    await party.begin(server)
    for fault in (signal.SIGKILL, signal.SIGINT):
        await party.score_more()
        before = await party.checkpointed() if fault == signal.SIGKILL else score(party.ada)
        assert await in_thread(server.stop, fault) == (0 if fault == signal.SIGINT else -9)
        (clock,) = (await party.sql("SELECT now FROM lobbies_checkpoint ORDER BY lobby_id"))[0]
        assert await party.sql("SELECT * FROM accounts_result") == []  # a restart ends no life
        await in_thread(server.start)
        await asyncio.gather(*(each.resume() for each in party.everyone))
        assert score(party.ada) == before
        assert party.ada.step >= clock // 50_000  # grace runs on this clock, which stood still
    await party.check_play_goes_on()
    assert "Traceback" not in site.log


async def test_a_lobby_that_cannot_be_restored_closes_alone_with_its_last_scores(cluster, party):
    doomed, heir = await two_workers(cluster, party)
    saved = await party.checkpointed()
    heir.send(signal.SIGSTOP)
    doomed.kill()
    race = f"(SELECT id FROM lobbies_lobby WHERE code = '{party.ada.code}')"
    await party.sql(f"UPDATE lobbies_checkpoint SET state = 'damaged' WHERE lobby_id = {race}")
    party.forget_events()
    heir.send(signal.SIGCONT)
    assert (await party.ada.event("error"))["reason"] == "GAME_NOT_ACTIVE"
    for each in party.everyone[2:]:
        await each.event("state")
    results = "SELECT score, wins FROM accounts_result ORDER BY seat"
    assert await party.sql(results) == [(saved, 0), (score(party.bob), 0)]
    assert (await party.web.health())["lobbies"] == 2


async def test_a_lobby_that_kills_each_worker_closes_alone_and_nothing_loops(
    cluster, party, connect
):
    trigger = cluster.folder / "trigger"
    cluster.env |= {"ORBGAME_GAMES": str(CRASHER), "CRASH_TRIGGER": str(trigger)}
    web, worker = cluster.serve("--no-worker"), cluster.worker()
    await party.begin(web)
    culprit = await connect(web)
    await culprit.create("Culprit", mode="crasher")
    await start(culprit)
    await eventually(
        lambda: party.sql("SELECT 1 FROM lobbies_lobby WHERE phase = 'ACTIVE' OFFSET 3")
    )
    trigger.touch()
    for _ in range(2):  # as systemd or Compose would
        await eventually(lambda: not worker.running, "the worker to crash")
        party.forget_events()
        await in_thread(worker.start)
    assert (await culprit.event("error"))["reason"] == "GAME_NOT_ACTIVE"
    await party.restarted()
    assert await party.sql("SELECT mode, score FROM accounts_result") == [("crasher", 7)]
    await party.check_play_goes_on()
    assert worker.running


async def test_a_game_stuck_in_one_c_call_costs_one_worker_and_its_own_lobby(cluster, connect):
    cluster.env["ORBGAME_GAMES"] = str(write_bad_game(cluster.folder, ONE_C_CALL, ON_CLICK))
    web, stuck = cluster.serve("--no-worker"), cluster.worker()
    ada, culprit = await connect(web), await connect(web)
    await ada.create("Ada")
    await culprit.create("Culprit", mode="bad")
    heir = await in_thread(cluster.worker)
    await click(stuck, culprit)
    await culprit.until(lambda: not culprit.seated)
    await eventually(lambda: not stuck.running, "the stuck worker to exit")
    await start(ada)
    assert cluster.sql("SELECT mode, owner FROM lobbies_lobby") == [("race", heir.id)]
