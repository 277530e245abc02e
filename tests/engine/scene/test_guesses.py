"""A guess is judged by its letters, in any script."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.scene import is_close, is_right

RIGHT = [
    *[
        ("CAFE", "café"),
        ("icecream", "Ice cream"),
        (" ice-cream! ", "ice cream"),
        ("ｃａｔ", "cat"),
    ],
    *[("strasse", "Straße"), ("istanbul", "İstanbul"), ("KAPI", "kapı"), ("lodz", "Łódź")],
    *[("oeuf", "œuf"), ("viet nam", "Việt Nam"), ("ЕЛКА", "ёлка"), ("ΟΔΟΣ", "οδός")],
    *[("اسد", "أَسَد"), ("قطه", "قطة"), ("שלום", "שָׁלוֹם"), ("ねこ", "ネコ"), ("ﾊﾟﾝ", "パン")],
    *[("熊 猫。", "熊猫"), ("rock n roll", "rock ’n’ roll"), ("1,000", "1000"), ("3,5", "3.5")],
    *[("١٩٤٥", "1945"), ("42", 42), ("❤", "❤️"), ("?!", "?!"), ("NYC", ["New York", "nyc"])],
]
CLOSE = [
    *[("hosue", "house"), ("cats", "cat"), ("elefant", "elephant"), ("is it a cat?", "cat")],
    *[("an ice-cream cone", "ice cream"), ("是熊猫吗", "熊猫"), ("고양미", "고양이")],
    *[("кошко", "кошка"), ("35", "3.5"), ("parris", ["London", "Paris"]), ("かき", "かぎ")],
    *[("りんす", "りんご"), ("사가", "사과"), ("선풍선", "선풍기")],
]
WRONG = [
    *[("dog", "cat"), ("mouth", "house"), ("caterpillar", "cat"), ("ax", "ox"), ("熊", "熊猫")],
    *[("", "cat"), ("...", "?!"), ("", ""), ("-5", "5"), ("C", "C++"), ("🐶", "🐱"), ("कल", "कुली")],
    *[("ぶし", "ぶた"), ("입", "집"), ("गाल", "गाय"), ("전풍지", "선풍기")],
]


@pytest.mark.parametrize(
    ("pairs", "verdict"), [(RIGHT, (True, False)), (CLOSE, (False, True)), (WRONG, (False, False))]
)
def test_a_guess_is_right_or_close_or_neither(pairs, verdict):
    assert [pair for pair in pairs if (is_right(*pair), is_close(*pair)) != verdict] == []


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1).filter(str.isprintable))
def test_any_answer_with_a_letter_in_it_is_right_for_itself(text):
    assert is_right(f" a{text} ", f"A{text}")
