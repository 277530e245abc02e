"""Pickles a running scene, so that restoring it need not repeat the whole match.

Loading a pickle runs code, so a dump is signed with the site's key, and that is checked first. The
signature also covers the game's source, Python and Orbgame: after a change to any of them, the
dump is refused like a forged one.
"""

import hashlib
import hmac
import io
import pickle
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from time import thread_time
from types import ModuleType

from django.utils.crypto import salted_hmac
from zstandard import ZstdCompressor, ZstdDecompressor

import engine
from engine.scene import NotRepeatable, SceneGame
from engine.scene.runtime.simulation import Simulation
from engine.settings import Settings
from lobbies.scenes.module_state import ModuleState
from lobbies.scenes.pickling import ScenePickler

MAX_DUMP_SECONDS = 0.25  # of CPU, for which every lobby on the worker waits
_SIGNATURE_BYTES = 32
_SETTINGS = -1  # their class is made at start-up, so pickle cannot name it


class SignedPickler:
    """The `Pickler` of one version of one game."""

    def __init__(self, game_class: type[SceneGame]) -> None:
        modules = _modules_of(game_class)
        self._state = ModuleState(modules)
        self._modules = modules
        # A dump refers to these by position, which the first checksum vouches for.
        self._things = list(self._state.things.values())
        self._positions = {id(it): (position, it) for position, it in enumerate(self._things)}
        source = _hash(Path(each.__file__) for each in modules if each.__file__)
        self._salt = f"scene dump {_platform()} {source} {self._state.first_checksum}"

    def module_changes(self) -> int:
        return self._state.changes()

    def dump(self, simulation: Simulation) -> bytes:
        if self._state.changes() or not self._state.can_be_watched:
            raise NotRepeatable("it keeps state in a module or a class")
        settings = simulation.game.settings
        file, shared = _Compressor(), self._positions | {id(settings): (_SETTINGS, settings)}
        ScenePickler(file, self._modules, shared).dump(simulation)
        data = file.finish()
        return self._signature(data) + data

    def load(self, dump: bytes, settings: Settings) -> Simulation:
        signature, data = dump[:_SIGNATURE_BYTES], dump[_SIGNATURE_BYTES:]
        if not hmac.compare_digest(signature, self._signature(data)):
            raise NotRepeatable("The dump is from another key, source, Python or Orbgame.")
        things = self._things

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, position: int) -> object:
                return settings if position == _SETTINGS else things[position]

        pickled = ZstdDecompressor().decompressobj().decompress(data)
        simulation: Simulation = Unpickler(io.BytesIO(pickled)).load()
        return simulation

    def _signature(self, data: bytes) -> bytes:
        return salted_hmac(self._salt, data, algorithm="sha256").digest()


class _Compressor:
    """Pickle writes to it every 64 KB, which is the chance to give up."""

    def __init__(self) -> None:
        self._deadline = thread_time() + MAX_DUMP_SECONDS
        self._stream, self._data = ZstdCompressor(1).compressobj(), bytearray()

    def write(self, data: bytes) -> None:
        if thread_time() > self._deadline:
            raise NotRepeatable("its state is too large")
        self._data += self._stream.compress(data)

    def finish(self) -> bytes:
        return bytes(self._data + self._stream.flush())


def _modules_of(game_class: type[SceneGame]) -> list[ModuleType]:
    """All that are loaded of its package, unless that is Orbgame's own."""
    module = game_class.__module__
    package = module if module.startswith("engine.") else module.partition(".")[0]
    return [sys.modules[it] for it in sorted(sys.modules) if f"{it}.".startswith(f"{package}.")]


@cache
def _platform() -> str:
    """Orbgame is known by its source, since a checkout changes under one version number."""
    folders = Path(engine.__file__).parent, Path(__file__).parent
    files = sorted(file for folder in folders for file in folder.rglob("*.py"))
    return f"{sys.version} {_hash(files)}"


def _hash(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(each.read_bytes() for each in files)).hexdigest()
