"""Places, numbers and times in each language, and the site's time zone."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from babel.messages.catalog import Catalog
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils import timezone, translation

from accounts import formats, pruning
from accounts.identity import passwords
from accounts.models import Ban, Total, User
from accounts.results import totals
from orbgame.languages import catalogues, extraction
from tests.accounts.factories import Person, guest, play, superuser

pytestmark = pytest.mark.django_db


@pytest.fixture
def clock(monkeypatch):
    """`clock("2026-03-29 21:59")` stops the time there, in UTC."""

    def stop(text):
        now = datetime.fromisoformat(text).replace(tzinfo=UTC)
        monkeypatch.setattr(timezone, "now", lambda: now)
        return now

    return stop


def games(period):
    rows = Person().get(f"/leaderboard.json?period={period}").json()["rows"]
    return sum(row["games"] for row in rows)


def test_french_has_only_one_first(languages):
    french = Catalog("fr", fuzzy=False)
    french.add("{place}st", "{place}er")
    french.add("{place}th", "{place}e")
    languages(french)
    catalogues.install("fr")
    places = 1, 2, 3, 11, 21
    assert list(map(formats.ordinal, places)) == ["1st", "2nd", "3rd", "11th", "21st"]
    with translation.override("fr"):
        assert list(map(formats.ordinal, places)) == ["1er", "2e", "3e", "11e", "21e"]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["1,234,567", "2 days ago", "4 Jan 2027", "A, B and C"]),
        ("de", ["1.234.567", "vor 2 Tagen", "04.01.2027", "A, B und C"]),
        ("zh-hans", ["1,234,567", "2天前", "2027年1月4日", "A、B和C"]),
        ("sr-latn", ["1.234.567", "pre 2 dana", "4. 1. 2027.", "A, B i C"]),
        ("udm", ["1,234,567", "2 days ago", "4 Jan 2027", "A, B and C"]),  # unknown to Babel
    ],
)
def test_each_language_writes_numbers_and_dates_its_own_way(clock, language, expected):
    now = clock("2027-01-04 12:00")
    with translation.override(language):
        ago = formats.ago(now - timedelta(hours=50))
        found = [formats.number(1234567), ago, formats.day(now), formats.listed(list("ABC"))]
    assert found == expected


@pytest.mark.parametrize("password", ["abc", "alicealice"])
def test_password_rules_are_in_the_sites_own_catalogue(password):
    with pytest.raises(ValidationError) as refused:
        validate_password(password, User(username="alicealice"))
    own = extraction.marked_texts([Path(passwords.__file__)])
    assert refused.value.error_list[0].message in own


@pytest.mark.parametrize(
    ("zone", "sunday_begins", "monday_begins"),
    [
        ("Pacific/Auckland", "2026-06-06 12:00", "2026-06-07 12:00"),
        ("America/Sao_Paulo", "2026-06-07 03:00", "2026-06-08 03:00"),
        ("Europe/Madrid", "2026-03-28 23:00", "2026-03-29 22:00"),  # a day of 23 hours
        ("Europe/Madrid", "2026-10-24 22:00", "2026-10-25 23:00"),  # and of 25
    ],
)
def test_days_and_weeks_turn_at_the_sites_midnight(
    settings, clock, zone, sunday_begins, monday_begins
):
    settings.TIME_ZONE = zone
    sunday, monday = clock(sunday_begins), clock(monday_begins)
    ann = guest("Ann")
    for when in sunday - timedelta(seconds=1), sunday, monday - timedelta(seconds=1):
        clock(when.isoformat())
        play((ann, 1))
    pruning.prune()
    assert (games("today"), games("week")) == (2, 3)
    totals.recount([ann.player.pk])
    assert (games("today"), games("week")) == (2, 3)

    clock(monday_begins)
    assert (games("today"), games("week"), games("all")) == (0, 0, 3)
    play((ann, 1))
    clock((monday + timedelta(days=1)).isoformat())
    pruning.prune()
    kept = Total.objects.exclude(period__in=["all", "everything"]).values_list("period", flat=True)
    assert sorted(kept) == [f"{span} {timezone.localdate(monday)}" for span in ("day", "week")]


def test_a_change_of_zone_loses_no_game_and_leaves_each_on_its_day(settings, clock):
    clock("2026-06-10 20:00")
    play((ann := guest("Ann"), 1))
    settings.TIME_ZONE = "Asia/Tokyo"  # where it is the 11th
    play((ann, 1))
    assert (games("today"), games("week")) == (1, 2)
    settings.TIME_ZONE = "America/Chicago"  # the 10th again
    play((ann, 1))
    totals.recount([ann.player.pk])
    pruning.prune()
    assert (games("today"), games("week"), games("all")) == (2, 3, 3)


@pytest.mark.parametrize(
    ("zone", "shown", "name"),
    [
        ("UTC", "10 Jun 2026, 23:30 UTC", "Coordinated Universal Time"),
        ("Europe/Madrid", "11 Jun 2026, 01:30 CEST", "Central European Summer Time"),
        ("America/Sao_Paulo", "10 Jun 2026, 20:30 UTC-03", "Brasilia Standard Time"),
    ],
)
def test_pages_show_the_sites_time_and_name_its_zone(settings, clock, zone, shown, name):
    settings.TIME_ZONE = zone
    clock("2026-06-10 23:30")
    match = play((ann := guest("Ann"), 1))
    assert shown in ann.read(f"/matches/{match.key}")
    assert shown in ann.read("/stats")
    assert name in ann.read("/leaderboard")


def test_an_admin_types_a_bans_end_in_the_sites_time(settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    ban = {
        "player": guest("Ann").player.pk,
        "reason": "Spam",
        "expires_0": "2090-01-02",
        "expires_1": "09:00",
    }
    superuser().post("/admin/accounts/ban/add/", ban)
    assert Ban.objects.get().expires == datetime(2090, 1, 2, tzinfo=UTC)
    assert "2090-01-02 09:00 JST" in str(Ban.objects.get().message)
