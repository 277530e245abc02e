from typing import Any

from django.conf import settings


def cache_kernels_in_data_folder() -> None:
    """Unless NUMBA_CACHE_DIR says otherwise. Numba's default, the install, may be read-only."""
    import numba

    config: Any = numba.config
    config.CACHE_DIR = config.CACHE_DIR or str(settings.ORBGAME_DATA_DIR / "cache" / "kernels")
