"""Plays the first moments of a game, so that one that cannot open is never offered."""

from msgspec.structs import asdict

from engine.scene import Driver, SceneGame
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
from engine.settings import resolve

TICKS = 5  # of the warm-up, and of the match


def try_game(game_class: type[SceneGame]) -> None:
    from lobbies.presets import inherited  # it needs the models, which load after this module

    mode = scene_mode(LoadedGame(game_class))
    driver = Driver(game_class, **asdict(resolve(mode.settings, inherited(mode))))
    for number in range(game_class.min_players):
        driver.join(f"Player {number + 1}")
    driver.advance(TICKS / game_class.tick_rate)
    driver.start()
    driver.advance(TICKS / game_class.tick_rate)
    driver.match.scores()
