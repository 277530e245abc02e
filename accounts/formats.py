"""Numbers, places and times as the page's language writes them, in the site's time zone.

The rules are Babel's. Django's humanize gives French "21er", and Arabic "2 two days ago".
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache

from babel import Locale, UnknownLocaleError, dates, lists, numbers
from django.utils import timezone
from django.utils.translation import get_language, gettext, to_locale

from accounts.wording import translated
from engine.phrases import Phrase, translatable

_ENGLISH = "en_GB"  # as the site spells
_ORDINALS = {  # as in static/ui/wording.js
    "one": translatable("{place}st"),
    "two": translatable("{place}nd"),
    "few": translatable("{place}rd"),
    "other": translatable("{place}th"),
}


def _locale() -> Locale:
    return _locale_of(get_language())


@cache
def _locale_of(language: str) -> Locale:
    try:
        return Locale.parse(_ENGLISH if language == "en" else to_locale(language))
    except (ValueError, UnknownLocaleError):
        return Locale.parse(_ENGLISH)


def number(value: int | Decimal) -> str:
    return numbers.format_decimal(value, locale=_locale())


def decimal_mark() -> str:
    return numbers.get_decimal_symbol(_locale())


def ordinal(place: int) -> str:
    form = _ORDINALS.get(_locale().ordinal_form(place), _ORDINALS["other"])
    return translated(Phrase(form, {"place": place}))


def listed(names: Sequence[str]) -> str:
    """Such as "Sky, Orange and Pink"."""
    return lists.format_list(names, locale=_locale())


def duration(milliseconds: float) -> str:
    minutes, seconds = divmod(round(milliseconds / 1000), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        text = gettext("%(hours)s h %(minutes)s min")
    elif minutes >= 10:
        text = gettext("%(minutes)s min")
    else:
        text = gettext("%(minutes)s min %(seconds)s s") if minutes else gettext("%(seconds)s s")
    unbroken = text.replace(")s ", ")s\xa0")  # a number stays on the line of its unit
    return unbroken % {"hours": number(hours), "minutes": minutes, "seconds": seconds}


def day(when: datetime) -> str:
    return dates.format_date(timezone.localdate(when), locale=_locale())


def moment(when: datetime) -> str:
    local = timezone.localtime(when)
    time = dates.format_time(local, "short", local.tzinfo, _locale())
    zone = local.tzname() or ""  # a zone with no abbreviation is "-03"
    return gettext("%(day)s, %(time)s %(zone)s") % {
        "day": day(when),
        "time": time,
        "zone": zone if zone.isalpha() else f"UTC{zone}",
    }


def ago(when: datetime) -> str:
    elapsed = max(timezone.now() - when, timedelta(seconds=1))
    return dates.format_timedelta(-elapsed, threshold=1, add_direction=True, locale=_locale())


def time_zone_name() -> str:
    """Such as "Central European Summer Time". Babel has no name for UTC without a moment."""
    return dates.get_timezone_name(timezone.localtime(), locale=_locale())
