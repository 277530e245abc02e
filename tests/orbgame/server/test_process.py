import numba

from lobbies.kernel_cache import cache_kernels_in_data_folder


def double(number):
    return 2 * number


def test_numba_caches_in_the_data_folder_unless_told_otherwise(settings, tmp_path, monkeypatch):
    settings.ORBGAME_DATA_DIR = tmp_path
    chosen = numba.config.CACHE_DIR
    cache_kernels_in_data_folder()
    assert chosen == numba.config.CACHE_DIR

    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    cache_kernels_in_data_folder()
    assert numba.njit(cache=True)(double)(2) == 4
    assert list(tmp_path.glob("cache/kernels/*/*double*"))
