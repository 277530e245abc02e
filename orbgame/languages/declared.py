"""The texts that a game declares, such as its title and settings. They need no marking."""

from collections.abc import Iterator

from engine.game import Mode
from engine.leaderboards import SECONDS
from engine.scene import SceneGame
from engine.scene.content.declared import declared_content
from engine.scene.modes import SUPPLIED_TEXTS
from engine.scene.opt_ins import declared_teams
from engine.settings import describe


def mode_texts(mode: Mode) -> Iterator[str]:
    yield from (mode.title, mode.blurb, mode.how_to_play, *mode.presets)
    for board in mode.leaderboards:
        yield from (board.title, "" if board.unit == SECONDS else board.unit)
    for field in describe(mode.settings):
        yield from (field.label, field.help, *field.choice_labels.values())


def scene_texts(mode: Mode, game_class: type[SceneGame]) -> Iterator[str]:
    """Without those that the site supplies, or that are in another language already."""
    content, hint = declared_content(game_class), game_class.hint
    left_out = {*SUPPLIED_TEXTS, *(content.by_language.values() if content else ())}
    yield from (each for each in mode_texts(mode) if each not in left_out)
    yield from [hint] if isinstance(hint, str) else hint
    yield from game_class.buttons.values()
    yield from (team.name for team in declared_teams(game_class))
    yield from content.texts() if content else ()
