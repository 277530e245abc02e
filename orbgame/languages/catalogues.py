"""Reads the site's one catalogue of each language, for Django's gettext and for the browser.

A catalogue is compiled in memory when its language is first asked for, so an installation needs no
gettext tools and no build step.
"""

import gettext
import io
from functools import cache

from babel.messages.mofile import write_mo
from django.conf import settings
from django.utils.translation import to_locale, trans_real

from accounts import catalogues

FOR_BROWSERS = "browser"  # the comment on a message that JavaScript may look up


@cache
def install(language: str) -> catalogues.Catalogue:
    """Give Django a language's messages, and return those that browsers need."""
    path = settings.ORBGAME_CATALOGUES / f"{to_locale(language)}.po"
    if not path.exists():  # English
        return catalogues.EMPTY
    source = catalogues.read(path)
    compiled = io.BytesIO()
    write_mo(compiled, source)
    compiled.seek(0)
    trans_real.translation(language).merge(gettext.GNUTranslations(compiled))
    return catalogues.plain(source, (it for it in source if FOR_BROWSERS in it.auto_comments))
