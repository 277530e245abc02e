"""Player names: what is allowed, and when two are the same."""

import unicodedata

import regex

from engine.phrases import phrase, translatable
from engine.refusals import Refusal

MAX_NAME_CHARACTERS = 20  # as a reader counts them: an emoji family is one
MAX_NAME_CODE_POINTS = 100  # room for 20 characters of any script, but not for stacks of accents
FORMER_PLAYER = translatable("Former player")  # shown for someone who was deleted or pruned
LOOKS = 12  # a look is a colour with its own pattern, numbered from 0

_FORBIDDEN = regex.compile(r"[\p{Cc}\p{Cs}\p{Co}\p{Zl}\p{Zp}]|\p{M}{6}")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\u2800]")
# Joiners, variation selectors and flag tags shape emoji and many scripts. No other invisible does.
_SHAPING = regex.compile(r"[\u200c\u200d\p{Variation_Selector}\U000e0020-\U000e007f]")
_VISIBLE = regex.compile(r"[^\p{M}\p{Cf}\s]")


def clean_name(typed: str) -> str:
    """The name as others will see it, or `INVALID_NAME` with the cause."""
    seen = _INVISIBLE.sub(lambda mark: mark[0] if _SHAPING.match(mark[0]) else "", typed)
    name = regex.sub(r"\p{Zs}+", " ", unicodedata.normalize("NFC", seen)).strip()
    if len(name) > MAX_NAME_CODE_POINTS or len(regex.findall(r"\X", name)) > MAX_NAME_CHARACTERS:
        raise Refusal(
            "INVALID_NAME",
            phrase("A name can have at most {limit} characters.", limit=MAX_NAME_CHARACTERS),
        )
    if not is_visible(name):
        raise Refusal("INVALID_NAME", "Type a name first.")
    if _FORBIDDEN.search(name):
        raise Refusal("INVALID_NAME", "A name cannot hold control characters or piled accents.")
    return name


def is_visible(text: str) -> bool:
    return bool(_VISIBLE.search(_INVISIBLE.sub("", text)))


def name_key(name: str) -> str:
    """Equal for names that differ only in case, Unicode form or what cannot be seen."""
    folded = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name)).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def username_key(username: str) -> str:
    """Equal for every casing in every language: Turkish pairs I with ı, and İ with i."""
    letters = unicodedata.normalize("NFD", name_key(username)).replace("ı", "i")
    return unicodedata.normalize("NFC", regex.sub("i\u0307+", "i", letters))
