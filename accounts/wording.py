"""Puts what the engine and the games say into the language of the page."""

from collections.abc import Callable

from django.utils.translation import get_language, ngettext, trans_real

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
    return game_texts(mode)(text)


def game_texts(mode: Mode | None) -> Callable[[str], str]:
    """For many texts: finding the two catalogues costs far more than looking in them."""
    own = catalogues.of_game(mode, get_language())["messages"] if mode else {}
    gettext = trans_real.catalog().gettext

    def look_up(text: str) -> str:
        found = own.get(text)
        return found if isinstance(found, str) else text and gettext(text)

    return look_up
