"""Made-up translations of every marked text, for finding those that are not marked or do not fit.

"Arabic" has no Latin letter, so any that a page shows were not translated. "German" can be read.
"""

import os
import re
from string import ascii_letters

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

GROWTH = 1.4  # German's, in short texts
ALPHABETS = {
    "ar": "ابتثجحخدذرزسشصضطظعغفقكلمنه" * 2,
    "de": "äƀçđéƒĝĥïĵķłɱñöþɋŕšţüṽŵẋýžÄƁÇĐÉƑĜĤÏĴĶŁṀÑÖÞɊŔŠŢÜṼŴẊÝŽ",
}
_KEPT_OR_WORD = re.compile(r"\{\w+\}|%\(\w+\)\w|<[^>]*>|&\w+;|([A-Za-z]+)")


def pseudo(text, language):
    letters = str.maketrans(ascii_letters, ALPHABETS[language])

    def longer(found):
        word = found[1]
        return (word + word.lower())[: round(len(word) * GROWTH)].translate(letters)

    return _KEPT_OR_WORD.sub(lambda found: longer(found) if found[1] else found[0], text)


def write_catalogue(folder, language, texts):
    catalogue = Catalog(language, fuzzy=False)
    for message in filter(lambda each: each.id, texts):
        if message.pluralizable:
            string = [pseudo(message.id[1], language)] * catalogue.num_plurals
        else:
            string = pseudo(message.id, language)
        notes = {"context": message.context, "auto_comments": message.auto_comments}
        catalogue.add(message.id, string, **notes)
    with (folder / f"{language}.po").open("wb") as file:
        write_po(file, catalogue)


def serve(site, texts, *arguments):
    """A server that has these two languages, and English."""
    for language in ALPHABETS:
        write_catalogue(site.folder, language, texts)
    (site.folder / "pseudo_settings.py").write_text(
        "from orbgame.settings import *\n"
        f"ORBGAME_CATALOGUES = Path({str(site.folder)!r})\n"
        f"LANGUAGES = [(code, code) for code in {['en', *ALPHABETS]}]\n"
    )
    path = os.pathsep.join([site.env["PYTHONPATH"], str(site.folder)])
    return site.serve("--settings=pseudo_settings", *arguments, PYTHONPATH=path)
