"""What someone typed, made safe to show to others."""

import unicodedata

import regex

# Normalising is quadratic in a run of marks, so those past Unicode's limit of 30 are cut first.
_PILED_MARKS = regex.compile(r"\p{M}{30}\K\p{M}+")
_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}]|(?<=\p{M}{5})\p{M}")


def one_line(typed: str) -> str:
    """With single spaces, and nothing that could disturb the text around it."""
    line = unicodedata.normalize("NFC", _PILED_MARKS.sub("", " ".join(typed.split())))
    return _UNPRINTABLE.sub("", line).strip()
