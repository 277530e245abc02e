"""Adds scene games to the catalog with their bundles, and again when a game's file is saved.

A name belongs to the file that first used it. A save changes nothing unless it loads, passes a
trial, and differs from the version before.
"""

import asyncio
import hashlib
import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from django.core.exceptions import ImproperlyConfigured

from engine.catalog import Catalog
from engine.game import Mode
from engine.scene import SceneGame
from engine.scene.declarations import check_declarations, unannotated_settings
from engine.scene.modes import load_kernels, scene_mode
from engine.scene.runtime.loaded import LoadedGame
from lobbies.kernel_cache import fill_kernel_cache
from lobbies.scenes.assets import load_bundle
from lobbies.scenes.covers import Cover, cover_path, load_cover
from lobbies.scenes.dumps import SignedPickler
from lobbies.scenes.files import LOCALE_FOLDER, GameFiles
from lobbies.scenes.importing import PACKAGE_PREFIX, run_game
from lobbies.scenes.mistakes import Mistake, explain
from lobbies.scenes.sources import games_in, installed_files, installed_games, is_shipped
from lobbies.scenes.trial import try_game
from lobbies.watchdog import Watchdog

POLL_SECONDS = 0.25  # between looks at the game files: quicker than a switch to the browser

logger = logging.getLogger(__name__)


class Source(NamedTuple):
    game_class: type[SceneGame]
    modules: list[Path]


class _Version(NamedTuple):
    mode: Mode
    source: Source
    path: Path
    bundle: tuple[str, bytes]
    cover: Cover | None
    hashes: tuple[str, ...]


