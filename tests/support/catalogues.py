"""Gives the site that runs in the test's own process some other catalogues."""

import pytest
from babel.messages.pofile import write_po
from django.utils import translation
from django.utils.translation import to_language

from orbgame.languages import catalogues


@pytest.fixture
def languages(settings, tmp_path):
    """`languages(*catalogues)` makes those, and English, the site's. It returns their folder."""

    def use(*sources):
        for source in sources:
            with (tmp_path / f"{source.locale_identifier}.po").open("wb") as file:
                write_po(file, source)
        codes = ["en", *sorted(to_language(each.stem) for each in tmp_path.glob("*.po"))]
        settings.ORBGAME_CATALOGUES = tmp_path
        settings.LANGUAGES = [(code, code) for code in codes]  # Django then forgets what it read
        catalogues.install.cache_clear()
        return tmp_path

    yield use
    catalogues.install.cache_clear()
    translation.deactivate()
