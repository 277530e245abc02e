"""Checks that a translation has the placeholders and the markup of its English."""

import re
from collections.abc import Iterator

from babel.messages.catalog import Message

_PLACEHOLDER = re.compile(r"\{\w+\}|%\(\w+\)[sd]|</?[a-z][^>]*>")
# A plural form may spell its number out, as in "two lives".
_COUNTS = {"{count}", "%(count)s", "%(count)d"}


def mistakes(message: Message) -> Iterator[str]:
    english = message.id if isinstance(message.id, str) else " ".join(message.id)
    forms = [message.string] if isinstance(message.string, str) else message.string or ()
    wanted = set(_PLACEHOLDER.findall(english))
    optional = _COUNTS if message.pluralizable and len(forms) > 1 else set()
    for form in filter(None, forms):
        found = set(_PLACEHOLDER.findall(form))
        if unknown := found - wanted - (optional & {"{count}"}):
            yield f"{form!r} has {min(unknown)}, which {english!r} has not."
        if missing := wanted - found - (set() if form is forms[-1] else optional):
            yield f"{form!r} lacks the {min(missing)} of {english!r}."
