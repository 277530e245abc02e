"""Reads a `.po` file into the plain form in which browsers, and games' texts, use a catalogue."""

import gettext
import logging
from codecs import BOM_UTF8
from collections.abc import Iterable
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import TypedDict

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileError, read_po
from django.utils.translation import to_locale

from engine.game import Mode

# Every plural rule depends only on a count's last two digits, and on whether it is below 100.
PLURAL_COUNTS = range(200)

logger = logging.getLogger(__name__)


class Catalogue(TypedDict):
    """As static/ui/language.js reads it."""

    forms: str  # the plural form of each count, as a digit
    messages: dict[str, str | list[str]]  # by their English, and by its plural


EMPTY = Catalogue(forms="", messages={})


class Unreadable(Exception):
    """Says which file, and where in it."""


def read(path: Path) -> Catalog:
    try:
        content = path.read_bytes().removeprefix(BOM_UTF8)  # which Windows editors add
        source = read_po(BytesIO(content), path.stem, abort_invalid=True)
        gettext.c2py(source.plural_expr)
    except PoFileError as error:
        cause = str(error).rpartition(" on ")[0]
        raise Unreadable(f"{path}, line {error.lineno + 1}, cannot be read: {cause}.") from None
    except (ValueError, LookupError) as error:  # its encoding, or its header
        raise Unreadable(f"{path} cannot be read: {error}.") from None
    return source


def is_translated(message: Message) -> bool:
    forms = message.string if message.pluralizable else [message.string]
    return not message.fuzzy and all(forms or [""])


def plain(source: Catalog, messages: Iterable[Message]) -> Catalogue:
    form = gettext.c2py(source.plural_expr)
    found: dict[str, str | list[str]] = {}
    for message in filter(is_translated, messages):
        if isinstance(message.id, str):
            found[message.id] = str(message.string)
        else:
            found |= {key: list(message.string or ()) for key in message.id}
    found.pop("", None)  # the file's header
    return Catalogue(forms="".join(str(form(count)) for count in PLURAL_COUNTS), messages=found)


def of_game(mode: Mode, language: str) -> Catalogue:
    """From the file beside a scene game, as it was last saved."""
    path = Path(mode.locale_folder, f"{to_locale(language)}.po")
    if not (mode.locale_folder and path.is_file()):
        return EMPTY
    return _read_version(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=512)
def _read_version(path: Path, saved_at: int) -> Catalogue:
    try:
        source = read(path)
    except Unreadable as error:
        logger.error("%s Its game is shown in English.", error)
        return EMPTY
    return plain(source, source)
