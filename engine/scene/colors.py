"""Colours, as red, green, blue and alpha bytes. The names and their values are those of CSS."""

import typing
from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random

from engine.scene.spelling import did_you_mean
from engine.scene.squish.wire import Color

ALICE_BLUE = (240, 248, 255, 255)
ANTIQUE_WHITE = (250, 235, 215, 255)
AQUAMARINE = (127, 255, 212, 255)
AZURE = (240, 255, 255, 255)
BEIGE = (245, 245, 220, 255)
BISQUE = (255, 228, 196, 255)
BLACK = (0, 0, 0, 255)
BLUE = (0, 0, 255, 255)
BLUE_VIOLET = (138, 43, 226, 255)
BROWN = (165, 42, 42, 255)
BURLY_WOOD = (222, 184, 135, 255)
CADET_BLUE = (95, 158, 160, 255)
CHARTREUSE = (127, 255, 0, 255)
CHOCOLATE = (210, 105, 30, 255)
CORAL = (255, 127, 80, 255)
CORNFLOWER_BLUE = (100, 149, 237, 255)
CORNSILK = (255, 248, 220, 255)
CRIMSON = (220, 20, 60, 255)
CYAN = (0, 255, 255, 255)
DARK_BLUE = (0, 0, 139, 255)
DARK_CYAN = (0, 139, 139, 255)
DARK_GOLDENROD = (184, 134, 11, 255)
DARK_GRAY = (169, 169, 169, 255)
DARK_GREEN = (0, 100, 0, 255)
DARK_KHAKI = (189, 183, 107, 255)
DARK_MAGENTA = (139, 0, 139, 255)
DARK_OLIVE_GREEN = (85, 107, 47, 255)
DARK_ORANGE = (255, 140, 0, 255)
DARK_ORCHID = (153, 50, 204, 255)
DARK_RED = (139, 0, 0, 255)
DARK_SALMON = (233, 150, 122, 255)
DARK_SEA_GREEN = (143, 188, 143, 255)
DARK_SLATE_BLUE = (72, 61, 139, 255)
DARK_SLATE_GRAY = (47, 79, 79, 255)
DARK_TURQUOISE = (0, 206, 209, 255)
DARK_VIOLET = (148, 0, 211, 255)
DEEP_PINK = (255, 20, 147, 255)
DEEP_SKY_BLUE = (0, 191, 255, 255)
DIM_GRAY = (105, 105, 105, 255)
DODGER_BLUE = (30, 144, 255, 255)
FIREBRICK = (178, 34, 34, 255)
FOREST_GREEN = (34, 139, 34, 255)
GAINSBORO = (220, 220, 220, 255)
GOLD = (255, 215, 0, 255)
GOLDENROD = (218, 165, 32, 255)
GRAY = (128, 128, 128, 255)
GREEN = (0, 128, 0, 255)
GREEN_YELLOW = (173, 255, 47, 255)
HONEYDEW = (240, 255, 240, 255)
HOT_PINK = (255, 105, 180, 255)
INDIAN_RED = (205, 92, 92, 255)
INDIGO = (75, 0, 130, 255)
IVORY = (255, 255, 240, 255)
KHAKI = (240, 230, 140, 255)
LAVENDER = (230, 230, 250, 255)
LAWN_GREEN = (124, 252, 0, 255)
LEMON_CHIFFON = (255, 250, 205, 255)
LIGHT_BLUE = (173, 216, 230, 255)
LIGHT_CORAL = (240, 128, 128, 255)
LIGHT_CYAN = (224, 255, 255, 255)
LIGHT_GRAY = (211, 211, 211, 255)
LIGHT_GREEN = (144, 238, 144, 255)
LIGHT_PINK = (255, 182, 193, 255)
LIGHT_SALMON = (255, 160, 122, 255)
LIGHT_SKY_BLUE = (135, 206, 250, 255)
LIGHT_YELLOW = (255, 255, 224, 255)
LIME = (0, 255, 0, 255)
LIME_GREEN = (50, 205, 50, 255)
LINEN = (250, 240, 230, 255)
MAGENTA = (255, 0, 255, 255)
MAROON = (128, 0, 0, 255)
MIDNIGHT_BLUE = (25, 25, 112, 255)
MINT_CREAM = (245, 255, 250, 255)
MISTY_ROSE = (255, 228, 225, 255)
MOCCASIN = (255, 228, 181, 255)
NAVY = (0, 0, 128, 255)
OLIVE = (128, 128, 0, 255)
OLIVE_DRAB = (107, 142, 35, 255)
ORANGE = (255, 165, 0, 255)
ORANGE_RED = (255, 69, 0, 255)
ORCHID = (218, 112, 214, 255)
PALE_GREEN = (152, 251, 152, 255)
PEACH_PUFF = (255, 218, 185, 255)
PERU = (205, 133, 63, 255)
PINK = (255, 192, 203, 255)
PLUM = (221, 160, 221, 255)
POWDER_BLUE = (176, 224, 230, 255)
PURPLE = (128, 0, 128, 255)
RED = (255, 0, 0, 255)
ROSY_BROWN = (188, 143, 143, 255)
ROYAL_BLUE = (65, 105, 225, 255)
SADDLE_BROWN = (139, 69, 19, 255)
SALMON = (250, 128, 114, 255)
SANDY_BROWN = (244, 164, 96, 255)
SEA_GREEN = (46, 139, 87, 255)
SIENNA = (160, 82, 45, 255)
SILVER = (192, 192, 192, 255)
SKY_BLUE = (135, 206, 235, 255)
SLATE_BLUE = (106, 90, 205, 255)
SLATE_GRAY = (112, 128, 144, 255)
SNOW = (255, 250, 250, 255)
SPRING_GREEN = (0, 255, 127, 255)
STEEL_BLUE = (70, 130, 180, 255)
TAN = (210, 180, 140, 255)
TEAL = (0, 128, 128, 255)
THISTLE = (216, 191, 216, 255)
TOMATO = (255, 99, 71, 255)
TURQUOISE = (64, 224, 208, 255)
VIOLET = (238, 130, 238, 255)
WHEAT = (245, 222, 179, 255)
WHITE = (255, 255, 255, 255)
YELLOW = (255, 255, 0, 255)
YELLOW_GREEN = (154, 205, 50, 255)

