"""Checks what a game's class declares: its metadata, its hooks and its settings."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import CodeType
from typing import Any

import regex

from engine.leaderboards import MAX_LEADERBOARDS, Leaderboard
from engine.scene import opt_ins
from engine.scene.assets import MAX_KEY_CHARACTERS, AssetId, kind_of
from engine.scene.game import SceneGame, ViewableGame
from engine.scene.runtime.inputs import KEYBOARD, check_key
from engine.scene.spelling import slips
from engine.scene.squish.wire import VERSIONS
from engine.scene.teams import MAX_TEAMS, Team
from engine.settings import BadSetting, Settings, describe

MAX_SEATS = 255  # squish's player ids are one byte, and 0 hides
MAX_TICK_RATE = 60
MAX_TITLE_CHARACTERS = 100  # a preset's
NAME = regex.compile(r"[a-z][a-z0-9-]{0,31}")
HOOKS = ("setup", *(name for name in vars(SceneGame) if name.startswith("on_")))

# What other engines call a hook, and other guesses that are no slip of the pen.
_GUESSES = {
    "set_up": "setup", "on_setup": "setup", "on_update": "on_tick",
    "on_player_join": "on_join", "on_player_leave": "on_leave",
    "on_key_press": "on_key_down", "on_key_release": "on_key_up",
    "on_mouse_down": "on_pointer_down", "on_mouse_move": "on_pointer_move",
    "on_mouse_up": "on_pointer_up",
    "asset": "assets", "button": "buttons", "hints": "hint", "steer": "steered",
}  # fmt: skip


class BadDeclaration(ValueError):
    """It is raised far from the line at fault, so it says which name to look for."""

    def __init__(self, owner: type, name: str, problem: str) -> None:
        super().__init__(f"{owner.__name__}.{name} {problem}")
        self.owner, self.name = owner, name


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_size(value: object) -> bool:
    return isinstance(value, int | float) and value > 0


def _pair(fits: Callable[[object], bool]) -> Callable[[Any], bool]:
    return lambda it: isinstance(it, tuple | list) and len(it) == 2 and all(map(fits, it))


def _whole(high: int) -> tuple[Callable[[Any], bool], str]:
    return lambda it: isinstance(it, int) and 1 <= it <= high, f"a whole number from 1 to {high}"


def _mapping(fits: Callable[[str, object], bool]) -> Callable[[Any], bool]:
    return lambda it: (
        isinstance(it, Mapping) and all(_is_text(key) and fits(key, it[key]) for key in it)
    )


def _is_asset(key: str, source: object) -> bool:
    fits = 0 < len(key) <= MAX_KEY_CHARACTERS and max(key) <= "\xff"
    return fits and isinstance(source, str | AssetId)


METADATA: dict[str, tuple[Callable[[Any], object], str]] = {
    "name": (
        lambda it: _is_text(it) and NAME.fullmatch(it),
        "up to 32 small letters, digits and hyphens",
    ),
    "title": (
        lambda it: not it or (_is_text(it) and len(it) <= MAX_TITLE_CHARACTERS),
        f"text of up to {MAX_TITLE_CHARACTERS} characters",
    ),
    "blurb": (lambda it: _is_text(it or ""), "text"),
    "hint": (lambda it: _is_text(it) or _pair(_is_text)(it), "text, or two: for keys and touch"),
    "aspect_ratio": (
        lambda it: it is None or _pair(_is_size)(it),
        "two numbers above 0, such as (16, 9), or None",
    ),
    "tick_rate": _whole(MAX_TICK_RATE),
    "min_players": _whole(MAX_SEATS),
    "max_players": _whole(MAX_SEATS),
    "squish_version": (lambda it: _is_text(it) and it in VERSIONS, "'1.3' or '1.4'"),
    "steered": (lambda it: it in (True, False), "True or False"),
    "Settings": (
        lambda it: isinstance(it, type) and issubclass(it, Settings),
        "a class that extends engine.scene.Settings",
    ),
    "assets": (
        _mapping(_is_asset),
        f"a dict of file names or AssetIds, by keys of up to {MAX_KEY_CHARACTERS} Latin-1 letters",
    ),
    "buttons": (_mapping(lambda _, it: _is_text(it)), "a dict such as {'Space': 'Jump'}"),
    "world_size": (_pair(_is_size), "two numbers above 0, such as (300, 200)"),
}


def check_declarations(game_class: type[SceneGame]) -> None:
    _check_spelling(game_class)
    _check_metadata(game_class)
    for hook in HOOKS:
        _check_hook(game_class, hook, vars(SceneGame)[hook])
    _check_bots(game_class)
    _check_teams_and_leaderboards(game_class)
    try:
        describe(game_class.Settings)
    except BadSetting as error:
        raise BadDeclaration(game_class.Settings, error.name, error.problem) from None


def unannotated_settings(game_class: type[SceneGame]) -> list[str]:
    """Each works as a constant, so it is no error, but no form shows it."""
    members = vars(game_class.Settings).items()
    plain = (name for name, it in members if isinstance(it, int | float | str))
    return [name for name in plain if name.islower() and not name.startswith("_")]


def _check_spelling(game_class: type[SceneGame]) -> None:
    """A name that the game's own code uses is the author's, however near it is to one of ours."""
    classes = _own_classes(game_class)
    own = {name: value for each in classes for name, value in vars(each).items()}
    meant = {slip: name for name in (*METADATA, *HOOKS) for slip in slips(name)} | _GUESSES
    for name, value in own.items():
        is_settings = isinstance(value, type) and issubclass(value, Settings)
        right = "Settings" if is_settings else meant.get(name)
        if right and right not in own and (is_settings or name not in _names_used(classes)):
            raise BadDeclaration(game_class, name, f"is never used. Did you mean {right!r}?")


def _names_used(classes: list[type]) -> set[str]:
    """By these classes, and by the functions and classes that their modules hold."""
    members = [it for each in classes for it in vars(each).values()]
    members += [it for each in members for it in getattr(each, "__globals__", {}).values()]
    members += [it for each in members if isinstance(each, type) for it in vars(each).values()]
    members += [each.fget for each in members if isinstance(each, property)]
    members += [getattr(each, "__wrapped__", None) for each in members]
    return {name for each in members if inspect.isfunction(each) for name in _names(each.__code__)}


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _check_metadata(game_class: type[SceneGame]) -> None:
    for name, (fits, wanted) in METADATA.items():
        if name == "world_size" and not issubclass(game_class, ViewableGame):
            continue
        if not fits(value := getattr(game_class, name)):
            is_stray = isinstance(value, tuple) and len(value) == 1
            hint = " Is there a stray comma after it?" if is_stray else ""
            raise BadDeclaration(game_class, name, f"must be {wanted}, not {value!r}.{hint}")
    if game_class.min_players > game_class.max_players:
        problem = f"must not be above max_players, which is {game_class.max_players}."
        raise BadDeclaration(game_class, "min_players", problem)
    name = "assets"
    try:
        for source in game_class.assets.values():
            kind_of(source)
        name = "buttons"
        for key in game_class.buttons:
            check_key(key, KEYBOARD)
    except ValueError as error:
        raise BadDeclaration(game_class, name, f"has a mistake. {error}") from None


def _check_bots(game_class: type[SceneGame]) -> None:
    if not opt_ins.declares_bots(game_class):
        if hasattr(game_class, "on_bot_tick") and not is_used(game_class, "on_bot_tick"):
            problem = "is never called. Say how many bots there are, as in bots = 3."
            raise BadDeclaration(game_class, "on_bot_tick", problem)
        return
    _check_hook(game_class, "on_bot_tick", lambda self, bot: None)
    bots, most = opt_ins.declared_bots(game_class), game_class.max_players - 1
    if not (isinstance(bots, int) and 0 <= bots <= most):
        problem = f"must be a whole number from 0 to {most}, since max_players counts them too."
        raise BadDeclaration(game_class, "bots", problem)
    if not _is_size(rate := getattr(game_class, "bot_tick_rate", 1)):
        raise BadDeclaration(game_class, "bot_tick_rate", f"must be above 0, not {rate!r}.")
    if "bots" in game_class.Settings.__struct_fields__:
        problem = "is not needed: a game that declares bots gets that setting."
        raise BadDeclaration(game_class.Settings, "bots", problem)


def _check_teams_and_leaderboards(game_class: type[SceneGame]) -> None:
    lists: list[tuple[str, Sequence[Any], type, str, int, int]] = [
        ("teams", opt_ins.declared_teams(game_class), Team, "name", 2, MAX_TEAMS),
        (
            "leaderboards",
            opt_ins.declared_leaderboards(game_class),
            Leaderboard,
            "key",
            1,
            MAX_LEADERBOARDS,
        ),
    ]
    for name, declared, kind, key, least, most in lists:
        keys = {getattr(each, key) for each in declared if isinstance(each, kind)}
        if declared and not least <= len(keys) == len(declared) <= most:
            problem = f"must be {least} to {most} of {kind.__name__}, each with its own {key}."
            raise BadDeclaration(game_class, name, problem)
    for name, value in vars(game_class).items():
        for right, declared, kind, *_ in lists:
            if not declared and opt_ins.holding(kind, value) and not is_used(game_class, name):
                raise BadDeclaration(game_class, name, f"is never used. Did you mean {right!r}?")


def is_used(game_class: type[SceneGame], name: str) -> bool:
    return name in _names_used(_own_classes(game_class))


def _own_classes(game_class: type[SceneGame]) -> list[type]:
    return [each for each in game_class.__mro__ if each not in ViewableGame.__mro__]


def _check_hook(game_class: type[SceneGame], hook: str, ours: Callable[..., None]) -> None:
    """Otherwise a wrong one would be found only when a player first causes it to be called."""
    function = inspect.getattr_static(game_class, hook)
    if function is ours or not inspect.isfunction(function):
        return
    names = list(inspect.signature(ours).parameters)
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        problem = "must not be async or yield, or it never runs. To wait, use self.after."
        raise BadDeclaration(game_class, hook, problem)
    try:
        inspect.signature(function, follow_wrapped=False).bind(*names)
    except TypeError:
        raise BadDeclaration(game_class, hook, f"must take ({', '.join(names)}).") from None
