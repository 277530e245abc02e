"""Settings for the database, the channel layer and the cache, in both deployments."""

from typing import Any

from orbgame.settings import parsers
from orbgame.settings.base import ORBGAME_DATA_DIR, ORBGAME_REDIS_URLS, read


def _database(url: str) -> dict[str, Any]:
    database = parsers.database(url)
    database["OPTIONS"] = {
        "connect_timeout": 2,
        "tcp_user_timeout": 5000,  # milliseconds; notices a database host that has vanished
        # The pool backs off for up to 16 s after an outage unless it is told to give up early.
        "pool": {"min_size": 2, "max_size": 10, "timeout": 2, "reconnect_timeout": 1},
        **database.get("OPTIONS", {}),
    }
    # A cursor would outlive its transaction, after which PgBouncer may change the connection.
    return database | {"CONN_HEALTH_CHECKS": True, "DISABLE_SERVER_SIDE_CURSORS": True}


_SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": ORBGAME_DATA_DIR / "orbgame.sqlite3",
    "CONN_MAX_AGE": None,  # views share a few threads, and each new connection reads the schema
    "OPTIONS": {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 5,
    },
}
DATABASES = {"default": read("DATABASE_URL", _database, _SQLITE)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Four renewals. A killed worker's lobbies move after this long, but nothing waits for an embedded
# worker's lease, so it can spare the disk.
ORBGAME_LEASE_SECONDS = 2 if ORBGAME_REDIS_URLS else 120

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "lobbies.transport.layers.InProcessLayer"}}
CACHES: dict[str, Any] = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},  # at the default of 300, throttles would be forgotten
    }
}
if ORBGAME_REDIS_URLS:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "lobbies.transport.redis_layer.RedisLayer",
        "CONFIG": {"hosts": ORBGAME_REDIS_URLS},
    }
    CACHES["default"] |= {
        "BACKEND": "lobbies.cache.FallbackCache",
        "LOCATION": ORBGAME_REDIS_URLS[0],
    }
