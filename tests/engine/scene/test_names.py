"""A scene's texts show plain names, and its replay holds references in their place."""

import inspect
import json
import pickle
import re
from importlib import import_module
from pathlib import Path
from random import Random

import pytest

from engine.catalog import Catalog
from engine.lobby import commands
from engine.lobby.replay import Kind, read_replay, with_names
from engine.scene import Shape, Text, unsquish_scene
from engine.scene.games import impostor, maze
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
from engine.scene.runtime.view import SceneView
from engine.scene.squish.encoding import wide
from tests.engine.scene.blank import blank, started
from tests.engine.scene.test_lobby import play_at_random
from tests.support.lobby import LobbyHarness

TUTORIAL = (Path(__file__).parents[3] / "docs/tutorial.md").read_text()
NOTE = "The runners are in the dark. Their routes show when this maze is done."


def lobby_of(kind, *names, source="", **settings):
    catalog = Catalog()
    catalog.add(scene_mode(LoadedGame(kind, source=source)))
    harness = LobbyHarness(kind.name, catalog=catalog, **settings)
    clients = [harness.join(name) for name in names]
    harness.start()
    return harness, *clients


def drawing(draw):
    """A match that shows one text, made from the players Quilla and Bob."""
    kind = blank(on_start=lambda game: game.root.add(Text(draw(*game.players), 5, 5)))
    return lobby_of(kind, "Quilla", "Bob")


def words_in(replay):
    view, found = SceneView({"squish": "1.4"}), set()
    for kind, _, data in read_replay(replay):
        if kind != Kind.TEXT:
            view.apply(data, kind == Kind.KEYFRAME)
            found |= {*view.texts, *(it.extras.get("label") for it in view.entries.values())}
    return found - {None}


def holds(data, name):
    return any(it in data for case in (name, name.upper()) for it in (case.encode(), wide(case)))


def retract(harness, old, new="Eve"):
    harness.apply(commands.UpdateProfile([f"identity of {old}"], new, 0, False, 1, retracts=True))


def shown_and_joined(player, other):
    name = player.name
    Text(name, 0, 0)
    return " & ".join([name, "a friend"])


def shown_and_reversed(player, other):
    name = player.name
    Text(name, 0, 0)
    return name[::-1]


@pytest.mark.parametrize(
    ("draw", "live", "renamed"),
    [
        (lambda a, b: a.name, "Quilla", "Eve"),
        (lambda a, b: a, "Quilla", "Eve"),
        (lambda a, b: f"{a.name} beat {b.name}", "Quilla beat Bob", "Eve beat Bob"),
        (lambda a, b: "Go " + a.name + "/" + b.name, "Go Quilla/Bob", "Go Eve/Bob"),
        (lambda a, b: a.name.upper() + "!", "QUILLA!", "EVE!"),
        (lambda a, b: f"{a.name} WINS".lower(), "quilla wins", "eve wins"),
        (lambda a, b: f"{a.name:>8}|", "  Quilla|", "  Eve|"),
        (lambda a, b: ", ".join(f"{it.name}" for it in (a, b)), "Quilla, Bob", "Eve, Bob"),
        (lambda a, b: f"{a.name} WINS".capitalize(), "Quilla wins", "Eve wins"),
        (lambda a, b: [f"{a.name}: 0"], "['Quilla: 0']", "['Eve: 0']"),
        (lambda a, b: json.dumps(f"{a.name}: 0"), '"Quilla: 0"', '"Eve: 0"'),
        (lambda a, b: f"{a.name} \\U000e0001", "Quilla \\U000e0001", "Eve \\U000e0001"),
        (lambda a, b: "x" * 150 + f"{a.name}", "x" * 150 + "Quilla", "x" * 150 + "Eve"),
    ],
)
def test_a_formatted_name_is_a_reference(draw, live, renamed):
    harness, quilla, _ = drawing(draw)
    spectator = harness.watch()
    harness.apply(commands.End())
    assert quilla.view.texts == spectator.view.texts == [live]
    assert not holds(harness.recorded(), "Quilla")
    assert words_in(harness.replay()) == {live}
    assert words_in(harness.replay({quilla.id: "Eve"})) == {renamed}
    assert harness.replay_chunks[-1].loose_seats == []


