import asyncio
import gc
import signal
import sys
import threading
import time
import traceback

import pytest

from engine.catalog import Catalog
from engine.lobby import Lobby, commands
from lobbies.scenes.loading import SceneLoader
from lobbies.watchdog import GameError
from lobbies.watchdog.timing import Times
from tests.lobbies.worker.harness import RunnerHarness
from tests.support.bad_games import catalog_with, write_bad_game
from tests.support.lobby import LobbyHarness
from tests.support.simulated import simulated
from tests.support.tools import eventually

LOOPS = {
    "loop": "while forever(): pass",
    "except Exception": """
while forever():
    try:
        while forever(): pass
    except Exception: pass""",
    "bare except": """
while forever():
    try:
        while forever():
            try: time.sleep(0.01)
            except: pass
    except: pass""",
    "suppress": """
while forever():
    with contextlib.suppress(BaseException): time.sleep(0.01)""",
    "finally": """
try:
    while forever(): pass
finally:
    while forever(): pass""",
}
WAITS = {
    "sleep": "time.sleep(60)",
    "read": """
import threading
ours, theirs = os.pipe()
(rescue := threading.Timer(60, os.close, [theirs])).start()
try: os.read(ours, 1)
finally: rescue.cancel()""",
    "regular expression": "re.match('(a+)+b', 'a' * 30)",  # it keeps the GIL, for about a minute
}
MISTAKES = LOOPS | WAITS
IN_SETUP = "def setup(self): mistake()"


def seen(path):
    modules = [it for name, it in list(sys.modules.items()) if "_trial" not in name]
    return next(it for it in modules if vars(it).get("__file__") == str(path)).seen


def last_lines(error):
    return "".join(traceback.format_exception(error)[-4:])


async def started(path):
    harness = RunnerHarness(mode="bad", catalog=catalog_with(path))
    harness.join("Ada", 1)
    harness.ask("Ada", commands.Start(), 1)
    await harness.play(4, 1)
    return harness


@pytest.mark.parametrize("mistake", MISTAKES)
@simulated
async def test_a_callback_that_overruns_closes_its_lobby_and_the_log_has_its_line(
    watchdog, mistake, tmp_path, caplog
):
    race = RunnerHarness(8)
    race.join("Bob", 1)
    bad = await started(path := write_bad_game(tmp_path, MISTAKES[mistake]))
    write = bad.runner.take_write()
    assert (write.closed, write.scorecards[0].results[0].score) == (True, 7)
    assert (race.lobby.closed, seen(path), sys.gettrace()) == (False, [], None)
    assert f'File "{path}", line 1' in caplog.text
    assert "in mistake" in caplog.text
    assert "without returning" in caplog.text


@pytest.mark.parametrize(
    "hook",
    [
        "def setup(self): self.started and mistake()",
        "def on_start(self): self.after(0.1, mistake)",
        "def clicked(self): mistake()",
        "def on_leave(self, player): mistake()",
    ],
)
@simulated
async def test_every_way_into_a_game_is_guarded(watchdog, hook, tmp_path, caplog):
    hooks = f"def clicked(self): pass\n{hook}"
    bad = await started(write_bad_game(tmp_path, LOOPS["loop"], hooks))
    if not bad.lobby.closed:
        button = max(bad.game.simulation.graph.nodes)
        bad.ask("Ada", commands.Act({"do": "click", "node": button}), 1)
        bad.ask("Ada", commands.Leave(), 1)
    assert bad.lobby.closed
    assert "without returning" in caplog.text


@simulated
async def test_a_game_that_catches_the_stop_and_returns_is_closed_after_its_finally(
    watchdog, tmp_path
):
    mistake = "try: time.sleep(60)\nexcept: pass\nfinally: seen.append('finally')"
    bad = await started(path := write_bad_game(tmp_path, mistake))
    assert (bad.lobby.closed, seen(path)) == (True, ["finally", "the end"])


@simulated
async def test_a_score_that_hangs_as_the_lobby_closes_is_stopped_too(watchdog, tmp_path):
    hook = (
        "def __int__(self): return mistake() or 0\ndef on_start(self): self.players[0].score = self"
    )
    hook += "; assert '_trial.' in __name__"
    bad = await started(path := write_bad_game(tmp_path, LOOPS["loop"], hook))
    assert (bad.runner.take_write().closed, seen(path)) == (True, [])


@pytest.mark.parametrize(
    "mistake", ["sys.exit(3)", "raise KeyboardInterrupt", "raise asyncio.CancelledError"]
)
@simulated
async def test_a_game_that_exits_closes_only_its_lobby(mistake, tmp_path, caplog):
    usual = signal.signal(signal.SIGINT, lambda *_: None)  # as a server has it
    try:
        bad = await started(write_bad_game(tmp_path, mistake))
    finally:
        signal.signal(signal.SIGINT, usual)
    assert bad.runner.take_write().closed
    assert mistake in caplog.text


def test_ctrl_c_passes_a_guard_until_a_server_handles_it(watchdog):
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), watchdog.guard():
            signal.raise_signal(signal.SIGINT)
    finally:
        signal.signal(signal.SIGINT, usual)


