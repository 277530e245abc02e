"""Sites whose Redis is shared or failing, and whose PostgreSQL is behind PgBouncer."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.admin import LOBBIES, Visitor, sign_in
from tests.support.playing import frames, start
from tests.support.services import PgBouncer, Postgres

PASSWORD = "correct horse 1"
THROTTLED = "Too many wrong passwords"


@pytest.fixture
def pgbouncer(postgres):
    pgbouncer = PgBouncer(postgres)
    yield pgbouncer
    pgbouncer.stop()


async def sign_up(server, name):
    visitor = Visitor(server)
    await visitor.do("/accounts/signup/", username=name, password1=PASSWORD)
    return visitor


async def try_password(server, name, password):
    form = {"login": name, "password": password}
    return await Visitor(server).request("POST", "/accounts/login/", data=form)


async def use_up_guesses(server, name, count=5):
    for _ in range(count):
        page = await try_password(server, name, "wrong")
        assert (page.status_code, THROTTLED in page.text) == (200, False)
    assert THROTTLED in (await try_password(server, name, PASSWORD)).text


async def test_a_copy_of_a_site_with_the_same_settings_shares_no_lobby_and_no_throttle(
    cluster, postgres, connect
):
    copy = postgres.new_database(copy_of=cluster.env["DATABASE_URL"])
    live, staging = cluster.serve(), cluster.serve(DATABASE_URL=copy)

    ada, bob = await connect(live), await connect(staging)
    await ada.create("Ada")
    await bob.create("Bob")  # both lobbies have the id 1
    await start(bob)
    await frames(bob, 5)
    assert [player["name"] for player in ada.players.values()] == ["Ada"]
    assert [player["name"] for player in bob.players.values()] == ["Bob"]
    assert ada.lobby["phase"] == "WAITING"

    await use_up_guesses(live, "Ada")
    assert THROTTLED not in (await try_password(staging, "Ada", "wrong")).text


def test_a_sites_id_follows_its_data_and_not_the_way_there(site, postgres, pgbouncer):
    def site_id(**env):
        code = "from lobbies.database import site_id; print(site_id())"
        done = site.run("shell", "--no-imports", "-c", code, ORBGAME_SECRET_KEY="copied", **env)
        assert done.returncode == 0, done.stderr
        return done.stdout

    for folder in (site.data, copy := site.folder / "copy"):
        folder.mkdir()
        (folder / "orbgame.sqlite3").touch()
    (link := site.folder / "link").symlink_to(site.data)
    assert site_id() == site_id(ORBGAME_DATA_DIR=link) != site_id(ORBGAME_DATA_DIR=copy)

    url, other_server = postgres.url(), Postgres()
    try:
        elsewhere = site_id(DATABASE_URL=other_server.url())
    finally:
        other_server.remove()
    pooled = pgbouncer.url(url).replace("127.0.0.1", "localhost")
    other_schema = site_id(DATABASE_URL=f"{url}?options=-csearch_path%3Dinformation_schema")
    assert (
        site_id(DATABASE_URL=url) == site_id(DATABASE_URL=pooled) not in (elsewhere, other_schema)
    )


async def test_play_and_signing_in_go_on_when_redis_goes_silent_and_then_away(
    cluster, party, relay, redis
):
    cluster.env |= {
        "REDIS_URL": relay.url,
        "ORBGAME_MAIL_URL": "smtp://127.0.0.1:1",  # which adds the password reset
        "ORBGAME_URL": "http://localhost",
    }
    web, worker = cluster.serve("--no-worker"), cluster.worker()
    await party.begin(web)
    party.forget_events()
    relay.silenced |= relay.clients
    await party.restarted(party.ada, party.bob, party.cell)  # a still maze may lose no update
    await party.check_play_goes_on()
    assert all("Redis (REDIS_URL)" in each.log for each in (web, worker))

    await sign_up(web, "Ada")
    for _ in range(2):
        await try_password(web, "Ada", "wrong")
    redis.stop()
    relay.close()
    await use_up_guesses(web, "Ada", count=3)
    await (await sign_up(web, "Bob")).read("/stats")
    assert (await try_password(web, "Bob", PASSWORD)).history
    await Visitor(web).do("/accounts/password/reset/", email="bob@example.org")
    for path in ("/admin/login/", "/leaderboard"):
        await Visitor(web).read(path)
    assert "throttles count in memory" in web.log
    assert "Traceback" not in cluster.log


async def test_a_site_moves_to_postgres_starts_and_plays_through_pgbouncer(
    cluster, postgres, pgbouncer, party
):
    cluster.env["DATABASE_URL"] = postgres.new_database()
    database = cluster.env["DATABASE_URL"].rpartition("/")[2]
    cluster.sql(f"ALTER DATABASE {database} SET timezone = 'Asia/Tokyo'")
    cluster.env["DATABASE_URL"] = pgbouncer.url(cluster.env["DATABASE_URL"])

    migrate = "from orbgame.server.preparation import migrate; migrate()"
    with ThreadPoolExecutor(3) as threads:  # more starts than PgBouncer has connections
        list(threads.map(cluster.python, [migrate] * 3))
    applied = cluster.sql("SELECT app, name FROM django_migrations")
    assert len(applied) == len(set(applied)) > 0
    locks = "pg_locks JOIN pg_database d ON d.oid = database WHERE locktype = 'advisory'"
    assert cluster.sql(f"SELECT objid FROM {locks} AND datname = '{database}'") == []

    pooled = cluster.env.pop("DATABASE_URL")
    cluster.copy_template()
    session = sign_in(cluster, Boss="all")["Boss"]
    cluster.env["DATABASE_URL"] = pooled
    for command in ("movetopostgres", "dumpdata"):  # the second reads with QuerySet.iterator()
        done = cluster.run(command)
        assert done.returncode == 0, done.stderr

    web, _ = cluster.serve("--no-worker"), cluster.worker()
    await party.begin(web)
    boss = Visitor(web, session)
    assert party.ada.code in await boss.read(LOBBIES)
    await party.check_play_goes_on()
    await boss.read("/leaderboard")
    assert "Traceback" not in cluster.log


def test_the_migration_lock_outlasts_a_limit_on_idle_transactions(site, postgres):
    site.env["DATABASE_URL"] = (
        f"{postgres.url()}?options=-cidle_in_transaction_session_timeout%3D1s"
    )
    code = """
import time
from orbgame.server.preparation import _migration_lock
with _migration_lock():
    time.sleep(1.5)  # a slow migration
print("held to the end")
"""
    assert site.python(code) == "held to the end\n"


def test_a_command_closes_its_pool_before_python_shuts_down(site, postgres):
    """An open pool's traceback, from Python 3.14 on, depends on a race between threads."""
    code = """
import atexit
atexit.register(lambda: print("Closed:", pool.closed))  # the first to register runs last
from orbgame.cli import main
main()
from django.db import connection
pool = connection.pool
"""
    site.orbgame = [sys.executable, "-c", code]
    assert "Closed: True" in site.run("showmigrations", DATABASE_URL=postgres.url()).stdout
