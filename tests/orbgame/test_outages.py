import errno
import logging
import sqlite3
import sys
from contextlib import contextmanager

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from lobbies.gateway.services import Gateway
from lobbies.models import Worker
from orbgame import cli, outages
from orbgame.server import command, preparation
from tests.support.refusals import refused

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def failing(code, statements=("INSERT", "UPDATE")):
    """SQLite raises this error for these statements."""

    def execute(run, sql, *rest):
        if sql.lstrip().startswith(statements):
            error = sqlite3.OperationalError("SQLite's own words")
            error.sqlite_errorname = code
            with connection.wrap_database_errors:
                raise error
        return run(sql, *rest)

    with connection.execute_wrapper(execute):
        yield


async def test_a_socket_whose_query_fails_is_told_the_cause():
    def write():
        with failing("SQLITE_FULL"):
            Worker.objects.update(capacity=1)

    gateway = Gateway()
    with refused("TRY_AGAIN", "disk is full"):
        await gateway.query(write)
    await gateway.close()


@pytest.fixture
def visitor(client, monkeypatch):
    monkeypatch.setattr(logging.getLogger("django.request").filters[0], "_quiet_until", {})
    client.raise_request_exception = False
    return client


@pytest.mark.parametrize(
    ("code", "cause"), [("SQLITE_FULL", "disk is full"), ("SQLITE_BUSY", "not answering")]
)
def test_pages_name_an_outage_and_log_it_once_a_minute(visitor, caplog, monkeypatch, code, cause):
    monkeypatch.setattr(outages, "monotonic", lambda: 1)
    password = "a long enough password"
    account = {"username": "ada", "password1": password, "password2": password}
    with failing(code):
        pages = [visitor.get("/"), visitor.get("/"), visitor.post("/accounts/signup/", account)]
        assert [(page.status_code, cause in page.text) for page in pages] == [(503, True)] * 3
        (line,) = caplog.text.splitlines()
        assert "SQLite's own words" in line
        monkeypatch.setattr(outages, "monotonic", lambda: 1 + outages.QUIET_SECONDS)
        visitor.get("/")
    assert len(caplog.text.splitlines()) == 2


def test_a_session_that_cannot_be_saved_is_an_outage_and_not_a_bad_request(visitor, settings):
    visitor.post("/accounts/signup/", {"username": "Ann", "password1": "seven purple orbs"})
    visitor.cookies["sessionid"] = visitor.cookies.pop(settings.SESSION_COOKIE_NAME).value
    with failing("SQLITE_FULL", 'UPDATE "django_session"'):
        page = visitor.get("/")
    assert (page.status_code, "disk is full" in page.text) == (503, True)


def test_any_other_error_is_a_500_with_its_traceback_each_time(visitor, caplog):
    with connection.execute_wrapper(lambda *_: 1 / 0):
        assert [visitor.get("/").status_code for _ in range(2)] == [500, 500]
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError] * 2


def test_a_start_that_cannot_migrate_names_the_full_disk():
    with failing("SQLITE_IOERR_SHMSIZE", ""), pytest.raises(ImproperlyConfigured, match="is full"):
        preparation.migrate()


def test_a_start_that_cannot_write_a_file_names_the_full_disk(monkeypatch, tmp_path):
    def run(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(command, "run", run)
    monkeypatch.setattr(sys, "argv", ["orbgame", "serve"])
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=r"^orbgame: The disk is full"):
        cli.main()
