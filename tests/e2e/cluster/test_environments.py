"""The product on the lowest declared versions, and on the newest Python: `make environments`."""

import asyncio
import re
from importlib.metadata import distributions

import pytest
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tests.support.admin import LOBBIES, PRESETS, WORKERS, Visitor, lobby_path, sign_in
from tests.support.dependencies import declared
from tests.support.playing import frames, start
from tests.support.tools import ROOT


def environment(name):
    folder = ROOT / ".cache" / name
    return folder if folder.exists() else pytest.skip(f"{folder} is missing: make environments")


def test_the_lowest_environment_has_exactly_the_declared_lower_bounds():
    path = list(map(str, environment("lowest").glob("lib/*/site-packages")))
    installed = {canonicalize_name(each.name): each.version for each in distributions(path=path)}
    for requirement in declared():
        if not requirement.marker or requirement.marker.evaluate():
            (bound,) = (each.version for each in requirement.specifier if each.operator == ">=")
            assert installed[canonicalize_name(requirement.name)] in SpecifierSet(f"=={bound}.*")


@pytest.mark.parametrize("name", ["lowest", "newest"])
async def test_it_compiles_plays_and_stops_cleanly_on_another_installation(
    name, cluster, postgres, party, connect
):
    cluster.env["DATABASE_URL"], cluster.template = postgres.new_database(), None
    cluster.orbgame = [str(environment(name) / "bin" / "orbgame")]
    del cluster.env["NUMBA_CACHE_DIR"], cluster.env["NUMBA_BOUNDSCHECK"]  # as a user has them
    migrated = cluster.run("migrate")
    assert (migrated.returncode, migrated.stderr) == (0, "")
    session = sign_in(cluster, Boss="all")["Boss"]

    daphne, uvicorn = cluster.serve(), cluster.serve("--no-worker", "--server", "uvicorn")
    await party.begin(daphne, uvicorn)
    for server in (daphne, uvicorn):
        await check_pages(Visitor(server, session), party.ada.code)
    await party.check_play_goes_on()

    for server in (daphne, uvicorn):
        assert await asyncio.to_thread(server.stop) == 0

    del cluster.env["DATABASE_URL"], cluster.env["REDIS_URL"]
    # SQLite must not need psycopg, which has no library to load on Windows on ARM.
    (cluster.folder / "psycopg.py").write_text("raise ImportError('no pq wrapper available')")
    cluster.env["PYTHONPATH"] = str(cluster.folder)
    embedded = cluster.serve(ORBGAME_CLIENTS_PER_ADDRESS=10)  # so five wrong passwords from each
    session = sign_in(cluster, Boss="all")["Boss"]
    await (ada := await connect(embedded)).create("Ada", mode="arena")
    await start(ada)
    await frames(ada, 3)
    await check_pages(Visitor(embedded, session), ada.code)
    await check_forged_addresses_are_throttled(embedded)
    assert await asyncio.to_thread(embedded.stop) == 0
    assert not re.search("Traceback|Warning:", cluster.log)


async def check_pages(boss, code):
    assert code in await boss.read(LOBBIES)
    lobby = lobby_path(boss.server.site, code)
    for path in ("/", "/leaderboard", "/stats", lobby, PRESETS, WORKERS, "/admin/accounts/player/"):
        files = re.findall(r'(?:src|href)="(/static/[^"]+)"', await boss.read(path))
        for file in (files[0], files[-1]):
            assert await boss.read(file)


async def check_forged_addresses_are_throttled(server):
    for number in range(6):
        guess = {"login": f"user{number}", "password": "wrong"}
        forged = {"X-Forwarded-For": f"203.0.113.{number}"}
        page = await Visitor(server).request("POST", "/accounts/login/", data=guess, headers=forged)
        assert ("Too many wrong" in page.text) == (number == 5)
