"""Puts what the engine and the games say into the language of the page."""

from django.utils.translation import gettext, ngettext

from engine.phrases import Phrase, as_phrase, filled


def translated(text: str | Phrase) -> str:
    found = as_phrase(text)
    values = {
        name: translated(value) if isinstance(value, Phrase) else value
        for name, value in found.values.items()
    }
    if found.plural:
        return filled(ngettext(found.text, found.plural, int(values["count"])), values)
    return filled(gettext(found.text), values)
