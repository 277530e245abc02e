"""What the product takes from libraries is declared, and what it takes privately is still there."""

import ast
import sys
from importlib.metadata import packages_distributions

import numba
import numpy as np
import pytest
from packaging.utils import canonicalize_name

from engine import jit
from tests.support.dependencies import declared
from tests.support.tools import KERNEL_CACHE, ROOT

PACKAGES = {"accounts", "engine", "lobbies", "orbgame"}


def imported_packages(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_library_that_is_imported_is_declared():
    files = [file for package in PACKAGES for file in (ROOT / package).rglob("*.py")]
    imported = {name for file in files for name in imported_packages(file)}
    providers = packages_distributions()
    needed = {providers[name][0] for name in imported - PACKAGES - sys.stdlib_module_names}
    assert set(map(canonicalize_name, needed)) - {each.name for each in declared()} == set()


def test_numbas_private_options_still_turn_off_reference_counts():
    with pytest.raises(numba.NumbaError, match="NRT required but not enabled"):
        numba.njit(**jit.OPTIONS)(lambda: np.zeros(1))()


def test_numba_still_names_a_cache_file_after_the_name_that_we_version():
    from engine.arena.kernels import compiled, stepping

    assert compiled.COMPILER.version in stepping.step.__qualname__
    assert list(KERNEL_CACHE.rglob(f"*.{stepping.step.__qualname__}-*.nbi"))
