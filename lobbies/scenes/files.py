"""The files that one version of a game is made of: their hash, and whether any has been saved.

A folder is all of its files. A file may sit anywhere, so it is only itself, the modules that it
imports from beside it, and the files there that it reads while it is loaded and tried.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fnmatch import fnmatch
from functools import cache
from importlib.util import decode_source
from pathlib import Path
from traceback import walk_stack
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from lobbies.scenes.written import WrittenFiles

MAIN_FILE = "game.py"  # of a folder
LOCALE_FOLDER = "locale"  # beside it, with a folder of catalogues for each game
FILES_GLOBAL = "__game_files__"  # in each of a game's modules: its `GameFiles`
MAX_FILES = 2000  # in a folder: each is looked at four times a second
# What editors, Python, tests and packaging leave in a folder.
_IGNORED = (
    ".*", "*~", "#*#", "*.sw?", "*.tmp", "*.bak", "*.orig", "*___jb_*", "4913", "Thumbs.db",
    "__pycache__", "*.pyc", "*.egg-info", "node_modules", "*.log",
    "tests", "test_*.py", "*_test.py", "conftest.py",
    "*.po",  # the site reads these, so a new translation is no new version of the game
)  # fmt: skip

_reader: ContextVar["GameFiles | None"] = ContextVar("reader", default=None)


class GameFiles:
    def __init__(self, path: Path, main_file: str = MAIN_FILE) -> None:
        self._is_folder = path.is_dir()
        self.main = path / main_file if self._is_folder else path
        self.folder = self.main.parent
        self._sources: dict[Path, bytes] = {}
        self._opened: set[Path] = set()
        self._written = WrittenFiles(self.folder)
        # Each is noted before its file is read, so that a save in between is not missed.
        self._stamps = {each: _stamp(each) for each in (self.main, *self._listing())}

    def check_size(self) -> None:
        if len(self._listing()) > MAX_FILES:
            raise ImproperlyConfigured(
                f"{self.folder} has over {MAX_FILES:,} files. Give the game a folder of its own."
            )

    def watch(self, path: Path) -> None:
        self._stamps.setdefault(path, _stamp(path))

    def exists(self, path: Path) -> bool:
        self.watch(path)
        return self._stamps[path] is not None

    def read(self, path: Path) -> bytes:
        """A module's source, which is the same however often it is asked for."""
        if path not in self._sources:
            self.watch(path)
            self._sources[path] = path.read_bytes()
        return self._sources[path]

    @contextmanager
    def noting_reads(self) -> Iterator[None]:
        _hear_opens()
        token = _reader.set(self)
        try:
            yield
        finally:
            _reader.reset(token)

    def was_saved(self) -> bool:
        stamps = dict.fromkeys(self._listing()) | self._stamps
        return any(_stamp(it) != stamps[it] and it not in self._written for it in stamps)

    def hash(self) -> str:
        """The main file's, which is all that Orbgame 0.1 stored, and then that of any others."""
        main = hashlib.sha256(self.read(self.main)).hexdigest()
        written = self._written.first_hashes()
        others = {*self._sources, *self._opened, *self._listing()} - {self.main}
        hashes = {
            each: written[each] if each in written else self._file_hash(each) for each in others
        }
        parts = sorted(
            (each.relative_to(self.folder).as_posix(), it) for each, it in hashes.items() if it
        )
        return f"{main}+{hashlib.sha256(repr(parts).encode()).hexdigest()}" if parts else main

    def modules(self) -> list[Path]:
        return list(self._sources)

    def source(self) -> str:
        """Of every module that has been read."""
        return "\n".join(map(decode_source, self._sources.values()))

    def _file_hash(self, path: Path) -> str | None:
        if not path.is_file():
            return None
        return hashlib.sha256(self._sources.get(path) or path.read_bytes()).hexdigest()

    def _note_read(self, path: Path) -> None:
        if self._is_data(path):
            self.watch(path)
            self._opened.add(path)

    def _note_write(self, path: Path) -> None:
        """Called just before the write."""
        if self._is_data(path) and path not in self._written:
            is_counted = self._is_folder or path in self._opened
            self._written.add(path, self._file_hash(path) if is_counted else None)

    def _is_data(self, path: Path) -> bool:
        """Libraries open files too, and may be installed under the game's folder."""
        if not path.is_relative_to(self.folder) or path.suffix == ".py":
            return False
        names = path.relative_to(self.folder).parts
        parents = (self.folder.joinpath(*names[:depth]) for depth in range(1, len(names)))
        return not any(map(_is_ignored, names)) and not any(map(_is_environment, parents))

    def _listing(self) -> list[Path]:
        found: list[Path] = []
        for folder, folders, names in os.walk(self.folder) if self._is_folder else ():
            here = Path(folder)
            folders[:] = [
                it for it in folders if not _is_ignored(it) and not _is_foreign(here / it)
            ]
            found += (here / each for each in names if not _is_ignored(each))
            if len(found) > MAX_FILES:
                break
        return found


@cache
def _hear_opens() -> None:
    """An audit hook hears every way to open a file. It cannot be removed, so it is added once."""

    def hook(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(details[0], int):
            if details[2] & (os.O_WRONLY | os.O_RDWR):
                if files := _calling_game():
                    files._note_write(_absolute(details[0]))
            elif files := _reader.get():
                files._note_read(_absolute(details[0]))
        elif event == "os.rename" and (files := _calling_game()):
            files._note_write(_absolute(details[1]))

    sys.addaudithook(hook)


def _calling_game() -> GameFiles | None:
    frames = (frame for frame, _ in walk_stack(sys._getframe()))
    return next(filter(None, (each.f_globals.get(FILES_GLOBAL) for each in frames)), None)


def _absolute(path: str | bytes) -> Path:
    return Path(os.path.abspath(os.fsdecode(path)))  # noqa: PTH100 (a link counts)


def _is_ignored(name: str) -> bool:
    return any(fnmatch(name, pattern) for pattern in _IGNORED)


def _is_environment(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").exists()


def _is_foreign(folder: Path) -> bool:
    return _is_environment(folder) or folder == Path(settings.ORBGAME_DATA_DIR).resolve()


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
