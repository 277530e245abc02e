"""Every shipped language has every text, of the site and of each shipped game."""

from functools import cache
from pathlib import Path

import pytest
from django.conf import settings
from django.utils.translation import to_locale

from accounts import catalogues
from accounts.apps import site_catalog
from engine.generated_names import WORDS
from engine.scene import DRAWING_WORDS
from orbgame.languages import extraction
from orbgame.languages.placeholders import mistakes

LANGUAGES = ("es", "pt-br", "fr", "de", "zh-hans", "ar")


@cache
def texts_by_folder():
    folders = {settings.ORBGAME_CATALOGUES: extraction.site_texts()}
    for name in extraction.shipped_games():
        folders[Path(site_catalog().modes[name].locale_folder)] = extraction.game_texts(name)
    return folders


def keys(messages):
    return {(each.context, each.id, bool(each.auto_comments)) for each in messages if each.id}


def test_every_text_is_translated_with_the_same_placeholders():
    """If this fails, run `orbgame translate` and fill in what it lists."""
    assert len(texts_by_folder()) > 5
    for folder, texts in texts_by_folder().items():
        for language in LANGUAGES:
            source = catalogues.read(path := folder / f"{to_locale(language)}.po")
            assert keys(filter(catalogues.is_translated, source)) == keys(texts), path
            assert [it for each in source if each.id for it in mistakes(each)] == [], path


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_is_offered_with_its_names_and_words(language):
    assert language in dict(settings.LANGUAGES).keys() & WORDS.keys() & DRAWING_WORDS.keys()
