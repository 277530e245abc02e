"""Reads a name or a text as a person would, through case, spacing and look-alike letters."""

import unicodedata
from collections.abc import Callable, Iterable

import regex

from engine.names import name_key

MIN_WORD_LETTERS = 2  # a single letter would block initials

# For each Latin letter, the Cyrillic, Greek and small-capital ones that pass for it in either case.
_LOOKALIKES = {
    "a": "аαɑᴀ", "b": "вβʙь", "c": "сϲᴄ", "d": "ԁᴅđ", "e": "еεᴇ", "f": "ꜰƒ", "g": "ɡɢ", "h": "нηһʜ",
    "i": "іιıɪӏ", "j": "јϳᴊ", "k": "кκᴋ", "l": "ʟł", "m": "мμᴍ", "n": "νɴո", "o": "оοօᴏø",
    "p": "рρᴘ", "q": "ԛ", "r": "ʀ", "s": "ѕꜱ", "t": "тτᴛ", "u": "ᴜս", "v": "ѵᴠ", "w": "ԝᴡ",
    "x": "хχ", "y": "уυүʏ", "z": "ζᴢ",
}  # fmt: skip
_TO_LATIN = {ord(each): letter for letter, alike in _LOOKALIKES.items() for each in alike}
_SAME_STROKE = str.maketrans("i1|0", "lllo", " _-.")  # I, l and 1 are one stroke in many fonts
_STANDS_FOR = {
    "0": "o", "1": "il", "2": "z", "3": "e", "4": "a", "5": "s", "7": "t", "8": "b", "9": "g",
    "!": "i", "$": "s", "+": "t", "@": "a", "|": "il", "€": "e", "v": "u",
}  # fmt: skip
# With Arabic's optional vowels and stretching stroke. Other scripts need their marks, which stay.
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0640\u064b-\u0655]")
_CAMEL_CASE_BREAK = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})")
_CAPITAL_I_AS_L = regex.compile(r"(?<=\p{Ll})I|(?<=\p{Lu})I(?=\p{Ll})")
_GAP = regex.compile(r"[^\p{L}\p{M}\p{N}]")
# Three of a letter are a stretched one. Two make ordinary words: "Bob" is not "Boob".
_STRETCHED_OR_SINGLE = regex.compile(r"(.)\1{2,}|.")
# In a text these part two words. Signs that may stand for a letter do not, but for a final "!".
_WORD_BREAK = regex.compile(r"(?:[^\p{L}\p{M}\p{N}!$+@|€]|!++(?![\p{L}\p{N}]))+")
# Three or more single letters with the same gap between them, and not the ends of "it's" or "I'm".
_SPELLED_OUT = regex.compile(
    r"(?<![^\W_]['’]?)[^\W_]([\W_]{1,3})[^\W_](?:\1[^\W_])+(?!['’]?[^\W_])"
)
_BETWEEN_LETTERS = "\0"


def confusable_form(name: str) -> str:
    """Equal for names that a reader could take for each other."""
    return name_key(name).translate(_TO_LATIN).translate(_SAME_STROKE)


def _plain(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", name_key(text))).translate(_TO_LATIN)


def letters(word: str) -> str:
    return _GAP.sub("", _plain(word))


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"


def _as_words(text: str) -> str:
    """With one space between words, and `_BETWEEN_LETTERS` inside one that is spelled out."""
    words, at = "", 0
    for run in _SPELLED_OUT.finditer(text):
        words += _WORD_BREAK.sub(" ", text[at : run.start()])
        words += _BETWEEN_LETTERS.join(run[0][:: len(run[1]) + 1])
        at = run.end()
    return words + _WORD_BREAK.sub(" ", text[at:])


class WordFilter:
    """Finds blocked words. A word must stand alone, unless it is blocked `anywhere`.

    All the ways to read a name are followed at once, so that neither a long list of words nor a
    name full of stand-ins makes it slow.
    """

    def __init__(self, words: Iterable[tuple[str, bool]]) -> None:
        self._anywhere: dict[str, bool] = {}
        for word, anywhere in sorted(words, key=lambda each: each[1]):
            self._anywhere[letters(word)] = anywhere
            self._anywhere.setdefault(" ".join(_GAP.sub(" ", _plain(word)).split()), False)
        self._prefixes = {word[: end + 1] for word in self._anywhere for end in range(len(word))}

    def blocks(self, name: str) -> bool:
        """A name's letters are read across any gap."""
        return any(self._found_in(each, _GAP.match) for each in self._spellings(name))

    def blocks_text(self, text: str) -> bool:
        """Words are joined only for a blocked phrase, so that "the pen is red" passes."""
        spellings = map(_as_words, self._spellings(text))
        return any(self._found_in(each, _BETWEEN_LETTERS.__eq__) for each in spellings)

    def _spellings(self, text: str) -> set[str]:
        if not self._anywhere:
            return set()
        spellings = (text, _CAMEL_CASE_BREAK.sub(" ", text), _CAPITAL_I_AS_L.sub("l", text))
        return {_plain(each) for each in spellings}

    def _found_in(self, text: str, is_skipped: Callable[[str], object]) -> bool:
        begun: set[tuple[str, int]] = set()  # the start of a word, and where in the text it starts
        for run in _STRETCHED_OR_SINGLE.finditer(text):
            read = {
                (longer, start)
                for prefix, start in (*begun, ("", run.start()))
                for letter in run[0][0] + _STANDS_FOR.get(run[0][0], "")
                for count in range(1, len(run[0]) + 1)
                if (longer := prefix + letter * count) in self._prefixes
            }
            if any(self._counts(word, text, start, run.end()) for word, start in read):
                return True
            begun = read | begun if is_skipped(run[0]) else read
        return False

    def _counts(self, word: str, text: str, start: int, end: int) -> bool:
        if word not in self._anywhere or (text[start:end].isdecimal() and not word.isdecimal()):
            return False  # digits alone are never read as letters
        neighbours = text[max(0, start - 1) : start] + text[end : end + 1]
        return self._anywhere[word] or not any(map(_is_letter, neighbours))
