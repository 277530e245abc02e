"""Serves static files ahead of Django, compressed, with no `collectstatic` step."""

import hashlib
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib import admin
from servestatic import ServeStaticASGI
from servestatic.compress import Compressor

KEPT_COPIES = 5  # an older server may still be using its own during an upgrade


def with_static_files(application: Any) -> Any:
    # Browsers check each file's ETag, so that an upgrade never leaves them a mix of modules.
    served = ServeStaticASGI(application, max_age=0, allow_all_origins=False)
    served.add_files(Path(admin.__file__).parent / "static", settings.STATIC_URL)
    served.add_files(_compressed_copy(settings.STATICFILES_DIRS[0]), settings.STATIC_URL)
    return served


def _compressed_copy(source: Path) -> Path:
    """The installed files may be read-only, so the copy lives in the data folder."""
    files = sorted(path for path in source.rglob("*") if path.is_file())
    versions = repr([(path, path.stat().st_mtime_ns) for path in files])
    copies: Path = settings.ORBGAME_DATA_DIR / "cache" / "static"
    copy = copies / hashlib.sha256(versions.encode()).hexdigest()[:16]
    if not copy.exists():
        copies.mkdir(parents=True, exist_ok=True)
        compressor = Compressor(use_brotli=False, use_zstd=False, quiet=True)
        with tempfile.TemporaryDirectory(dir=copies.parent) as scratch:
            draft = Path(scratch, "static")
            for path in files:
                target = draft / path.relative_to(source)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path, target)
                if compressor.should_compress(path.name):
                    compressor.compress(target)
            with suppress(OSError):  # another process got there first
                draft.rename(copy)
        for old in sorted(copies.iterdir(), key=lambda path: path.stat().st_mtime)[:-KEPT_COPIES]:
            shutil.rmtree(old, ignore_errors=True)
    return copy
