"""How a game names its assets, and the squish bundle that carries them. Nothing here loads one."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from engine.scene.squish.encoding import narrow
from engine.scene.squish.wire import SquishError, Version, check_version

AssetKind = Literal["image", "audio", "font"]

MAX_KEY_CHARACTERS = 32  # the width of a bundle's key field
# The browser has these, in static/games/scene/. A game's own asset of the same key wins.
BUILT_IN_SHAPES = (
    *("tank", "hull", "turret", "shell", "person", "ship", "arrow", "coin", "star", "heart", "gem"),
    *("key", "ball", "flag", "shield", "bolt", "bush", "ring", "circle", "square", "crate", "wall"),
    *("brick", "ground", "grass", "water", "spikes"),
)
BUILT_IN_SOUNDS = (
    *("shoot", "laser", "hit", "boom", "jump", "coin", "powerup", "pop", "tick", "right", "wrong"),
    *("win", "lose"),
)
_LENGTH_DIGITS = 10
_KINDS: dict[AssetKind, tuple[str, ...]] = {  # in the order of their numbers in a bundle
    "image": (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg"),
    "audio": (".wav", ".mp3", ".ogg", ".opus", ".m4a", ".flac"),
    "font": (".ttf", ".otf", ".woff", ".woff2"),
}


class AssetId(NamedTuple):
    """An asset that is fetched once from `ORBGAME_ASSET_URL`."""

    id: str
    kind: AssetKind


def kind_of(source: str | AssetId) -> AssetKind:
    for kind, endings in _KINDS.items():
        if source.kind == kind if isinstance(source, AssetId) else source.lower().endswith(endings):
            return kind
    known = " ".join(ending for endings in _KINDS.values() for ending in endings)
    raise ValueError(f"The asset {source!r} is not an image, audio or font ({known}).")


def bundle(assets: Mapping[str, tuple[AssetKind, bytes]], version: Version = "1.4") -> bytes:
    """Pack assets by key. As in squishjs, a key is cut at 32 characters."""
    check_version(version)
    records = []
    for key, (kind, data) in assets.items():
        if kind not in _KINDS:
            raise SquishError(f"The asset {key!r} must be an image, audio or font, not {kind!r}.")
        digits = _base36(len(data) + MAX_KEY_CHARACTERS)
        records += [
            bytes((1, list(_KINDS).index(kind) + 1)),
            digits.rjust(_LENGTH_DIGITS, b"0")
            if version == "1.4"
            else digits.ljust(_LENGTH_DIGITS, b"\0"),
            narrow(key[:MAX_KEY_CHARACTERS], "The asset key").ljust(MAX_KEY_CHARACTERS, b"\0"),
            data,
        ]
    return b"".join(records)


def _base36(number: int) -> bytes:
    rest, digit = divmod(number, 36)
    return (_base36(rest) if rest else b"") + b"0123456789abcdefghijklmnopqrstuvwxyz"[digit:][:1]
