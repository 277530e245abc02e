"""Checks a game's metadata and turns it into a mode of the catalog."""

from functools import partial
from typing import Annotated

import msgspec
import regex

from engine.game import Mode
from engine.scene.assets import MAX_KEY_CHARACTERS, kind_of
from engine.scene.game import SceneGame
from engine.scene.inputs import KEYS
from engine.scene.match import Edition, SceneMatch
from engine.scene.renaming import renamed
from engine.scene.view import SceneView
from engine.scene.wire import VERSIONS
from engine.settings import Settings, about, describe

MAX_SEATS = 255  # squish's player ids are one byte, and 0 hides
MAX_TICK_RATE = 60
NAME = regex.compile(r"[a-z][a-z0-9-]{0,31}")


def scene_mode(edition: Edition) -> Mode:
    kind = edition.kind
    check_metadata(kind)
    return Mode(
        name=kind.name,
        title=kind.title or kind.name.replace("-", " ").capitalize(),
        blurb=kind.blurb,
        renderer="scene",
        slow_restore=True,
        settings=_settings(kind),
        create=partial(SceneMatch, edition),
        view=SceneView,
        renamed=renamed,
    )


def check_metadata(kind: type[SceneGame]) -> None:
    keys_fit = (0 < len(k) <= MAX_KEY_CHARACTERS and max(k) <= "\xff" for k in kind.assets)
    needs = {
        "name must be up to 32 small letters, digits and hyphens": NAME.fullmatch(kind.name),
        "aspect_ratio must be two numbers above 0, such as (16, 9)": (
            isinstance(kind.aspect_ratio, tuple | list)
            and len(kind.aspect_ratio) == 2
            and min(kind.aspect_ratio) > 0
        ),
        f"tick_rate must be a whole number from 1 to {MAX_TICK_RATE}": (
            isinstance(kind.tick_rate, int) and 1 <= kind.tick_rate <= MAX_TICK_RATE
        ),
        f"min_players and max_players must be in order, from 1 to {MAX_SEATS}": (
            1 <= kind.min_players <= kind.max_players <= MAX_SEATS
        ),
        "squish_version must be '1.3' or '1.4'": kind.squish_version in VERSIONS,
        "Settings must extend engine.scene.Settings": issubclass(kind.Settings, Settings),
        f"assets must have keys of 1 to {MAX_KEY_CHARACTERS} Latin-1 characters": all(keys_fit),
        "buttons must be named by key, such as 'Space' or 'KeyA'": set(kind.buttons) <= {*KEYS[1:]},
    }
    for need, met in needs.items():
        if not met:
            raise ValueError(f"{kind.__name__}.{need}.")
    for source in kind.assets.values():
        kind_of(source)


def _settings(kind: type[SceneGame]) -> type[Settings]:
    """The author's settings, with the game's own bounds on seats."""
    seats = about("Seats for people.", kind.min_players, kind.max_players, per_seat=1)
    settings = msgspec.defstruct(
        f"{kind.__name__}Settings",
        [("max_players", Annotated[int, seats], kind.max_players)],
        bases=(kind.Settings,),
        kw_only=True,
    )
    assert issubclass(settings, Settings)
    describe(settings)  # raises, naming a setting that lacks its bounds
    return settings
