"""Turns a game's class into a mode of the catalog."""

from functools import partial
from importlib import import_module
from typing import Annotated, Any, Literal

import msgspec

from engine.game import Mode
from engine.scene.content.declared import BY_LANGUAGE, DeclaredContent, declared_content
from engine.scene.covers import generated_cover
from engine.scene.declarations import check_declarations
from engine.scene.game import SceneGame
from engine.scene.opt_ins import (
    declared,
    declared_bots,
    declared_leaderboards,
    declared_teams,
    declares_bots,
)
from engine.scene.runtime.lineup import min_people
from engine.scene.runtime.loaded import LoadedGame
from engine.scene.runtime.match import SceneMatch
from engine.scene.runtime.references import name_filler
from engine.scene.runtime.view import SceneView
from engine.settings import Settings, about

_SEATS = "Seats for people."
_BOTS = "Bots, while there is room for them. If blank, each person replaces a bot."
_SETS = "Which of the game's own sets to play with."
# Of the settings that a game gets from here. The site's catalogue has them, so no game's needs to.
SUPPLIED_TEXTS = ("Max players", _SEATS, "Bots", _BOTS, _SETS, BY_LANGUAGE)


def scene_mode(loaded: LoadedGame) -> Mode:
    game_class = loaded.game_class
    check_declarations(game_class)
    content = declared_content(game_class)
    title = game_class.title or game_class.name.replace("-", " ").capitalize()
    hint = [game_class.hint] if isinstance(game_class.hint, str) else game_class.hint
    return Mode(
        name=game_class.name,
        title=title,
        blurb=game_class.blurb,
        renderer="scene",
        min_players=1 if declared_bots(game_class) else game_class.min_players,
        usual_minutes=declared(game_class, "usual_minutes", int),
        how_to_play=declared(game_class, "how_to_play", str) or (hint[0] if hint else ""),
        author=declared(game_class, "author", str) or "",
        cover=generated_cover(game_class.name, title),
        counts=("wins",),
        leaderboards=declared_leaderboards(game_class),
        authored=True,
        slow_restore=True,
        settings=_settings(game_class, content),
        content=content,
        min_people=partial(min_people, game_class),
        team_count=lambda _settings: len(declared_teams(game_class)),
        create=partial(SceneMatch, loaded),
        view=SceneView,
        name_filler=name_filler,
        warm=load_kernels,
    )


def load_kernels() -> None:
    """Compiling takes longer than a game may, so it must come before any is played."""
    import_module("engine.scene.motion.api")
    import_module("engine.scene.runtime.frames")


def _settings(game_class: type[SceneGame], content: DeclaredContent[Any] | None) -> type[Settings]:
    """The author's settings, with the game's own bounds on seats and the choice of its sets."""
    seats = about(_SEATS, game_class.min_players, game_class.max_players, per_seat=1)
    fields: list[Any] = [("max_players", Annotated[int, seats], game_class.max_players)]
    if declares_bots(game_class):
        bounds = about(_BOTS, 0, game_class.max_players - 1, per_seat=1)
        fields.append(("bots", Annotated[int | None, bounds], None))
    if content:
        titles: Any = Literal[content.titles]
        choice = Annotated[titles, about(_SETS)]
        fields.append((content.name, choice, content.titles[0]))
    settings = msgspec.defstruct(
        f"{game_class.__name__}Settings",
        fields,
        bases=(game_class.Settings,),
        kw_only=True,
        dict=bool(content),  # for `DeclaredContent.supply`
    )
    assert issubclass(settings, Settings)
    return settings
