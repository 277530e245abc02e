"""Texts that each reader gets in their own language. docs/languages.md says how.

The engine translates nothing. It hands on the English, which is also the key in every catalogue.
"""

import re
from collections.abc import Mapping

import msgspec

PLACEHOLDER = re.compile(r"\{(\w+)\}", re.ASCII)


class Phrase(msgspec.Struct, frozen=True, omit_defaults=True):
    text: str
    values: "dict[str, str | int | float | Phrase]" = {}
    plural: str = ""  # the English for a `count` other than 1

    def __str__(self) -> str:
        is_plural = self.plural and self.values["count"] != 1
        return filled(self.plural if is_plural else self.text, self.values)

    def __hash__(self) -> int:
        return hash((self.text, *self.values.items()))


def phrase(text: str, /, **values: object) -> Phrase:
    """Mark a text for translation: `phrase("{name} wins", name=winner.name)`."""
    return Phrase(text, _checked(text, values))


def plural(one: str, many: str, count: int, /, **values: object) -> Phrase:
    """Mark a text that depends on a number: `plural("One life", "{count} lives", lives)`."""
    return Phrase(one, _checked(one + many, {**values, "count": count}), many)


def translatable(text: str) -> str:
    """Mark a text that has no placeholders, and that stays a string until it is shown."""
    return text


def as_phrase(text: str | Phrase) -> Phrase:
    return text if isinstance(text, Phrase) else Phrase(text)


def filled(text: str, values: Mapping[str, object]) -> str:
    """Braces that name no value stay as they are, so what someone typed is safe as `text`."""
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), text)


def message_fields(text: str | Phrase) -> dict[str, object]:
    """For the socket: the English `message`, and its `phrase` unless it is itself a key."""
    has_values = isinstance(text, Phrase) and text.values
    return {"message": str(text)} | ({"phrase": text} if has_values else {})


def _checked(text: str, values: Mapping[str, object]) -> dict[str, str | int | float | Phrase]:
    if missing := set(PLACEHOLDER.findall(text)) - values.keys():
        raise ValueError(f"{text!r} needs a value for {', '.join(sorted(missing))}.")
    return {
        name: value if isinstance(value, Phrase) or type(value) in (int, float) else format(value)  # type: ignore[misc]
        for name, value in values.items()
    }
