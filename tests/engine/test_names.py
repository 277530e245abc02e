import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.generated_names import WORDS, generate_name
from engine.lobby import Person, commands
from engine.names import clean_name, name_key
from engine.refusals import Refusal
from tests.support.lobby import LobbyHarness

FAMILY = "👨\u200d👩\u200d👧\u200d👦"


@pytest.mark.parametrize(
    "name",
    [
        "Ada",
        "Mary Jane",
        "小明",
        "Ирина",
        "محمد",
        "می\u200cخواهم",
        "प्रिया",
        "สมชาย",
        "❤\ufe0f",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        FAMILY * 10,
        "<b>&amp;'",
        "x" * 20,
    ],
)
def test_any_script_inner_spaces_and_emoji_are_kept(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    ("typed", "name"),
    [("  Ada \n", "Ada"), ("Mary \u00a0 Jane", "Mary Jane"), ("Zoe\u0308", "Zoë")],
)
def test_spacing_and_unicode_form_are_tidied(typed, name):
    assert clean_name(typed) == name


@pytest.mark.parametrize("mark", "\u200e\u200f\u200b\u202e\u2066\u00ad\ufeff\u3164", ids=ascii)
def test_unseen_marks_that_come_with_a_pasted_name_are_dropped(mark):
    assert clean_name(f"{mark} To{mark}m{mark}") == "Tom"
    assert clean_name(f"Zoe{mark}\u0308") == "Zoë"
    assert clean_name("x" * 20 + mark) == "x" * 20


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((blank, "Type a name") for blank in ("", "   ", "\u200b", "\u3164", "\u2800", "\u0301")),
        *((f"A{odd}da", "control") for odd in "\0\n\x1b\u2028\ud800\ue000"),
        ("Q" + "\u0301" * 8, "piled accents"),
        ("x" * 21, "at most 20"),
        (FAMILY * 20, "at most 20"),
    ],
    ids=ascii,
)
def test_blank_control_and_long_names_are_refused_with_the_cause(typed, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        clean_name(typed)
    assert refused.value.reason == "INVALID_NAME"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ADA", "ada"),
        ("Ａｄａ", "Ada"),
        ("STRASSE", "Straße"),
        ("A\u200dda", "Ada"),
        ("𝐀da", "ada"),
    ],
)
def test_names_that_read_the_same_are_the_same(one, other):
    assert name_key(clean_name(one)) == name_key(clean_name(other))


def test_an_accent_makes_a_different_name():
    assert name_key("Zoë") != name_key("Zoe")


@given(st.text(max_size=12))
def test_a_clean_name_stays_as_it_is_in_any_unicode_form(typed):
    try:
        name = clean_name(typed)
    except Refusal:
        return
    assert clean_name(unicodedata.normalize("NFD", name)) == name
    assert name_key(name)


def test_generated_names_are_valid_and_varied():
    names = {generate_name(random.Random(seed)) for seed in range(500)}
    assert len(names) > 350
    assert all(clean_name(name) == name for name in names)


@pytest.mark.parametrize("language", WORDS)
def test_every_generated_name_in_a_language_is_valid(language):
    pattern, moods, animals = WORDS[language]
    names = [pattern.format(mood=m, animal=a) for m in moods.split() for a in animals.split()]
    assert len(set(names)) == len(names) > 600
    assert all(clean_name(name) == name for name in names)


def test_a_lobbys_generated_names_are_in_the_language_of_the_first_person_to_come():
    harness = LobbyHarness("arena", public=True)
    first = harness.enter("a", commands.Join(Person("Ana", "a", language="zh-hans")))
    harness.enter("b", commands.Join(Person("Bo", "b", language="de")))
    harness.step()
    bots = [each["name"] for each in first.players.values() if each.get("bot")]
    assert {"的" in name for name in bots} == {True}
