"""Which language a page is in, and what becomes of a catalogue's file."""

import re
from unittest.mock import Mock

import pytest
from babel.messages.catalog import Catalog
from django.urls import reverse

from accounts.identity import profiles
from accounts.views import short_cache
from engine.generated_names import WORDS
from orbgame.languages import extraction
from tests.accounts.factories import Person, guest, play

pytestmark = pytest.mark.django_db

SHIPPED = ("es", "pt_BR", "fr", "de", "zh_Hans", "ar")


def catalogue(locale, texts=()):
    made = Catalog(locale, fuzzy=False)
    for english, own in dict(texts).items():
        made.add(english, own)
    return made


@pytest.mark.parametrize(
    ("asked", "language"),
    [
        ("es-MX,es;q=0.9", "es"),
        ("es-419", "es"),
        ("pt", "pt-br"),
        ("pt-PT", "pt-br"),
        ("PT-br", "pt-br"),
        ("de-CH", "de"),
        ("zh-CN", "zh-hans"),
        ("zh-TW", "zh-hans"),
        ("zh-Hant-HK", "zh-hans"),
        ("ar-EG", "ar"),
        ("it,fr;q=0.8,en;q=0.5", "fr"),
        ("en-GB,de;q=0.9", "en"),
        ("ja", "en"),
        ("", "en"),
        (";;,q=", "en"),
    ],
)
def test_a_page_is_in_the_nearest_language_to_the_browsers(client, languages, asked, language):
    languages(*(catalogue(each, {"Nothing here": f"in {each}"}) for each in SHIPPED))
    response = client.get("/nowhere", headers={"Accept-Language": asked})
    direction = "rtl" if language == "ar" else "ltr"
    assert f'<html lang="{language}" dir="{direction}">' in response.text
    heading = "nothing here" if language == "en" else f"in {language.replace('-', '_')}"
    assert f"<h1>{heading}</h1>" in response.text.lower()
    assert "Accept-Language" in response["Vary"]


def test_a_picked_language_beats_the_browsers_and_leads_back_to_the_page(client, languages):
    languages(catalogue("es"), catalogue("de"))
    here = "http://testserver/leaderboard?period=week"
    assert (
        client.post(reverse("language"), {"language": "de"}, headers={"Referer": here}).url == here
    )
    assert 'lang="de"' in client.get(here, headers={"Accept-Language": "es"}).text[:50]


def offered_name(person, language):
    return person.get("/", headers={"Accept-Language": language}).context["visitor"].name


def test_a_generated_name_follows_the_language_until_it_is_played_under(languages):
    languages(catalogue("de"), catalogue("ar"))
    person = Person()
    german, arabic = (offered_name(person, each) for each in ("de", "ar"))
    assert german.split()[1] in WORDS["de"][2].split()
    assert arabic.split()[0] in WORDS["ar"][2].split()
    assert offered_name(person, "de") == german
    profiles.add_guests({person.session["guest"]["identity"]: german})
    assert offered_name(person, "ar") == german


def test_a_chosen_name_stays_in_another_language(languages):
    languages(catalogue("de"))
    person = Person()
    offered_name(person, "en")
    person.post(reverse("profile_edit"), {"name": "Ann", "look": 1})
    assert offered_name(person, "de") == "Ann"


@pytest.mark.parametrize(
    ("zone", "language", "name"),
    [
        ("UTC", "en", "Coordinated Universal Time"),
        ("UTC", "de", "Koordinierte Weltzeit"),
        ("Asia/Tokyo", "en", "Japan Standard Time"),
    ],
)
def test_a_board_names_its_time_zone(client, languages, settings, zone, language, name):
    languages(catalogue("de"))
    settings.TIME_ZONE = zone
    assert f"{name}." in client.get("/leaderboard", headers={"Accept-Language": language}).text


def test_readers_of_one_busy_board_each_get_their_own_language(languages, monkeypatch):
    languages(catalogue("de", {"This week": "Diese Woche"}))
    monkeypatch.setattr(short_cache, "time", Mock(monotonic=lambda: -1))
    play((guest("Ann"), 12345), (guest("Bob"), 1))
    reader = Person()
    for _ in range(short_cache.RENDERS_PER_SECOND + 1):
        english, german = (
            reader.get("/leaderboard?by=orbs", headers={"Accept-Language": each}).text
            for each in ("en", "de")
        )
        assert ("This week" in english, "12,345" in english) == (True, True)
        assert ("Diese Woche" in german, "12.345" in german) == (True, True)


def test_a_decimal_comma_reaches_no_chart_and_no_json(languages):
    languages(catalogue("de"))
    ann, bob = guest("Ann"), guest("Bob")
    for score in 1000, 1333, 2000, 1500:
        play((ann, score), (bob, 1))
    for url, part in ("/stats", r"<polyline.*?</svg>.*?</svg>"), ("/leaderboard.json", ".+"):
        english, german = (
            re.findall(part, ann.get(url, headers={"Accept-Language": each}).text, re.DOTALL)
            for each in ("en", "de")
        )
        assert english == german != []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'msgid "Stats"\nmsgstr "Statistik"\n\nmsgtsr "oops"\n', "de.po, line 4, cannot be read"),
        ('msgid "Stats"\nmsgstr "Übersicht"\n'.encode("latin-1"), "de.po cannot be read: 'utf-8'"),
        (b'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n !! 1;\\n"\n', "de.po cannot be"),
    ],
)
def test_a_broken_catalogue_is_named_and_its_pages_are_english(
    client, languages, caplog, content, cause
):
    (languages(catalogue("de")) / "de.po").write_bytes(content)
    assert ">Stats<" in client.get("/leaderboard", headers={"Accept-Language": "de"}).text
    assert cause in caplog.text


def test_a_catalogue_that_a_windows_editor_saved_is_read_and_updated(client, languages):
    path = languages(catalogue("de", {"Stats": "Übersicht"})) / "de.po"
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert ">Übersicht<" in client.get("/leaderboard", headers={"Accept-Language": "de"}).text
    extraction.update(path, catalogue(None, {"Stats": ""}))
    assert 'msgstr "Übersicht"' in path.read_text()


def test_a_translation_with_a_wrong_placeholder_is_named_and_left_out(languages, caplog):
    languages(catalogue("de", {"%(seconds)s s": "%(sekunden)s Sek.", "Wins": "Siege"}))
    ann = guest("Ann")
    play((ann, 3))
    page = ann.get("/stats", headers={"Accept-Language": "de"}).text
    assert ("30\xa0s" in page, "Siege" in page) == (True, True)
    assert "%(sekunden)s" in caplog.text


def test_a_written_catalogue_has_a_plain_header_that_never_changes(tmp_path):
    path, texts = tmp_path / "de.po", catalogue(None, {"Stats": ""})
    extraction.update(path, texts)
    assert path.read_text().partition("\n\n")[0].splitlines() == [
        'msgid ""',
        'msgstr ""',
        '"Language: de\\n"',
        '"Plural-Forms: nplurals=2; plural=(n != 1);\\n"',
        '"MIME-Version: 1.0\\n"',
        '"Content-Type: text/plain; charset=utf-8\\n"',
        '"Content-Transfer-Encoding: 8bit\\n"',
    ]
    edited = "# Translated by a model.\n" + path.read_text().replace(
        'msgid "Stats"\nmsgstr ""', 'msgid "Stats"\nmsgstr "Übersicht"'
    )
    path.write_text(edited)
    extraction.update(path, texts)
    assert path.read_text() == edited
