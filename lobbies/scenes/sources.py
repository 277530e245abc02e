"""Finds scene games: ours, installed packages' and any module's. All are trusted code."""

import pkgutil
import sys
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from django.core.exceptions import ImproperlyConfigured

from engine.scene import SceneGame, games
from lobbies.scenes.files import GameFiles

ENTRY_POINT_GROUP = "orbgame.games"


def installed_games() -> list[type[SceneGame]]:
    """An entry point names a game's class, or a module of them."""
    names = [f"{games.__name__}.{each.name}" for each in pkgutil.iter_modules(games.__path__)]
    found = [kind for name in names for kind in games_in(import_module(name))]
    for point in entry_points(group=ENTRY_POINT_GROUP):
        target = point.load()
        if isinstance(target, ModuleType):
            found += games_in(target)
        elif _is_game(target):
            found.append(target)
        else:
            raise ImproperlyConfigured(f"The entry point {point.value} is not a scene game.")
    return found


def is_shipped(kind: type[SceneGame]) -> bool:
    return kind.__module__.startswith(games.__name__)


def installed_files(kind: type[SceneGame]) -> GameFiles:
    """A game in a package is the whole of its folder. Ours share theirs."""
    path = file_of(kind)
    if (path.parent / "__init__.py").exists() and not is_shipped(kind):
        return GameFiles(path.parent, path.name)
    return GameFiles(path)


def file_of(kind: type[SceneGame]) -> Path:
    return Path(sys.modules[kind.__module__].__file__ or "")


def games_in(module: ModuleType) -> list[type[SceneGame]]:
    """A class with no name is a base for others."""
    own = [each for each in vars(module).values() if _is_game(each)]
    found = [each for each in own if each.__module__ == module.__name__ and each.name]
    if not found:
        raise ImproperlyConfigured(f"{module.__file__} has no SceneGame with a `name`.")
    return found


def _is_game(thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, SceneGame)