@pytest.mark.parametrize("mistake", ["loop", "bare except", "sleep"])
async def test_a_restore_that_hangs_is_given_up_and_the_next_one_runs(watchdog, mistake, tmp_path):
    path = write_bad_game(tmp_path, MISTAKES[mistake], "def setup(self): seen and mistake()")
    good = LobbyHarness("bad", catalog=(catalog := catalog_with(path))).lobby
    seen(path).append("restarted")
    before = set(threading.enumerate())
    with pytest.raises(GameError) as raised:
        await watchdog.on_thread(Lobby.restore, good.checkpoint(), good.now, catalog)
    assert "in mistake" in last_lines(raised.value)
    assert await watchdog.on_thread(int, "5") == 5
    if mistake in LOOPS:
        await eventually(lambda: set(threading.enumerate()) <= before, "its thread to end")
    assert seen(path) == ["restarted"]


async def test_a_long_restore_of_short_callbacks_is_left_to_finish(watchdog, tmp_path):
    path = write_bad_game(tmp_path, "time.sleep(0.01)", "def on_tick(self): mistake()")
    harness = LobbyHarness("bad", catalog=catalog_with(path))
    harness.join("Ada")
    await watchdog.on_thread(harness.lobby.step, 50)
    assert len(seen(path)) >= 50


@pytest.mark.parametrize("mistake", [LOOPS["loop"], "sys.exit()"])
async def test_a_save_that_hangs_or_exits_on_import_leaves_the_last_version(
    watchdog, mistake, tmp_path, caplog
):
    loader = SceneLoader(catalog := Catalog())
    loader.load([path := write_bad_game(tmp_path, mistake)])
    first = catalog.mode("bad")
    path.write_text(path.read_text() + "mistake()\n")
    await loader.reload_saved(watchdog)
    assert catalog.mode("bad") is first
    assert "did not load" in caplog.text
    assert "in mistake" in caplog.text


def like_runserver(watchdog, catalog):
    watchdog.stop()
    watchdog.start()
    with watchdog.guard():
        LobbyHarness("bad", catalog=catalog)


async def test_a_loop_is_stopped_where_there_are_no_signals(watchdog, tmp_path):
    catalog = catalog_with(write_bad_game(tmp_path, LOOPS["bare except"], IN_SETUP))
    with pytest.raises(GameError, match="without returning"):
        await asyncio.to_thread(like_runserver, watchdog, catalog)


async def test_where_there_are_no_signals_a_game_that_will_not_wake_ends_the_process(
    watchdog, tmp_path, monkeypatch, caplog
):
    catalog = catalog_with(path := write_bad_game(tmp_path, "seen[0].wait(60)", IN_SETUP))
    seen(path).append(exited := threading.Event())
    monkeypatch.setattr("os._exit", lambda _: exited.set())
    monkeypatch.setattr("lobbies.watchdog.watchdog.MAX_STOPS", 5)
    with pytest.raises(GameError):
        await asyncio.to_thread(like_runserver, watchdog, catalog)
    assert exited.is_set()
    assert "seen[0].wait(60)" in caplog.text


def test_the_engines_own_games_are_never_stopped(watchdog):
    harness = LobbyHarness("race")
    harness.join("Ada")
    harness.game.step = lambda: time.sleep(0.4)
    with (guard := watchdog.guard()):
        harness.lobby.step()
    assert guard.overtime is None


def test_a_game_may_wait_at_a_breakpoint(watchdog, tmp_path):
    mistake = """
import io, pdb
class Typist:
    def readline(self):
        time.sleep(0.4)
        return "continue"
pdb.Pdb(stdin=Typist(), stdout=io.StringIO(), nosigint=True, readrc=False).set_trace()"""
    catalog = catalog_with(path := write_bad_game(tmp_path, mistake, IN_SETUP))
    with watchdog.guard():
        LobbyHarness("bad", catalog=catalog)
    assert seen(path) == ["the end"]


@pytest.mark.parametrize(
    ("later", "own"),
    [
        pytest.param(Times(0.1, 0.1, 0, 0), 0.1, id="running"),
        pytest.param(Times(0.1, 0, 0, 0), 0.1, id="sleeping"),
        pytest.param(Times(2, 2, 0, 0), 2, id="in one long call"),
        pytest.param(Times(0.1, 0.01, 0.09, 0), 0.01, id="on a loaded machine"),
        pytest.param(Times(60, 0.01, 0, 0), 0.1, id="frozen"),
        pytest.param(Times(2, 2, 0, 2), 0, id="collecting garbage"),
    ],
)
def test_a_game_is_charged_only_for_its_own_time(later, own):
    assert later.own_since(Times(0, 0, 0, 0), expected=0.1) == pytest.approx(own)


def test_a_long_garbage_collection_is_not_the_games_doing(watchdog, tmp_path):
    class Slow:
        def __del__(self):
            time.sleep(0.4)

    catalog = catalog_with(path := write_bad_game(tmp_path, "gc.collect(0)", IN_SETUP))
    gc.disable()
    try:
        garbage = Slow()
        garbage.cycle, garbage = garbage, None
        with watchdog.guard():
            LobbyHarness("bad", catalog=catalog)
    finally:
        gc.enable()
    assert seen(path) == ["the end"]
