import pytest
from django.core.cache import cache

from accounts.apps import site_catalog
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
from lobbies.scenes.dumps import SignedPickler
from tests.lobbies.content import games


@pytest.fixture(autouse=True)
def _games(monkeypatch):
    cache.clear()
    monkeypatch.setattr("lobbies.worker.supervisor.RENEW_SECONDS", 0.02)
    monkeypatch.setattr("lobbies.worker.writer.ROUND_SECONDS", 0.05)
    monkeypatch.setattr("engine.lobby.commands.host.COUNTDOWN", 1)
    # Or the state of every test module would count as the games' own, and forbid a dump.
    monkeypatch.setattr("lobbies.scenes.dumps._modules_of", lambda _: [games])
    for game in games.GAMES:
        mode = scene_mode(LoadedGame(game, pickler=SignedPickler(game)))
        monkeypatch.setitem(site_catalog().modes, game.name, mode)
