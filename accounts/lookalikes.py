"""Reads a name as a person would, through case, spacing and letters that look like others."""

import unicodedata
from collections.abc import Iterable

import regex

from engine.names import name_key

MIN_WORD_LETTERS = 2  # a single letter would block initials

# For each Latin letter, the Cyrillic, Greek and small-capital ones that pass for it in either case.
_TWINS = {
    "a": "аαɑᴀ", "b": "вβʙь", "c": "сϲᴄ", "d": "ԁᴅđ", "e": "еεᴇ", "f": "ꜰƒ", "g": "ɡɢ", "h": "нηһʜ",
    "i": "іιıɪӏ", "j": "јϳᴊ", "k": "кκᴋ", "l": "ʟł", "m": "мμᴍ", "n": "νɴո", "o": "оοօᴏø",
    "p": "рρᴘ", "q": "ԛ", "r": "ʀ", "s": "ѕꜱ", "t": "тτᴛ", "u": "ᴜս", "v": "ѵᴠ", "w": "ԝᴡ",
    "x": "хχ", "y": "уυүʏ", "z": "ζᴢ",
}  # fmt: skip
_TO_LATIN = {ord(twin): letter for letter, twins in _TWINS.items() for twin in twins}
_SAME_STROKE = str.maketrans("i1|0", "lllo", " _-.")  # I, l and 1 are one stroke in many fonts
_STAND_INS = {
    "a": "4@", "b": "8", "e": "3€", "g": "9", "i": "1!|", "l": "1|", "o": "0", "s": "5$",
    "t": "7+", "u": "v", "z": "2",
}  # fmt: skip
_ACCENTS = regex.compile(r"[\u0300-\u036f]")  # marks of other scripts are vowels, and stay
_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})")
_CAPITAL_I_AS_L = regex.compile(r"(?<=\p{Ll})I|(?<=\p{Lu})I(?=\p{Ll})")
_GAP = r"[^\p{L}\p{M}\p{N}]"


def likeness(name: str) -> str:
    """Equal for names that a reader could take for each other."""
    return name_key(name).translate(_TO_LATIN).translate(_SAME_STROKE)


def _plain(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", name_key(text))).translate(_TO_LATIN)


def letters(word: str) -> str:
    return regex.sub(_GAP, "", _plain(word))


class WordFilter:
    """Finds blocked words. A word must stand alone in the name, unless it is blocked `anywhere`."""

    def __init__(self, words: Iterable[tuple[str, bool]]) -> None:
        self._patterns = [_pattern(letters(word), anywhere) for word, anywhere in words]

    def blocks(self, name: str) -> bool:
        if not self._patterns:
            return False
        spellings = (name, _HUMP.sub(" ", name), _CAPITAL_I_AS_L.sub("l", name))
        readings = {_plain(each) for each in spellings}
        return any(pattern.search(each) for pattern in self._patterns for each in readings)


def _pattern(word: str, anywhere: bool) -> regex.Pattern[str]:
    # A letter may be stretched to three or more. Doubling makes ordinary words: "Bob", "Boob".
    def run(letter: str, count: int) -> str:
        one = f"(?:[{regex.escape(letter + _STAND_INS.get(letter, ''))}]{_GAP}*?)"
        return f"{one}{{{count},}}" if count > 1 else f"{one}(?:{one}{{2,}})?"

    body = "".join(run(same[1], len(same[0])) for same in regex.finditer(r"(.)\1*", word))
    return regex.compile(body if anywhere else rf"(?<!\p{{L}}){body}(?!\p{{L}})")
