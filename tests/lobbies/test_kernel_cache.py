import subprocess
from importlib.util import find_spec

import numba

from lobbies.kernel_cache import fill_kernel_cache


def test_each_set_of_kernels_is_compiled_by_a_process_of_its_own_and_only_once(
    monkeypatch, tmp_path, caplog
):
    started = []

    def run(command, env, **_):
        started.append((command[-1].removeprefix("import "), env["NUMBA_CACHE_DIR"]))

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "new"))
    monkeypatch.setattr(subprocess, "run", run)
    fill_kernel_cache()
    fill_kernel_cache()
    modules, folders = zip(*started, strict=True)
    assert (len(modules), set(folders)) == (3, {str(tmp_path / "new")})
    assert all(map(find_spec, modules))
    assert caplog.text.count("Compiling the games") == 1