def test_a_label_is_a_reference_and_a_longer_name_may_outgrow_a_node():
    def on_start(game):
        name = game.players[0].name
        game.root.add(Shape.rect(1, 1, 5, 5, label=f"Vote for {name}"))
        game.root.add(Text("x" * 140 + name, -1, 5))

    harness, quilla = lobby_of(blank(on_start=on_start), "Quilla")
    harness.apply(commands.End())
    new = 'A "very" long name 🎲'
    assert not holds(harness.recorded(), "Quilla")
    assert words_in(harness.replay({quilla.id: new})) == {f"Vote for {new}", "x" * 140 + new}


@pytest.mark.parametrize(
    ("draw", "live"),
    [
        (lambda a, b: a.name[:3], "Qui"),
        (lambda a, b: f"{a.name:.3}", "Qui"),
        (lambda a, b: "+".join([a.name, "x"])[1:], "uilla+x"),
        (lambda a, b: re.sub("l", "1", a.name), "Qui11a"),
        (lambda a, b: f"{a.name} wins".swapcase(), "qUILLA WINS"),
        (lambda a, b: f"{a.name} wins"[:4], "Quil"),
        (lambda a, b: f"{a.name} wins"[:6] + "…", "Quilla…"),
        (lambda a, b: f"{a.name} wins"[2:], "illa wins"),
        (lambda a, b: "as quilla typed", "as quilla typed"),
        (shown_and_joined, "Quilla & a friend"),
        (shown_and_reversed, "alliuQ"),
    ],
)
def test_a_name_that_cannot_be_followed_takes_its_replay_with_it(draw, live):
    harness, quilla, _ = drawing(draw)
    assert quilla.view.texts == [live]
    harness.restore()
    retract(harness, "Quilla")
    harness.run(1)
    harness.restore()
    harness.apply(commands.End())
    assert harness.replay_chunks[-1].dropped


def test_a_loose_name_does_not_cost_the_replay_when_someone_else_goes():
    harness, quilla, _ = drawing(lambda a, b: a.name[:3] + f" and {b.name}")
    retract(harness, "Bob")
    harness.apply(commands.End())
    assert not any(chunk.dropped for chunk in harness.replay_chunks)
    assert harness.replay_chunks[-1].loose_seats == [quilla.id]


def test_to_a_game_and_its_tests_a_name_is_a_plain_string():
    def on_join(game, player):
        name = player.name
        assert (name, len(name), name[1:], {"Ann": 1}[name]) == ("Ann", 3, "nn", 1)
        assert (name + "!", str(name), name.lower() in "hi ann") == ("Ann!", "Ann", True)
        game.kept = name
        node = game.root.add(Text(f"{name} wins", 5, 5, name=f"tag of {name}"))
        assert (node.text, game.find_node(f"tag of {name}")) == ("Ann wins", node)

    driver, game, ann = started("Ann", on_join=on_join)
    driver.check_repeatable()
    assert ann.texts == [f"{ann.player.name} wins"] == [f"{game.kept} wins"] == ["Ann wins"]
    assert unsquish_scene(ann.whole_scene())[0].text.text == "Ann wins"
    kept, names = pickle.loads(pickle.dumps((game.kept, driver.match.simulation.names)))
    assert (kept, kept.marked, kept.names) == ("Ann", game.kept.marked, names)


