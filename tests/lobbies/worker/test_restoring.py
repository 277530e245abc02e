"""Lobbies that are saved to the database, and taken up by a process that loads its games anew."""

import gzip
import pickle
import zlib
from itertools import count
from pathlib import Path
from random import Random

import msgspec
import pytest
import zstandard
from asgiref.sync import async_to_sync
from django.apps import apps
from django.db import OperationalError

from accounts.apps import site_catalog
from accounts.models import Match, Result
from engine.catalog import Catalog
from engine.lobby import MatchConfig, Output, commands
from engine.lobby.replay import Kind, read_replay
from engine.scene.runtime.inputs import InputState
from engine.scene.runtime.simulation import Simulation
from lobbies import directory
from lobbies.models import Checkpoint, CheckpointDiff, Dump, LogChunk, Replay, ReplayChunk
from lobbies.scenes import dumps
from lobbies.scenes.loading import SceneLoader
from lobbies.worker import history, leases, restoring, store
from lobbies.worker.checkpointer import Checkpointer
from tests.engine.scene import scribble
from tests.engine.scene.test_lobby import play_at_random
from tests.support.lobby import LobbyHarness

pytestmark = pytest.mark.django_db(transaction=True)

SCRIBBLE = Path(scribble.__file__).read_text()
# A click anywhere shows a value, and changes it.
GAME = """
import itertools, threading
from engine.scene import SceneGame, Shape, Text
{module}

class Mine(SceneGame):
    name = "mine"

    def setup(self):
        self.root.add(Shape.rect(0, 0, 100, 100, on_click=lambda player, *_: self.click(player)))
        self.label = self.root.add(Text("", 5, 5))
        {setup}

    def on_tick(self):
        {tick}

    def click(self, player):
        player.score += 1
        self.label.text = {shown}
"""


def game(shown="player.score", module="", setup="pass", tick="pass"):
    return GAME.format(shown=shown, module=module, setup=setup, tick=tick)


class SavedLobby(LobbyHarness):
    """A lobby with what a runner and its worker do for it. Each second counts as much work."""

    def __init__(self, load, source, mode, public=False, **settings):
        self._load, self.seconds, self.writes = load, 0, []
        load(source)
        super().__init__(mode, catalog=site_catalog(), public=public, **settings)
        leases.renew("worker", 100, {})
        self._id = directory.create_lobby(MatchConfig(mode=mode), public=public).id
        self._take_up()

    def _assignment(self):
        (assignment,) = leases.assignments("worker", [self._id])
        return assignment

    def _take_up(self):
        self._checkpointer = Checkpointer(
            self.lobby, self._assignment(), lambda: self.seconds, set()
        )

    def _deliver(self, output):
        super()._deliver(output)
        self._checkpointer.add(
            Output(
                scorecards=output.scorecards,
                replay_chunks=output.replay_chunks,
                names_retracted=output.names_retracted,
            )
        )

    def take(self, final=False):
        self.seconds += 1
        self._checkpointer.add_work(0.04)
        return self._checkpointer.take([], 0, final=final)

    def save(self, final=False):
        if write := self.take(final):
            self.writes.append(write)
            store.write([write])

    def play(self, seconds, act=lambda: None):
        for _ in range(seconds):
            act()
            self.skip(1)
            self.save()

    def restart(self, source):
        """Returns how many steps it had to repeat."""
        self._load(source)
        self.catalog, steps, step = site_catalog(), count(), Simulation.step
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Simulation, "step", lambda it: (next(steps), step(it)))
            self.lobby = async_to_sync(restoring.restore)(self._assignment())
        self._take_up()
        self.show()
        for client in list(self.clients.values()):
            client.send(commands.Resume(new_socket=False))
        self.show()
        return next(steps)


@pytest.fixture
def saved(tmp_path, monkeypatch):
    def load(source):
        monkeypatch.setattr(apps.get_app_config("accounts"), "catalog", Catalog())
        (tmp_path / "game.py").write_text(source or "")
        SceneLoader(site_catalog()).load([tmp_path / "game.py"] if source else [])

    def saved(source, mode="mine", names=("Ann",), **options):
        harness = SavedLobby(load, source, mode, **options)
        clients = [harness.join(name, identity=f"{n:032}") for n, name in enumerate(names)]
        harness.start()
        return harness, *clients

    return saved


def click(client):
    client.act(do="click", node=client.view.nodes[0].id)


def draw(harness, client, rng):
    for _ in range(20):
        pointer = rng.uniform(0, 100), rng.uniform(0, 100)
        harness.lobby.steer(client.id, InputState(pointer=pointer).encode())


