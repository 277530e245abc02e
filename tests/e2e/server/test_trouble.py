"""What an operator is told when something is wrong, and that play goes on."""

import asyncio
import resource

from tests.lobbies.scenes.test_loading import write
from tests.support.playing import LONG_RACE, frames, start, stored
from tests.support.refusals import refused
from tests.support.tools import eventually

EXPIRE = "UPDATE lobbies_worker SET heartbeat = datetime('now', '-1 hour')"


async def health_says(server, words):
    async def says():
        return words in str(await server.health())

    await eventually(says, f"/health to say {words!r}")


async def test_a_full_disk_is_named_by_health_and_the_log_and_loses_no_result(site, connect):
    server = site.serve()
    ada = await connect(server)
    await ada.create("Ada", settings=LONG_RACE)
    await start(ada)
    # The log is still shorter than this, and the database is already longer.
    usual = resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, (4000, usual[1]))
    ada.send("end")
    await health_says(server, "disk is full")
    site.sql(EXPIRE)
    await health_says(server, "disk is full")
    assert (await server.get("/health"))[0] == 503
    assert server.log.count("cannot save, and keeps trying") == 1
    with refused("SERVER_FULL"):
        await (await connect(server)).create("Bob")
    await frames(ada, 3)
    resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, usual)
    assert await stored(site, ada.lobby["results"]["key"])
    await health_says(server, "activeLobbies")

    resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, (4000, usual[1]))
    server.popen.terminate()
    await eventually(lambda: "for the database to save" in server.log, "why the stop is slow")
    resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, usual)
    await eventually(lambda: "has stopped" in server.log, "the stop")
    assert "stops unsaved" not in server.log


async def test_after_a_network_blip_every_half_open_socket_is_replaced_at_once(site, connect):
    server = site.serve(ORBGAME_CLIENTS_PER_ADDRESS=20)
    dead = [await connect(server) for _ in range(18)]
    await dead[0].create("Host", settings={"maxPlayers": 20})
    await asyncio.gather(*(it.join(f"P{n}", code=dead[0].code) for n, it in enumerate(dead[1:])))
    back = [await connect(server) for _ in dead]
    await asyncio.gather(*(new.resume(old.token) for new, old in zip(back, dead, strict=True)))
    assert [each.player_id for each in back] == [each.player_id for each in dead]
    await (await connect(server)).join("Newcomer", code=dead[0].code)


async def test_a_dry_run_knows_the_games_and_the_folder_that_the_command_line_gave(site, connect):
    folder = site.env.pop("ORBGAME_DATA_DIR")
    site.env["XDG_DATA_HOME"] = str(site.folder / "unused")
    server = site.serve("--game", write(site.folder), "--data-dir", folder)
    ada = await connect(server)
    await ada.create("Ada", mode="mine")
    await asyncio.to_thread(server.stop)
    site.sql("UPDATE lobbies_lobby SET crashes = 2")
    await asyncio.to_thread(server.start)
    await ada.resume(seconds=90)
    assert not (site.folder / "unused").exists()
