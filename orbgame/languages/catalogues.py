"""Reads the one catalogue of each language, for Django's gettext and for the browser.

A catalogue is compiled in memory when its language is first asked for, so an installation needs no
gettext tools and no build step.
"""

import gettext
import io
from functools import cache
from typing import Any

from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from django.conf import settings
from django.utils.translation import to_locale, trans_real

FOR_BROWSERS = "browser"  # the comment on a message that JavaScript may look up
# Every plural rule depends only on a count's last two digits, and on whether it is below 100.
PLURAL_COUNTS = range(200)


@cache
def install(language: str) -> dict[str, Any]:
    """Give Django a language's messages, and return those that browsers need."""
    path = settings.ORBGAME_CATALOGUES / f"{to_locale(language)}.po"
    if not path.exists():  # English
        return for_browsers(Catalog())
    with path.open("rb") as file:
        catalogue = read_po(file)
    compiled = io.BytesIO()
    write_mo(compiled, catalogue)
    compiled.seek(0)
    trans_real.translation(language).merge(gettext.GNUTranslations(compiled))
    return for_browsers(catalogue)


def for_browsers(catalogue: Catalog) -> dict[str, Any]:
    """As static/ui/language.js reads it. `forms` has the plural form of each count, as a digit."""
    form = gettext.c2py(catalogue.plural_expr)
    return {
        "forms": "".join(str(form(count)) for count in PLURAL_COUNTS),
        "messages": {
            message.id[0] if message.pluralizable else message.id: message.string
            for message in catalogue
            if FOR_BROWSERS in message.auto_comments and is_translated(message)
        },
    }


def is_translated(message: Message) -> bool:
    forms = message.string if message.pluralizable else [message.string]
    return not message.fuzzy and all(forms or [""])