def notices(client):
    return [each["message"] for each in client.heard("notice")]


@pytest.mark.parametrize(
    ("mode", "size"),
    [("maze", {"rounds": 1}), ("impostor", {"rounds": 1}), ("quiz", {"length": 6})],
)
def test_a_match_that_keeps_coming_back_from_dumps_goes_as_one_that_never_left(saved, mode, size):
    def play(restarts):
        harness, *clients = saved(None, mode, ("Ann", "Bob", "Cy"), seconds=20, **size)
        rng, seen = Random(3), []
        while not harness.scorecards:
            harness.play(1, lambda: [play_at_random(each, rng) for each in clients])
            if restarts and harness.seconds % 8 == 0:
                assert harness.restart(None) <= 5 * harness.game.step_rate
            seen.append([each.view.nodes for each in clients])
        return seen, [each.results for each in harness.scorecards]

    assert play(restarts=True) == play(restarts=False)


def test_tanks_and_their_bots_come_back_from_dumps_in_the_middle_of_a_fight(saved):
    def play(restarts):
        harness, _ = saved(None, "tanks", ("Ann",), seconds=20)
        while not harness.scorecards:
            harness.play(1)
            if restarts and harness.seconds % 7 == 0:
                assert harness.restart(None) <= 5 * harness.game.step_rate
        return [(each.name, each.score) for each in harness.scorecards[-1].results]

    scores = play(restarts=True)
    assert any(score for _, score in scores)
    assert scores == play(restarts=False)


def test_neither_a_write_nor_a_restore_grows_with_the_age_of_a_match(saved):
    (harness, ann), rng = saved(SCRIBBLE.replace("150, 40", "5, 40"), "scribble"), Random(1)
    harness.play(120, lambda: draw(harness, ann, rng))

    def size(write):
        log, dump = write.history.chunks, write.history.dump
        state = (write.state.diff or write.state.base).state
        return len(state) + len(log[0].data) + len(dump.data if dump else b"")

    assert sum(map(size, harness.writes[-30:])) < 1.1 * sum(map(size, harness.writes[15:45]))
    before = ann.view.nodes
    assert harness.restart(SCRIBBLE.replace("150, 40", "5, 40")) <= 3 * 20
    assert ann.view.nodes == before


def test_a_still_match_writes_nothing_until_a_handover_which_keeps_its_time(saved):
    source = game(setup="self.every(1, lambda: None); self.after(600, self.finish)")
    harness, ann = saved(source)
    harness.play(1, lambda: click(ann))
    harness.play(60)
    assert len(harness.writes) == 1
    ticks = harness.game.simulation.clock.tick
    harness.save(final=True)
    assert (harness.restart(source), harness.game.simulation.clock.tick) == (0, ticks)


def test_a_log_and_a_dump_go_with_their_match_and_with_their_lobby(saved):
    harness, ann = saved(game())
    harness.play(3, lambda: click(ann))
    assert (LogChunk.objects.count(), Dump.objects.count()) == (3, 1)
    ann.send(commands.End())
    ann.send(commands.Continue())
    harness.play(1)
    assert (LogChunk.objects.count(), Dump.objects.count()) == (0, 0)
    harness.start()
    harness.play(1)
    assert (LogChunk.objects.count(), Dump.objects.count()) == (1, 1)
    harness.apply(commands.Close())
    harness.save()
    assert (LogChunk.objects.count(), Dump.objects.count()) == (0, 0)


def test_writes_that_waited_out_an_outage_are_stored_as_one_even_across_matches(saved):
    harness, ann = saved(game())
    harness.play(2, lambda: click(ann))
    ann.send(commands.End())
    write = harness.take()
    harness.skip(8)
    harness.start()
    for _ in range(5):
        click(ann)
        harness.skip(1)
        write = write.then(harness.take())
    store.write([write])
    store.write([write])
    assert (harness.restart(game()), ann.view.texts, LogChunk.objects.count()) == (20, ["5"], 5)


def test_a_deposed_worker_adds_nothing_to_the_history(saved):
    harness, _ = saved(game())
    write = harness.take()
    leases.release("worker")
    store.write([write])
    assert (LogChunk.objects.count(), Dump.objects.count()) == (0, 0)


