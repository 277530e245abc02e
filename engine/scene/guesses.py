"""Compares what a player typed with an answer, as a fair quizmaster would."""

import unicodedata
from collections.abc import Iterable
from itertools import accumulate

import regex
from rapidfuzz.distance import OSA

from engine.names import name_key
from engine.scene.names import unmarked

# The letters that an answer needs before one slip, and then two, count as close.
_SLIPS_FROM = (3, 8)

# Marks that writers leave out: accents, Hebrew points, and Arabic vowels, hamza and tatweel. The
# marks of Indian scripts, Thai and kana make other words, and stay.
_OPTIONAL = regex.compile(r"[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670]")
_PLAIN_LETTERS: dict[int, int | str] = {
    **str.maketrans("øłđħıىیکة", "oldhiييكه"),
    **str.maketrans({"æ": "ae", "œ": "oe"}),
    **{katakana: katakana - 0x60 for katakana in range(ord("ァ"), ord("ヶ") + 1)},  # as hiragana
}
_DIGIT = regex.compile(r"\d")
_DECIMAL_POINT = r"(?<=\d)[.,](?=\d)(?!\d{3}(?!\d))"  # before three digits it may part thousands
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WORD = regex.compile(
    rf"{_UNSPACED}\p{{M}}*|(?:^-(?=\d)|{_DECIMAL_POINT}|(?!{_UNSPACED})[^\p{{P}}\s`])+"
)


def is_right(guess: str, answer: str | Iterable[str]) -> bool:
    """Whether a guess is the answer, or one of several, but for case, accents and punctuation."""
    return "".join(_words(guess)) in _spellings(answer)


def is_close(guess: str, answer: str | Iterable[str]) -> bool:
    """Whether a wrong guess is a slip or two from the answer, or has it among other words."""
    words, spellings = _words(guess), _spellings(answer)
    typed, breaks = "".join(words), {0, *accumulate(map(len, words))}
    return typed not in spellings and any(
        _is_slip(typed, each)
        or any(typed.startswith(each, at) and at + len(each) in breaks for at in breaks)
        for each in spellings
    )


def graphemes(text: str) -> list[str]:
    """Its letters as a reader counts them: each with its accents or vowel signs."""
    return regex.findall(r"\X", text)


def _is_slip(typed: str, answer: str) -> bool:
    """Even in a short word, one wrong mark on the right letters is a slip, as in かき for かぎ."""
    ours, theirs = graphemes(typed), graphemes(answer)
    has_the_letters = [each[0] for each in ours] == [each[0] for each in theirs]
    if has_the_letters and OSA.distance(typed, answer) == 1:
        return True
    return OSA.distance(ours, theirs) <= sum(len(theirs) >= letters for letters in _SLIPS_FROM)


def _spellings(answer: str | Iterable[str]) -> set[str]:
    answers = answer if isinstance(answer, Iterable) and not isinstance(answer, str) else [answer]
    return {"".join(_words(each)) for each in answers} - {""}


def _words(text: str) -> list[str]:
    """A text that is all punctuation is one word, as it stands."""
    folded = unicodedata.normalize("NFD", name_key(unmarked(format(text))))
    plain = _DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0], 0)), _OPTIONAL.sub("", folded))
    found = _WORD.findall(plain.translate(_PLAIN_LETTERS))
    return [word.replace(",", ".") for word in found] or [folded]
