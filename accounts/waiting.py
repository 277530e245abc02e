from django.db import connection


def release_database() -> None:
    """Before a view waits: PostgreSQL's pool is small, and pages and checkpoints need it."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()