class Forgery:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("change", ["forged", "site key", "platform"])
def test_a_dump_that_cannot_be_trusted_is_not_loaded_and_the_whole_log_is_played(
    saved, change, settings, monkeypatch, tmp_path
):
    harness, ann = saved(game())
    harness.play(10, lambda: click(ann))
    if change == "forged":
        forgery = zstandard.compress(pickle.dumps(Forgery(tmp_path / "loaded")))
        Dump.objects.update(data=bytes(Dump.objects.get().data)[:32] + forgery)
    elif change == "site key":
        settings.SECRET_KEY = "another"
    else:
        monkeypatch.setattr(dumps, "_platform", lambda: "another")
    assert (harness.restart(game()), ann.view.texts) == (200, ["10"])
    assert not (tmp_path / "loaded").exists()


@pytest.mark.parametrize(
    "source",
    [
        game(
            "self.card is DECK[1], self.phase is PLAYING, self.empty is Board.EMPTY",
            "class Card: pass\nDECK = [Card(), Card()]\nPLAYING = 'in play'\n"
            "class Board: EMPTY = object()\nwith open(__file__) as file: WORDS = set(file)",
            "self.card, self.phase, self.empty = DECK[1], PLAYING, Board.EMPTY",
        ),
        game("self.own() is globals()", setup="self.own = lambda: globals()"),
        game("len(player.friends)", setup="self.on_join = lambda it: setattr(it, 'friends', {it})"),
        game(
            "self.settings.max_players, self.it",
            "import enum\nA = enum.Enum('A', 'B')",
            "self.it = A.B",
        ),
    ],
    ids=["constants", "a lambda's module", "a set of players", "settings and an enum"],
)
def test_a_dump_keeps_what_a_plain_pickle_would_lose(saved, source):
    harness, ann = saved(source)
    harness.play(10, lambda: click(ann))
    before = ann.view.texts
    assert harness.restart(source) < 60
    harness.play(1, lambda: click(ann))
    assert (ann.view.texts, ann.lobby["phase"]) == (before, "ACTIVE")


@pytest.mark.parametrize(
    "source",
    [
        game("next(self.numbers)", setup="self.numbers = (n + 1 for n in range(99))"),
        game(setup="self.lock = threading.Lock()"),
        game(setup="self.file = open(__file__); self.file.close()"),
        game("next(NUMBERS)", "NUMBERS = itertools.count(1)"),
        game("next(NUMBERS)", "NUMBERS = (n + 1 for n in range(99))"),
        game("CLICKS.append(1) or len(CLICKS)", "CLICKS = []"),
        game("clicks()", "n = 0\ndef clicks():\n    global n\n    n += 1\n    return n"),
        game("clicks()", "def clicks(all=[]):\n    all.append(1)\n    return len(all)"),
        game("setattr(Mine, 'n', getattr(Mine, 'n', 0) + 1) or Mine.n"),
    ],
    ids=[
        "generator",
        "lock",
        "file",
        "count",
        "its generator",
        "list",
        "number",
        "default",
        "class",
    ],
)
def test_a_game_that_cannot_be_dumped_comes_back_from_its_whole_log(saved, source, caplog):
    harness, ann = saved(source)
    harness.play(10, lambda: click(ann))
    assert harness.restart(source) == 200
    harness.play(1, lambda: click(ann))
    assert ann.view.texts == ["11"]
    assert "The game mine in lobby" in caplog.text


def test_a_retracted_name_leaves_the_history_and_its_match_still_comes_back(saved):
    source = game("player.name")
    harness, ann, _ = saved(source, names=("Rudeword", "Bob"))
    harness.play(4, lambda: click(ann))

    def stored():
        log = history.whole(Checkpoint.objects.get().pk).log
        dumped = [zstandard.decompress(each.data[32:], 1 << 24) for each in Dump.objects.all()]
        checkpoint = Checkpoint.objects.get()
        return b"".join([*log, *dumped, checkpoint.state, checkpoint.fallback])

    assert b"Rudeword" in stored()
    identities = [ann.member.person.identity]
    harness.apply(commands.UpdateProfile(identities, "Polite", 0, False, 1, retracts=True))
    harness.play(4)
    assert b"Rudeword" not in stored()
    harness.restart(source)
    harness.play(1)
    assert (ann.view.texts, ann.lobby["phase"]) == (["Polite"], "ACTIVE")
    assert (Dump.objects.count(), b"Rudeword" in stored()) == (1, False)


def damage_the_game():
    (assignment,) = leases.assignments("worker", [Checkpoint.objects.get().pk])
    state, fallback = msgspec.msgpack.decode(assignment.saved[0]), assignment.records.fallback
    state["match"]["game"] = b"from a later version"
    encode = msgspec.msgpack.encode
    Checkpoint.objects.update(state=encode(state), fallback=encode(fallback))
    CheckpointDiff.objects.all().delete()


HIDDEN = game(module="TICKS = []", tick="TICKS.append(1)")  # the warm-up's ticks are not repeated


