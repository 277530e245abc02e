"""Puts what the engine and the games say into the language of the page."""

from django.utils.translation import get_language, gettext, ngettext

from accounts import catalogues
from engine.game import Mode
from engine.phrases import Phrase, as_phrase, filled


def translated(text: str | Phrase, mode: Mode | None = None) -> str:
    """`mode` is the game that may have worded a part of it."""
    found = as_phrase(text)
    values = {
        name: translated(value, mode) if isinstance(value, Phrase) else value
        for name, value in found.values.items()
    }
    if found.plural:
        return filled(ngettext(found.text, found.plural, int(values["count"])), values)
    return filled(game_text(found.text, mode), values)


def game_text(text: str, mode: Mode | None) -> str:
    """What a game declares, such as its title: from its own catalogue, or else from the site's."""
    own = mode and catalogues.of_game(mode, get_language())["messages"].get(text)
    return own if isinstance(own, str) else gettext(text)
