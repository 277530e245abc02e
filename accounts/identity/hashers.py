"""Password hashes are made one at a time, so that a class signing in leaves the games their CPU."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from django.contrib.auth import hashers

from accounts.waiting import release_database

_turn = RLock()


@contextmanager
def _in_turn() -> Iterator[None]:
    release_database()
    with _turn:
        yield


class Argon2(hashers.Argon2PasswordHasher):
    """At OWASP's settings. Django's own take five times the memory, and eight threads."""

    memory_cost, time_cost, parallelism = 19 * 1024, 2, 1  # KiB, passes and threads

    encode = _in_turn()(hashers.Argon2PasswordHasher.encode)
    verify = _in_turn()(hashers.Argon2PasswordHasher.verify)


class PBKDF2(hashers.PBKDF2PasswordHasher):
    """What Orbgame 0.1 stored. Such a hash is replaced when its password is next given."""

    encode = _in_turn()(hashers.PBKDF2PasswordHasher.encode)
