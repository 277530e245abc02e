"""An author translates a game, as docs/languages.md says."""

import os
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import translation

from accounts import catalogues
from lobbies.listing import listed_presets
from tests.support.manual import blocks

pytestmark = pytest.mark.django_db

DECLARATIONS = """
    teams = Team("Owls"), Team("Cats")
    buttons = {"Space": "Boost"}
    leaderboards = Leaderboard("laps", "Fastest lap", "lowest", "seconds")
    words = WordList({"Pets": "cat"}, translated=True, by_language={"de": ("Deutsch", "1")})

    class Settings(Settings):
        top_pace: Annotated[Literal["slow", "fast"], about("How hard it is.")] = "slow"

    def setup"""
IMPORTS = "from typing import *\nfrom engine.scene import *\n"


@pytest.fixture
def game(loader, tmp_path):
    (path := tmp_path / "clicker.py").write_text(blocks("docs/languages.md")[0].text)
    return path


def translate(game, *languages):
    call_command("translate", "--game", str(game), *languages, stdout=(said := StringIO()))
    return said.getvalue()


def fill_in(game, old, new):
    path = game.parent / "locale/clicker/es.po"
    text = path.read_text()
    assert old in text
    saved_at = path.stat().st_mtime_ns + 1  # later, even where the clock is coarse
    path.write_text(text.replace(old, new))
    os.utime(path, ns=(saved_at, saved_at))


def give(game, english, spanish):
    fill_in(game, f'msgid "{english}"\nmsgstr ""', f'msgid "{english}"\nmsgstr "{spanish}"')


def test_the_catalogue_has_what_a_game_marks_and_declares_but_not_what_the_site_supplies(game):
    game.write_text(IMPORTS + game.read_text().replace("\n    def setup", DECLARATIONS))
    assert "pt_BR.po: 15 of 15 texts are left" in translate(game, " PT-br ")
    source = catalogues.read(game.parent / "locale/clicker/pt_BR.po")
    assert {each.id for each in source if each.id} == {
        *("Clicker", "Click as fast as you can.", "Click me", "Owls", "Cats", "Boost"),
        *("Fastest lap", "Words", "Pets", "cat", "Top pace", "How hard it is.", "Slow", "Fast"),
        ("{name} has one click", "{name} has {count} clicks"),
    }


def test_a_saved_translation_reaches_the_home_page_and_browsers_at_once(game, client):
    translate(game, "es")
    before = client.get("/games/clicker/es.json")
    give(game, "Clicker", "Pulsador")
    with translation.override("es"):
        (listed,) = (each for each in listed_presets() if each["mode"] == "clicker")
    assert (listed["title"], listed["blurb"]) == ("Pulsador", "Click as fast as you can.")
    after = client.get("/games/clicker/es.json", headers={"If-None-Match": before["ETag"]})
    assert after.json()["messages"] == {"Clicker": "Pulsador"}
    assert client.get("/games/clicker/de.json").json()["messages"] == {}
    assert client.get("/games/nothing/es.json").status_code == 404


def test_a_second_run_keeps_translations_and_names_a_placeholder_that_differs(game):
    translate(game, "es")
    give(game, "Click me", "Púlsame")
    game.write_text(game.read_text().replace("as fast as you can", "away"))
    assert "3 of 4 texts are left" in translate(game)
    fill_in(game, 'msgstr[1] ""', 'msgstr[1] "{nombre} lleva {count} clics"')
    with pytest.raises(CommandError, match=r"es\.po: .*has \{nombre\}"):
        translate(game)


def test_a_catalogue_that_cannot_be_read_is_named_and_kept_and_the_game_is_in_english(game, client):
    translate(game, "es")
    fill_in(game, 'msgid "Click me"', 'msgidd "Click me"')
    with pytest.raises(CommandError, match=r"es\.po, line \d+, cannot be read"):
        translate(game)
    assert "msgidd" in (game.parent / "locale/clicker/es.po").read_text()
    assert client.get("/games/clicker/es.json").json()["messages"] == {}


def test_the_command_asks_for_a_language_that_it_knows(game):
    with pytest.raises(CommandError, match="Name a language"):
        translate(game)
    with pytest.raises(CommandError, match="'spanish' is not the code"):
        translate(game, "spanish")
