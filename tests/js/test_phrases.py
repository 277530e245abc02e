"""The browser finds and translates the phrases that the engine marks in a scene's texts."""

import random

from babel.messages.catalog import Catalog

from accounts import catalogues
from engine.scene import phrase, plural
from engine.scene.names import in_english


def catalogue(language, messages):
    source = Catalog(language)
    for english, translation in messages.items():
        source.add(english, translation)
    return catalogues.plain(source, source)


def test_phrases_are_translated_inside_others_and_inside_plain_text(run_js):
    german = catalogue(
        "de",
        {
            "{winner} beat {loser}": "{loser} verlor gegen {winner}",
            "Red": "Rot",
            ("One life", "{count} lives"): ("Ein Leben", "{count} Leben"),
        },
    )
    texts = {
        phrase("{winner} beat {loser}", winner=phrase("Red"), loser="Bo"): "Bo verlor gegen Rot",
        f"{plural('One life', '{count} lives', 1)} · {phrase('Red')}": "Ein Leben · Rot",
        plural("One life", "{count} lives", 0): "0 Leben",
        phrase("{name} left", name="Ann"): "Ann left",
        phrase("{points} in {year}", points=2984, year=1984): "2,984 in 1984",
        "Red": "Red",
        phrase("{winner} beat {loser}", winner="{loser}", loser="Red"): "Red verlor gegen {loser}",
    }
    marked = [str.__str__(each) for each in texts]
    assert run_js("phrases", "translateAll", marked, german) == list(texts.values())


def test_a_plural_takes_the_form_that_its_language_has_for_that_count(run_js):
    forms = "zero", "one", "two", "few", "many", "other"
    arabic = catalogue("ar", {("One life", "{count} lives"): forms})
    texts = [plural("One life", "{count} lives", count) for count in (0, 1, 2, 103, 1011, 100)]
    assert run_js("phrases", "translateAll", texts, arabic) == list(forms)


def test_with_no_translation_any_text_reads_as_its_english_and_one_cut_short_shows_no_mark(run_js):
    rng = random.Random(1)

    def text(depth):
        if not depth or rng.random() < 0.3:
            return rng.choice(["", "Ann", "(1;", "{a}", "}", "ليلى", "🙂"])
        a, b = text(depth - 1), text(depth - 1)
        return rng.choice(
            [a + b, phrase("{a} and {b}, {a}", a=a, b=b), plural("{a}", "{count} {a}", depth, a=a)]
        )

    whole = [text(4) for _ in range(300)]
    texts = whole + [each[: rng.randrange(len(each) + 1)] for each in whole]
    english = run_js("phrases", "translateAll", texts, catalogues.EMPTY)
    assert english[: len(whole)] == [in_english(each) for each in whole]
    assert english == [in_english(each) for each in english]
