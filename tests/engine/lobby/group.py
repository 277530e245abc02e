"""A private lobby with a group in it, and a game whose places a test can choose."""

from engine.catalog import Catalog
from engine.lobby import MatchConfig, commands
from engine.scene import SceneGame, Team
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
from tests.engine.scene.tug import Tug
from tests.support.lobby import LobbyHarness


class Trio(SceneGame):
    name = "trio"
    min_players = max_players = 3


class Sides(SceneGame):
    name = "sides"
    max_players = 8
    teams = (Team("Red"), Team("Blue"))


def group(size, mode="trio", **settings):
    """The first of them hosts."""
    catalog = Catalog()
    for game in (Trio, Sides, Tug):
        catalog.add(scene_mode(LoadedGame(game, "first")))
    harness = LobbyHarness(mode, catalog=catalog, **settings)
    people = [harness.join(f"P{number}", wait=True) for number in range(size)]
    harness.skip(1)
    return harness, people


def game(mode, **chosen):
    return MatchConfig(mode=mode, preset=mode, title=mode.title(), chosen=chosen, most_seats=100)


def seated(harness):
    return sorted(each.name for each in harness.core.roster.players.values())


def in_line(client):
    return [each["name"] for each in client.lobby["line"]]


def points(client):
    return {each["name"]: each["points"] for each in client.lobby["evening"]}


def finish(harness, *best_first):
    """End a scene's match. Those who are not named score nothing."""
    for score, client in enumerate(reversed(best_first), 1):
        harness.game.simulation.players[client.id].score = score
    harness.apply(commands.End())
    harness.show()


def play(harness, *best_first):
    harness.start()
    finish(harness, *best_first)
