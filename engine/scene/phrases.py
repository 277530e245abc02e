"""A game's texts that each player reads in their own language. docs/languages.md says how.

A phrase is its English, with unseen marks around it and around each value. So it is a string like
any other, and static/games/scene/phrases.js finds it in whatever text it has become part of.
"""

import re
from collections.abc import Callable

from engine import phrases
from engine.scene.names import ComparedUnmarked, in_english, unseen

_WITHOUT_VALUES = re.compile(f"{unseen('(;')}([^{unseen('({)')}]*){unseen(')')}")


def phrase(text: str, /, **values: object) -> str:
    """Mark a text for translation: `phrase("{name} wins", name=winner.name)`."""
    return _marked(text, phrases.phrase(text, **values))


def plural(one: str, many: str, count: int, /, **values: object) -> str:
    """Mark a text that depends on a number: `plural("One life", "{count} lives", lives)`."""
    if not isinstance(count, int):
        raise TypeError(f"The count of {many!r} must be a whole number, not {count!r}.")
    return _marked(one if count == 1 else many, phrases.plural(one, many, count, **values))


def literal_phrase(text: str) -> str:
    """For data, in which a brace is only a brace."""
    return _marked(text, phrases.Phrase(text))


def translate_simple(text: str, translate: Callable[[str], str]) -> str:
    """For what no browser draws. A phrase with values stays in English."""
    return in_english(_WITHOUT_VALUES.sub(lambda found: translate(found[1]), text))


def _marked(english: str, made: phrases.Phrase) -> str:
    values = {name: f"{unseen(f'{{{name}:')}{it}{unseen('}')}" for name, it in made.values.items()}
    opening = unseen(f"({made.values['count'] if made.plural else ''};")
    return ComparedUnmarked(opening + phrases.filled(english, values) + unseen(")"))