def test_a_formatted_name_sorts_starts_and_is_looked_up_as_the_name():
    def on_start(game):
        zoe = game.players[0]
        assert sorted(f"{it.name}: 0" for it in game.players)[0].startswith("Ann")
        assert f"{zoe.name} wins"[0] == "Z"
        assert {zoe.name: 1}[f"{zoe.name}"] == {f"{zoe.name}": 1}["Zoe"]
        assert (f"{zoe.name}" != "Zoe", len(f"{zoe.name}")) == (False, 3)
        game.kept = {f"{zoe.name}"}

    game = started("Zoe", "Ann", on_start=on_start)[1]
    assert pickle.loads(pickle.dumps(game.kept)) == {"Zoe"}


def test_marks_change_no_digest():
    def digest(write):
        def on_join(game, player):
            game.line = write(player)
            game.root.add(Text(game.line, 5, 5, label=game.line, name=game.line))

        return started("Ann", on_join=on_join)[0].match.simulation.digest()

    assert digest(lambda player: f"{player.name} wins") == digest(lambda player: "Ann wins")


def tutorial_game():
    source = re.findall(r"```python\n(.*?)```", TUTORIAL, re.S)[0]
    exec(source, namespace := {})
    return namespace["Lowest"], source, {}


@pytest.mark.parametrize(
    ("kind", "source", "settings"),
    [
        (maze.Maze, inspect.getsource(maze), {"rounds": 1, "seconds": 20, "size": 2}),
        (impostor.Impostor, inspect.getsource(impostor), {"rounds": 3, "seconds": 10}),
        tutorial_game(),
    ],
    ids=["maze", "impostor", "tutorial"],
)
def test_every_name_in_our_own_games_is_a_reference(kind, source, settings):
    names = "Quilla", "Quorra", "Quinn"
    harness, *clients = lobby_of(kind, *names, source=source, **settings)
    rng = Random(1)
    while not harness.scorecards:
        for client in clients:
            play_at_random(client, rng)
        harness.skip(0.25)
    assert not any(holds(harness.recorded(), name) for name in names)
    assert harness.replay_chunks[-1].loose_seats == []
    assert any(re.search("Qu.* ", text) for text in words_in(harness.replay()))


def test_a_player_called_dark_changes_no_sentence_in_a_new_replay_or_a_released_one():
    harness, _ = lobby_of(maze.Maze, "dark", source=inspect.getsource(maze))
    harness.apply(commands.End())
    assert harness.replay_chunks[-1].loose_seats == []
    convert = import_module("lobbies.migrations.0004_replays_without_names").convert
    assert convert(harness.replay()) == (harness.recorded(), None)
    words = words_in(with_names(harness.recorded(), {}, harness.catalog))
    assert {NOTE, "Former player"} <= words
    assert "dark" not in words


def test_a_released_replay_of_another_game_is_searched_once_and_then_not_trusted():
    harness, quilla, bob = drawing(lambda a, b: f"Well done, {a.name}")
    harness.apply(commands.End())
    convert = import_module("lobbies.migrations.0004_replays_without_names").convert
    assert convert(harness.replay()) == (harness.recorded(), [quilla.id, bob.id])


@pytest.mark.parametrize("leaves", [False, True])
def test_a_retracted_name_leaves_the_screens_and_the_checkpoint_of_a_match(leaves):
    def on_start(game):
        line = f"{game.players[0].name} started it"
        game.root.add(Text(line, 5, 5))
        game.after(2, lambda: game.root.add(Text(line.upper(), 5, 9)))

    harness, quilla, bob = lobby_of(blank(on_start=on_start), "Quilla", "Bob")
    if leaves:
        quilla.leave()
    retract(harness, "Quilla")
    harness.run(3)
    assert [text.lower() for text in bob.view.texts] == ["eve started it"] * 2
    checkpoint = harness.lobby.checkpoint().replace(b"identity of Quilla", b"")
    assert not holds(checkpoint + harness.recorded(), "Quilla")
    harness.restore()
    assert bob.view.texts == ["Eve started it", "EVE STARTED IT"]
