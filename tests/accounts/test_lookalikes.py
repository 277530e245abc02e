"""Blocked words are seen through disguises, and ordinary names are left alone."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.moderation.lookalikes import WordFilter, confusable_form, letters
from engine.generated_names import generate_name

WORDS = WordFilter(
    [(word, False) for word in ("ass", "hell", "tit", "boob", "butt", "Дурак", "big nose")]
    + [("turnip", True), ("笨蛋", True)]
)


@pytest.mark.parametrize(
    "name",
    [
        *("ass", "ASS", "aSs", "a s s", "a.s.s", "A_S_S", "4$$", "@ss", "asssss", "àśś", "аѕѕ"),
        *("ａｓｓ", "𝐚𝐬𝐬", "a\u200ds\u200ds", "BigAss", "big ass 99", "ass99", "xX_ass_Xx"),
        *("HeIl", "he11", "НЕLL", "ʜᴇʟʟ", "heeeell", "t!t", "B00B", "дурак", "ДУРАК", "дypak"),
        *("bignose", "Big-Nose", "myturnips", "TU RN 1P", "大笨蛋", "🍑butt🍑"),
    ],
)
def test_a_disguised_word_is_blocked(name):
    assert WORDS.blocks(name)


@pytest.mark.parametrize(
    "name",
    [
        *("Cassie", "Assad", "Bass", "Class 4B", "Lucas S", "As", "Hassan", "Hello", "Michelle"),
        *("Shelly", "Heli", "Titus", "Petit", "Matt It", "Bob", "Button", "But", "Turner", "蛋糕"),
        *("Ana S Smith", "Player 455", "Swift Fox 717", "Pupil 8008"),
    ],
)
def test_an_ordinary_name_is_not(name):
    assert not WORDS.blocks(name)


@pytest.mark.parametrize(
    "text",
    [
        *("you ass", "what the HELL!", "an a$$, really", "you are a b o o b", "b.u.t.t", "t!t!!"),
        *("a big  nose?", "big-nose", "my turnips", "你是大笨蛋吗", "(he11)", "nice_ass", "BigAss"),
    ],
)
def test_a_text_with_a_blocked_word_is_blocked(text):
    assert WORDS.blocks_text(text)


@pytest.mark.parametrize(
    "text",
    [
        *("he'll come", "he’ll come", "as s is to t", "turn iPads off", "a U-turn, IP and all"),
        *("but T-shirts", "boo, B team", "it's a s-s-snake", "他很笨。蛋糕很好", "a big nosebleed"),
        *("Hello, class!", "I have 455", "t it", "a s's", "turn!  I pass", "but\0t"),
    ],
)
def test_letters_that_span_two_words_of_a_text_are_not(text):
    assert not WORDS.blocks_text(text)


def test_no_generated_name_is_blocked_by_a_word_inside_it():
    words = WordFilter([(word, False) for word in ("rave", "ape", "pig", "ole", "luck")])
    rng = random.Random(0)
    assert not any(words.blocks(generate_name(rng)) for _ in range(300))


@given(st.text(min_size=2, max_size=12).filter(lambda word: len(letters(word)) >= 2), st.booleans())
def test_any_word_blocks_itself(word, anywhere):
    assert WordFilter([(word, anywhere)]).blocks(word)


def test_a_name_made_to_slow_the_filter_down_is_answered():
    words = WordFilter([("ililililililx", True), ("ssassassassx", False)])
    assert not words.blocks("1|" * 50)
    assert not words.blocks("$@" * 50)


@pytest.mark.parametrize("pair", [("José", "Jose"), ("Pupil 1", "Pupil 2"), ("Ann", "Anna")])
def test_names_that_a_reader_can_tell_apart_are_not_alike(pair):
    assert confusable_form(pair[0]) != confusable_form(pair[1])
