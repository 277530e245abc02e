"""What release 0.1.0 stored opens whole. `release_0_1/record.py` made the data."""

import asyncio
import gzip
import json
import os
import shutil
import zlib
from hashlib import sha256
from pathlib import Path

from engine.scene.squish.encoding import wide
from tests.support.playing import chase, phase, score, stored
from tests.support.refusals import refused
from tests.support.tools import ROOT, eventually

DATA = Path(__file__).with_name("release_0_1")
SEEN = json.loads((DATA / "seen.json").read_text())
CHANGED = {"impostor", "maze"}  # `release_0_1/games` has their source as it was
DELETE_GUESTS_AND_SERVE = """
from django.test import Client
from accounts.identity.personal_data import erase
from accounts.models import Player
from lobbies.models import Replay

for guest in Player.objects.filter(account=False):
    erase(guest)
for key in Replay.objects.values_list("key", flat=True):
    data = Client(HTTP_HOST="localhost").get(f"/matches/{key}/replay").content
    print(b"Former player" in data and b"Guest" not in data)
"""


def unpack(site):
    site.data.mkdir()
    shutil.copy(DATA / "secret-key", site.data)
    database = gzip.decompress((DATA / "orbgame.sqlite3.gz").read_bytes())
    (site.data / "orbgame.sqlite3").write_bytes(database)


def released_games(site):
    """A server's environment, in which the scene games that ship are those of 0.1.0."""
    folder = site.folder / "released"
    shutil.copytree(ROOT / "engine/scene/games/assets", folder / "assets")
    for source in (DATA / "games").iterdir():
        shutil.copy(source, folder / source.stem)
    swap = f"from engine.scene import games; games.__path__[:] = [{str(folder)!r}]"
    (site.folder / "sitecustomize.py").write_text(swap)
    return {"PYTHONPATH": os.pathsep.join(map(str, (site.folder, ROOT)))}


async def test_a_match_of_a_game_that_has_changed_since_is_stored_as_it_stood(site, connect):
    unpack(site)
    before = len(site.sql("SELECT 1 FROM accounts_result"))
    server = site.serve()
    seats = [seat for seat in SEEN["seats"] if seat["lobby"]["mode"] in CHANGED]
    for seat in seats:
        await (client := await connect(server)).resume(seat["token"])
        assert (client.player_id, client.name) == (seat["playerId"], seat["name"])
        assert (client.lobby["mode"], client.lobby["phase"]) == (seat["lobby"]["mode"], "WAITING")
    await eventually(lambda: len(site.sql("SELECT 1 FROM accounts_result")) == before + len(seats))


async def test_its_accounts_replays_and_matches_in_progress_all_go_on(site, connect):
    unpack(site)
    site.sql("UPDATE django_session SET expire_date = datetime('now', '+1 day')")
    columns = site.sql("SELECT name FROM pragma_table_info('accounts_result')")
    names = ", ".join(f'"{name}"' for (name,) in columns)
    every_result = f"SELECT {names} FROM accounts_result"
    results = site.sql(every_result)
    server = site.serve(**released_games(site))

    clients = [await connect(server) for _ in SEEN["seats"]]
    for client, seat in zip(clients, SEEN["seats"], strict=True):
        await client.resume(seat["token"])
        assert (client.player_id, client.name) == (seat["playerId"], seat["name"])
        fields = {name: value for name, value in seat["lobby"].items() if name != "type"}
        fields["perLife"] &= fields["public"]  # a private arena has one result for each player
        for place, tally in enumerate(fields.get("evening", ()), 1):
            tally["place"] = 1 if tally["points"] == fields["evening"][0]["points"] else place
        assert {name: client.lobby[name] for name in fields} == fields
    holder, guest = clients[:2]
    scores = {str(seat): score(guest, seat) for seat in guest.world.players}
    assert scores == SEEN["seats"][1]["scores"]

    assert site.sql(every_result)[: len(results)] == results
    for key, digest in SEEN["replays"].items():
        assert sha256((await server.get(f"/matches/{key}/replay"))[1]).hexdigest() == digest
        assert (await server.get(f"/matches/{key}"))[0] == 200
    assert b"Holder" in (await server.get("/", **SEEN["account"]))[1]
    signs_in = "from django.contrib.auth import authenticate as a; print(a(None, **%r))"
    signs_in %= {"username": "Holder", "password": "an old password"}
    assert await asyncio.to_thread(site.python, signs_in) == "Holder\n"  # clients answer pings
    returning = await connect(server, headers=SEEN["account"])
    await returning.create("", preset="sprint")
    assert (returning.name, returning.rules["speed"]) == ("Holder", 500)
    with refused("INVALID_NAME"):
        await (await connect(server, headers=SEEN["guest"])).join("Turnip")

    goal = score(guest) + 1
    await chase(guest, lambda: score(guest) >= goal)
    for host in (each for each in clients if each.lobby.get("host") == each.player_id):
        host.send("end")
        await phase(host, "FINISHED")
        key = host.lobby["results"]["key"]
        assert await stored(site, key)
        if host.lobby["hasReplay"]:
            assert site.sql(f"SELECT 1 FROM lobbies_replay WHERE key = '{key}'")
            assert (await server.get(f"/matches/{key}/replay"))[1].startswith(b"ORBR\1")
    assert sum(row["points"] for row in holder.lobby["evening"]) == 6
    assert "Traceback" not in server.log


def test_its_replays_keep_no_name_and_still_play_after_a_deletion(site):
    unpack(site)
    assert site.run("migrate").returncode == 0
    kept = [gzip.decompress(data) for (data,) in site.sql("SELECT data FROM lobbies_replay")]
    kept += [zlib.decompress(data) for (data,) in site.sql("SELECT data FROM lobbies_tape")]
    assert len(kept) == 5
    for name in "Holder", "Host", "Guest":
        assert not any(name.encode() in data or wide(name) in data for data in kept)
    served = site.python(DELETE_GUESTS_AND_SERVE)
    assert served.split() == ["True", "True"]
