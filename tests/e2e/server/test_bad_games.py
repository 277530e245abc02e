"""A real server, with a game that will not return."""

import asyncio
import re
import signal

import psutil
import pytest

from tests.support.bad_games import ON_CLICK, ONE_C_CALL, click, write_bad_game
from tests.support.playing import LONG_RACE, frames, start
from tests.support.tools import eventually


@pytest.mark.parametrize(("name", "stop"), [("daphne", signal.SIGINT), ("uvicorn", signal.SIGTERM)])
async def test_a_race_outlasts_a_game_that_hangs_or_exits_and_the_server_stops_when_told(
    name, stop, site, connect
):
    mistake = "seen.append(1)\nif len(seen) == 1: sys.exit()\nwhile forever(): time.sleep(60)"
    server = site.serve("--server", name, "--game", write_bad_game(site.folder, mistake, ON_CLICK))
    ada, *culprits = [await connect(server) for _ in range(4)]
    await ada.create("Ada", settings=LONG_RACE)
    await asyncio.gather(*(each.create("Culprit", mode="bad") for each in culprits))
    for culprit in culprits[:2]:
        await click(server, culprit)
        assert (await culprit.event("error"))["reason"] == "GAME_NOT_ACTIVE"
        await frames(ada, 3)
    assert "while forever(): time.sleep(60)" in server.log
    await click(server, culprits[2])
    assert await asyncio.to_thread(server.stop, stop) == 0
    assert site.sql("SELECT mode FROM lobbies_lobby") == [("race",)]


async def test_a_server_frozen_in_a_callback_blames_nobody(site, connect):
    mistake = "import signal; os.kill(os.getpid(), signal.SIGSTOP)\nprint('woken', flush=True)"
    server = site.serve("--game", write_bad_game(site.folder, mistake, ON_CLICK))
    ada = await connect(server)
    await ada.create("Ada", mode="bad")
    await click(server, ada)
    await eventually(lambda: psutil.Process(server.popen.pid).status() == psutil.STATUS_STOPPED)
    await asyncio.sleep(1)  # twice the time that a callback may take
    assert site.sql("SELECT crashes FROM lobbies_lobby") == [(0,)]
    server.send(signal.SIGCONT)
    await eventually(lambda: "woken" in server.log)
    await start(ada)
    assert "ERROR" not in server.log


async def test_a_server_stuck_in_one_c_call_exits_and_comes_back_without_that_lobby(site, connect):
    server = site.serve("--game", write_bad_game(site.folder, ONE_C_CALL, ON_CLICK))
    ada, culprit = await connect(server), await connect(server)
    await ada.create("Ada", settings=LONG_RACE)
    await culprit.create("Culprit", mode="bad")
    await eventually(lambda: site.sql("SELECT sum(players) FROM lobbies_lobby") == [(2,)])
    await click(server, culprit)
    await eventually(lambda: not server.running, "the server to exit")
    assert server.popen.returncode == -signal.SIGKILL
    assert re.search(r'bad.py", line \d+ in mistake', server.log)
    await asyncio.to_thread(server.start)
    await ada.resume(seconds=90)
    await eventually(lambda: site.sql("SELECT mode FROM lobbies_lobby") == [("race",)])