class SceneLoader:
    def __init__(self, catalog: Catalog) -> None:
        self.bundles: dict[str, tuple[str, bytes]] = {}  # by game, each with its hash
        self.older_bundles: dict[str, tuple[str, bytes]] = {}  # for matches on the version before
        self.covers: dict[str, Cover | None] = {}  # by game
        self.sources: dict[str, Source] = {}  # by game
        self.drafts: set[Path] = set()  # those that were given with `--game`
        self._catalog = catalog
        self._hashes: dict[str, tuple[str, ...]] = {}  # by game: of its source, bundle and cover
        self._paths: dict[str, Path] = {}  # by game: the file or folder that it came from
        self._files: dict[Path, GameFiles] = {}  # of the last save, good or bad
        self._mistakes: dict[Path, Mistake] = {}  # since the last good save

    def load(self, paths: Iterable[Path]) -> None:
        """The installed games, and those in these files and folders."""
        for kind in installed_games():
            files = installed_files(kind)
            with _stopping_start_up(files.main):
                check_declarations(kind)
            self._add(self._prepare([kind], files, files.main))
        for path in paths:
            self.load_path(path)

    def load_path(self, path: Path) -> None:
        with _stopping_start_up(GameFiles(path := path.resolve()).main):
            self._load(path, Watchdog.alone)

    def names_in(self, path: Path) -> list[str]:
        """Of the games that were loaded from this file or folder."""
        return [name for name, it in self._paths.items() if it == path.resolve()]

    def set_drafts(self, paths: Iterable[Path]) -> None:
        self.drafts = set(map(Path.resolve, paths))
        for name, path in self._paths.items():
            if path in self.drafts:
                self._catalog.add(replace(self._catalog.modes[name], draft=True))

    def draft_mistakes(self) -> list[Mistake]:
        """No other game's may be shown, since they hold source."""
        return list(filter(None, map(self._mistakes.get, sorted(self.drafts))))

    def note_failure(self, mode: str, error: BaseException | None) -> None:
        if error and (path := self._paths.get(mode)) in self.drafts:
            self._note(path, "The game hit an error, so its lobby has closed.", error)

    async def reload_on_save(self, watchdog: Watchdog) -> None:
        while self._files:
            await asyncio.sleep(POLL_SECONDS)
            await self.reload_saved(watchdog)

    async def reload_saved(self, watchdog: Watchdog) -> None:
        for path, files in list(self._files.items()):
            if files.was_saved():
                try:
                    await watchdog.on_thread(self._load, path)
                except Exception as error:
                    text = self._note(
                        path, "That save has a mistake. The last version plays on.", error
                    )
                    logger.error("%s did not load, so its last version plays on:\n%s", path, text)
                else:
                    self._mistakes.pop(path, None)

    def _note(self, path: Path, summary: str, error: BaseException) -> str:
        files = self._files[path]
        text = explain(error, files.main)
        self._mistakes[path] = Mistake(summary, text.replace(f"{files.folder}{os.sep}", ""))
        return text

    def _load(
        self, path: Path, guard: Callable[[], AbstractContextManager[None]] = nullcontext
    ) -> None:
        """The trial has modules of its own, so that nothing that it changes reaches a match."""
        files = self._files[path] = GameFiles(path)
        files.check_size()
        package = PACKAGE_PREFIX + hashlib.sha256(bytes(path)).hexdigest()[:12]
        fill_kernel_cache()
        load_kernels()
        with files.noting_reads():
            tried = games_in(run_game(files, f"{package}_trial"))
            with guard():
                for kind in tried:
                    try_game(kind)
        for source in (each for kind in tried for each in kind.assets.values()):
            if isinstance(source, str):
                files.watch(files.folder / source)
        for cover in filter(None, (cover_path(kind, files.folder) for kind in tried)):
            files.watch(cover)
        known = {name: self._hashes[name] for name in self.names_in(path)}
        if known == {it.name: _hashes(it, files) for it in tried}:
            return
        versions = self._prepare(games_in(run_game(files, package)), files, path)
        self._add(versions)
        for name in known.keys() - versions.keys():
            self._catalog.remove(name)
            del self._paths[name], self._hashes[name]
        if known:
            logger.info("Reloaded %s", path)

    def _prepare(
        self, kinds: list[type[SceneGame]], files: GameFiles, path: Path
    ) -> dict[str, _Version]:
        versions, source_hash = {}, files.hash()
        for kind in kinds:
            taken = kind.name in self._catalog.modes and self._paths.get(kind.name) != path
            # A release may ship a game under a name that a site already uses.
            gives_way = kind.name in self.sources and is_shipped(self.sources[kind.name].game_class)
            if (taken and not gives_way) or kind.name in versions:
                raise ImproperlyConfigured(f"{path}: another game is already named {kind.name!r}.")
            for name in unannotated_settings(kind):
                logger.warning(
                    "%s: Settings.%s has no annotation, so hosts cannot set it. "
                    'Write it as in rounds: Annotated[int, about("Rounds to play.", 1, 9)] = 3.',
                    path,
                    name,
                )
            digest, data = _bundle(kind, files)
            url = f"/games/{kind.name}/{digest}.bundle" if data else None
            loaded = LoadedGame(kind, source_hash, url, files.source(), SignedPickler(kind))
            locale = str(files.folder / LOCALE_FOLDER / kind.name)
            mode = replace(scene_mode(loaded), draft=path in self.drafts, locale_folder=locale)
            if cover := load_cover(kind, files.folder):
                mode = replace(mode, cover=f"/games/{kind.name}/{cover.digest}.cover")
            hashes = source_hash, digest, cover.digest if cover else ""
            versions[kind.name] = _Version(
                mode, Source(kind, files.modules()), path, (digest, data), cover, hashes
            )
        return versions

    def _add(self, versions: dict[str, _Version]) -> None:
        for name, (mode, source, path, bundle, cover, hashes) in versions.items():
            if self._hashes.get(name) != hashes:
                if self.bundles.get(name, bundle) != bundle:
                    self.older_bundles[name] = self.bundles[name]
                self._paths[name], self.bundles[name], self._hashes[name] = path, bundle, hashes
                self.covers[name], self.sources[name] = cover, source
                self._catalog.add(mode)


def _hashes(kind: type[SceneGame], files: GameFiles) -> tuple[str, ...]:
    cover = load_cover(kind, files.folder)
    return files.hash(), _bundle(kind, files)[0], cover.digest if cover else ""


def _bundle(kind: type[SceneGame], files: GameFiles) -> tuple[str, bytes]:
    data = load_bundle(kind, files.folder)
    return hashlib.sha256(data).hexdigest()[:16], data


@contextmanager
def _stopping_start_up(main: Path) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise ImproperlyConfigured(explain(error, main)) from None
