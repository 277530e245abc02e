"""Where compiled kernels are kept, and the quickest way to get them there."""

import logging
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32

from django.conf import settings

import engine

_ENGINE = Path(engine.__file__).parent

logger = logging.getLogger(__name__)


def cache_kernels_in_data_folder() -> None:
    """Unless NUMBA_CACHE_DIR says otherwise. Numba's default, the install, may be read-only."""
    import numba

    config: Any = numba.config
    config.CACHE_DIR = config.CACHE_DIR or str(settings.ORBGAME_DATA_DIR / "cache" / "kernels")


def fill_kernel_cache() -> None:
    """After an install or an upgrade, compile on every core, where one process would use one.

    It only saves time: whatever is missing afterwards is compiled when it is imported.
    """
    import numba

    cache_kernels_in_data_folder()
    config: Any = numba.config
    files = sorted(_ENGINE.glob("**/kernels/*.py"))
    made_from = sys.version, numba.__version__, [(each, each.stat().st_mtime) for each in files]
    done = Path(config.CACHE_DIR) / f"filled-{crc32(ascii(made_from).encode()):x}"
    if done.exists():
        return
    logger.info("Compiling the games, once after an install or an upgrade. It can take a minute.")
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1

    def compile_module(file: Path) -> None:
        module = ".".join(file.relative_to(_ENGINE.parent).with_suffix("").parts)
        command = sys.executable, "-c", f"import {module}"
        environment = os.environ | {"NUMBA_CACHE_DIR": config.CACHE_DIR}
        subprocess.run(
            command, cwd=_ENGINE.parent, env=environment, capture_output=True, check=False
        )

    with suppress(OSError), ThreadPoolExecutor(cores) as pool:
        done.parent.mkdir(parents=True, exist_ok=True)
        list(pool.map(compile_module, (each for each in files if each.stem == "compiled")))
        done.touch()
