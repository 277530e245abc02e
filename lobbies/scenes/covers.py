"""Loads the picture that a game declares as its cover."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from django.core.exceptions import ImproperlyConfigured

from engine.scene import SceneGame
from engine.scene.declarations import is_used

MAX_COVER_BYTES = 200 << 10  # every visitor of the home page may download it
_TYPES = {
    ".avif": "image/avif", ".gif": "image/gif", ".jpeg": "image/jpeg", ".jpg": "image/jpeg",
    ".png": "image/png", ".svg": "image/svg+xml", ".webp": "image/webp",
}  # fmt: skip


class Cover(NamedTuple):
    digest: str
    content_type: str
    data: bytes


def cover_path(game_class: type[SceneGame], folder: Path) -> Path | None:
    """A `cover` that is no file's name is an attribute of the game's own."""
    name = getattr(game_class, "cover", None)
    return folder / name if isinstance(name, str) and Path(name).suffix else None


def load_cover(game_class: type[SceneGame], folder: Path) -> Cover | None:
    if (path := cover_path(game_class, folder)) is None:
        return None
    try:
        if (content_type := _TYPES.get(path.suffix.lower())) is None:
            raise ValueError(f"{path.name!r} is not an image ({' '.join(_TYPES)})")
        if (size := path.stat().st_size) > MAX_COVER_BYTES:
            raise ValueError(f"it may take {MAX_COVER_BYTES >> 10} KiB, not {size:,} bytes")
        data = path.read_bytes()
    except (OSError, ValueError) as error:
        if is_used(game_class, "cover"):  # by its own code, and so for something else
            return None
        raise ImproperlyConfigured(
            f"The cover of the game {game_class.name!r} cannot be loaded: {error}"
        ) from None
    return Cover(hashlib.sha256(data).hexdigest()[:16], content_type, data)
