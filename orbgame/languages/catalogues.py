"""Reads the site's one catalogue of each language, for Django's gettext and for the browser.

A catalogue is compiled in memory when its language is first asked for, so an installation needs no
gettext tools and no build step.
"""

import gettext
import io
import logging
from functools import cache

from babel.messages.mofile import write_mo
from django.conf import settings
from django.utils.translation import to_locale, trans_real

from accounts import catalogues
from orbgame.languages.placeholders import mistakes

FOR_BROWSERS = "browser"  # the comment on a message that JavaScript may look up

logger = logging.getLogger(__name__)


@cache
def install(language: str) -> catalogues.Catalogue:
    """Give Django a language's messages, and return those that browsers need."""
    path = settings.ORBGAME_CATALOGUES / f"{to_locale(language)}.po"
    if not path.exists():  # English
        return catalogues.EMPTY
    try:
        source = catalogues.read(path)
    except catalogues.Unreadable as error:
        logger.error("%s Its language is shown in English.", error)
        return catalogues.EMPTY
    for message in [each for each in source if each.id]:
        if mistake := next(mistakes(message), None):
            logger.error("%s, line %s: %s It is shown in English.", path, message.lineno, mistake)
        if mistake or not catalogues.is_translated(message):
            source.delete(message.id, message.context)
    compiled = io.BytesIO()
    write_mo(compiled, source)
    compiled.seek(0)
    trans_real.translation(language).merge(gettext.GNUTranslations(compiled))
    return catalogues.plain(source, (it for it in source if FOR_BROWSERS in it.auto_comments))
