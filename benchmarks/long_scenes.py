"""Times the failover of busy scene games, young and old: `python -m benchmarks.long_scenes`.

Every lobby is on the one worker that is killed or stopped. To make them old, one match is played
ahead through the engine, with every write, and the others become copies of it.
"""

import argparse
import asyncio
import math
import random
import signal
import subprocess
import tempfile
from pathlib import Path
from time import monotonic

from benchmarks.chaos import Faults, gather_players
from benchmarks.cluster import Cluster
from orbgame.server import process
from tests.engine.scene import scribble
from tests.support.site import Site
from tests.support.tools import eventually

PLAY_SECONDS = 20  # before each fault


def in_shell(site: Site, call: str) -> None:
    code = f"from benchmarks import fast_forward; fast_forward.{call}"
    subprocess.run([*site.orbgame, "shell", "--no-imports", "-c", code], env=site.env, check=True)


async def wal_bytes(cluster: Cluster) -> int:
    return int((await cluster.sql("SELECT pg_current_wal_lsn() - '0/0'"))[0][0])


async def time_faults(cluster: Cluster, options: argparse.Namespace) -> None:
    rng, keep_going, urls = random.Random(1), asyncio.Event(), [cluster.webs[0].url]
    players = await gather_players(
        cluster, rng, [("scribble", options.lobbies, options.players, {})]
    )
    keep_going.set()
    playing = [asyncio.create_task(each.play(urls, rng, keep_going)) for each in players]
    await eventually(lambda: all(each.lobby["phase"] == "ACTIVE" for each in players))
    faults, busy = Faults(cluster, players, rng), cluster.workers[0]
    spare = await asyncio.to_thread(cluster.site.worker)
    print("| age | fault | longest pause | rolled back | WAL, MB an hour for a lobby |")
    print("|---" * 5 + "|")
    for age in "a minute", f"{options.minutes} minutes":
        for name, how in ("killed", signal.SIGKILL), ("handed over", signal.SIGTERM):
            before, began = await wal_bytes(cluster), monotonic()
            await asyncio.sleep(PLAY_SECONDS)
            rate = (await wal_bytes(cluster) - before) / (monotonic() - began) / options.lobbies
            for each in players:
                each.pause = each.rollback = 0
            await asyncio.to_thread(busy.stop, how)
            await faults.recovered()
            pause, back = (max(getattr(p, it) for p in players) for it in ("pause", "rollback"))
            cells = age, name, f"{pause:.2f} s", f"{back:.2f} s", math.ceil(rate * 3600 / 1e6)
            print("|", " | ".join(map(str, cells)), "|", flush=True)
            busy, spare = spare, await asyncio.to_thread(busy.start)
        if age == "a minute":
            for worker in spare, busy:
                await asyncio.to_thread(worker.stop)
            await asyncio.to_thread(in_shell, cluster.site, f"age_lobbies({options.minutes})")
            await asyncio.to_thread(busy.start)
            await faults.recovered()
            await asyncio.to_thread(spare.start)
    assert not any(each.lost or each.lobby["match"] != 1 for each in players), "a match was lost"
    for task in playing:
        task.cancel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lobbies", type=int, default=20)
    parser.add_argument("--players", type=int, default=8)
    parser.add_argument("--minutes", type=int, default=120)
    options = parser.parse_args()
    process.prepare()
    cluster = Cluster(webs=1, workers=1)
    try:
        asyncio.run(time_faults(cluster, options))
    finally:
        cluster.close()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), ORBGAME_GAMES=scribble.__file__)
        site.run("migrate")
        in_shell(site, f"count_writes({options.minutes})")


if __name__ == "__main__":
    main()
