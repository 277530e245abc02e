"""What a server writes to its disk, by the kernel's count, with its database's own copying."""

import asyncio
from time import monotonic

import psutil

from benchmarks.action import TANK_BOTS, TANK_SEATS, Gunner
from benchmarks.table import NOTE

WINDOWS = 10  # of the usual length, to hold the end of a race and some of the kernel's write-backs
RACERS, ARENA_PLAYERS = 10, 60
WARM_UP_SECONDS = 10


async def nobody(_rig, _server):
    return "empty"


async def race(rig, server):
    await rig.crowd(server).create_lobbies(RACERS, RACERS, None, mode="race")
    return f"one race of {RACERS}"


async def arena(rig, server):
    await rig.crowd(server).quick_play(ARENA_PLAYERS, mode="arena")
    return f"a public arena of {ARENA_PLAYERS}"


async def tanks(rig, server):
    crowd, settings = rig.crowd(server, Gunner), {"bots": TANK_BOTS}
    await crowd.create_lobbies(TANK_SEATS, TANK_SEATS, None, mode="tanks", settings=settings)
    return f"one Tanks lobby of {TANK_SEATS}"


async def writes(rig, fill, *, on_postgres=False):
    if on_postgres:
        rig.scale_out()
    title = await fill(rig, rig.serve(*["--no-worker"] * on_postgres))
    await asyncio.sleep(WARM_UP_SECONDS)
    before, began = await _written(rig.site), monotonic()
    await asyncio.sleep(WINDOWS * rig.seconds)
    rate = (await _written(rig.site) - before) / (monotonic() - began)
    title += ", on PostgreSQL" * on_postgres
    yield f"disk, {title}", {f"{NOTE}MB written an hour": rate * 3600 / 1e6}


async def _written(site):
    """Bytes so far. SQLite first copies its log into its file, which the server would do later.

    PostgreSQL's are those of its log, since its processes may be another user's.
    """
    if "DATABASE_URL" in site.env:
        return int((await asyncio.to_thread(site.sql, "SELECT pg_current_wal_lsn() - '0/0'"))[0][0])
    await asyncio.to_thread(site.sql, "PRAGMA wal_checkpoint(FULL)")
    driver = psutil.Process()
    return sum(each.io_counters().write_bytes for each in [driver, *driver.children(True)])