NAMED: dict[str, Color] = {name: value for name, value in globals().items() if name.isupper()}

ColorLike = str | Sequence[int]

if not typing.TYPE_CHECKING:  # where it would make any name pass

    def __getattr__(name):
        raise AttributeError(f"There is no colour {name!r}.{did_you_mean(name, NAMED)}")


def rgba(color: ColorLike, alpha: int | None = None) -> Color:
    """From three or four bytes, a name such as "sky blue", or "#rgb", "#rrggbb" or "#rrggbbaa"."""
    try:
        parts = _parse(color) if isinstance(color, str) else bytes(tuple(color))
        red, green, blue, own_alpha = (*parts, 255) if len(parts) == 3 else parts
        return red, green, blue, own_alpha if alpha is None else bytes([alpha])[0]
    except (KeyError, TypeError, ValueError):
        hint = did_you_mean(color, (name.lower().replace("_", " ") for name in NAMED))
        raise ValueError(
            f"{color!r} is not a colour."
            + (hint or " Give a name, '#rrggbb', or 3 or 4 whole numbers to 255.")
        ) from None


def random_color(random: Random, exclude: Iterable[ColorLike] = ()) -> Color:
    """One of the named colours. Pass the game's own `self.random`."""
    unwanted = set(map(rgba, exclude))
    if choices := [color for color in NAMED.values() if color not in unwanted]:
        return random.choice(choices)
    raise ValueError("Every named colour is excluded.")


def _squeeze(name: str) -> str:
    return "".join(filter(str.isalnum, name)).upper().replace("GREY", "GRAY")


_BY_SQUEEZED_NAME = {_squeeze(name): color for name, color in NAMED.items()}


@lru_cache(maxsize=1024)
def _parse(text: str) -> Sequence[int]:
    mark, digits = text.strip()[:1], text.strip()[1:]
    if mark != "#":
        return _BY_SQUEEZED_NAME[_squeeze(text)]
    return bytes.fromhex("".join(digit * 2 for digit in digits) if len(digits) <= 4 else digits)