@pytest.mark.parametrize(
    ("mode", "before", "after", "mode_after"),
    [
        ("mine", game(), game() + "# changed", "mine"),
        ("mine", HIDDEN, HIDDEN, "mine"),
        ("mine", game(), None, "race"),
        ("mine", game(), game(setup="assert '_trial.' in __name__"), "race"),
        ("race", None, None, "race"),
    ],
    ids=["new source", "hidden state", "uninstalled", "broken", "a damaged race"],
)
def test_a_match_that_cannot_be_restored_is_stored_as_it_stood_and_its_lobby_goes_on(
    saved, mode, before, after, mode_after
):
    harness, ann, bob = saved(before, mode, ("Ann", "Bob"))
    ann.send(commands.End())
    harness.play(8)
    harness.start()
    key, evening = harness.lobby.match_key, ann.lobby["evening"]
    harness.play(3, lambda: mode == "mine" and click(ann))
    bob.drop()
    harness.save(final=True)
    if mode == "race":
        damage_the_game()
    harness.restart(after)
    harness.save()

    assert (ann.lobby["phase"], ann.lobby["mode"]) == ("WAITING", mode_after)
    assert (ann.lobby["evening"], ann.lobby["host"], len(evening)) == (evening, ann.id, 2)
    (notice,) = notices(ann)
    assert ("as it stood" in notice, "has another" in notice) == (True, mode != mode_after)
    assert notices(bob.resume()) == [notice]
    assert notices(ann.resume()) == []
    assert Match.objects.get(key=key).outcome == "closed"
    scores = Result.objects.filter(match__key=key).order_by("seat").values_list("score", "wins")
    assert list(scores) == [(3 * (mode == "mine"), 0), (0, 0)]
    assert len(list(read_replay(gzip.decompress(Replay.objects.get(key=key).data)))) >= 2
    assert (LogChunk.objects.count(), Dump.objects.count()) == (0, 0)
    harness.start()
    assert harness.lobby.match_key not in (None, key)


def test_no_match_is_given_up_because_the_database_is_away(saved, monkeypatch):
    def away(lobby):
        raise OperationalError

    harness, _ = saved(game())
    harness.play(1)
    monkeypatch.setattr(history, "latest", away)
    with pytest.raises(OperationalError):
        harness.restart(game())


def test_a_dump_that_takes_too_long_is_given_up_and_the_one_before_serves(
    saved, monkeypatch, caplog
):
    harness, ann = saved(game())
    harness.play(1, lambda: click(ann))
    monkeypatch.setattr(dumps, "MAX_DUMP_SECONDS", -1)
    harness.play(9, lambda: click(ann))
    assert (harness.restart(game()), ann.view.texts) == (180, ["10"])
    assert caplog.text.count("too large") == 1


def test_a_scenes_replay_is_written_seldom_and_goes_on_from_a_keyframe_after_a_crash(saved):
    harness, ann = saved(game())
    harness.play(25, lambda: click(ann))
    assert sum(bool(each.replay_chunks) for each in harness.writes) == 3
    harness.restart(game())
    harness.play(2, lambda: click(ann))
    ann.send(commands.End())
    harness.save()
    replay = gzip.decompress(Replay.objects.get().data)
    frames = [(kind, step // 20) for kind, step, _ in read_replay(replay) if kind != Kind.TEXT]
    assert frames[-4:] == [
        (Kind.DELTA, 21),
        (Kind.KEYFRAME, 25),
        (Kind.DELTA, 26),
        (Kind.DELTA, 27),
    ]


def test_a_match_that_falls_still_writes_the_rest_of_its_replay(saved):
    harness, ann = saved(game())
    harness.play(3, lambda: click(ann))
    harness.play(20)
    stored = b"".join(zlib.decompress(each.data) for each in ReplayChunk.objects.order_by("offset"))
    assert len(stored) == harness.core.match.state.replay_bytes


CLOSURES = """
def counter():
    clicks = 0

    def add(times=1):
        nonlocal clicks
        clicks += 1
        return times > 1 and add(times - 1)

    def read():
        import helper
        return clicks * helper.POINTS

    return add, read
"""


def test_closures_still_share_their_variables_and_find_the_modules_beside_the_game(saved, tmp_path):
    (tmp_path / "helper.py").write_text("POINTS = 10")
    source = game("self.add(2) or self.read()", CLOSURES, "self.add, self.read = counter()")
    harness, ann = saved(source)
    harness.play(10, lambda: click(ann))
    assert harness.restart(source) == 0
    harness.play(1, lambda: click(ann))
    assert ann.view.texts == ["220"]
