"""A name is written once a lobby has accepted it, and goes from everywhere when it must."""

import gzip

import pytest
from django.apps import apps
from django.core.cache import cache
from django.db import connection
from django.test import Client

from accounts.identity import personal_data
from accounts.models import Player, Result
from engine.lobby.replay import ReplayChunk
from engine.scene.squish.encoding import wide
from lobbies.models import Replay
from lobbies.worker import store, supervisor
from tests.accounts.factories import Person, guest, member, play, superuser
from tests.lobbies.test_moderation import do, tab
from tests.support.playing import LONG_RACE, phase, start
from tests.support.refusals import refused
from tests.support.tools import eventually

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
async def hosted(in_process, monkeypatch):
    cache.clear()
    monkeypatch.setattr(supervisor, "RENEW_SECONDS", 0.02)
    monkeypatch.setattr("lobbies.worker.writer.ROUND_SECONDS", 0.05)
    monkeypatch.setattr("engine.lobby.commands.host.COUNTDOWN", 1)
    in_process.host = in_process.connect()
    await in_process.host.create("Host", settings=LONG_RACE)
    return in_process


async def seat(hosted, person, name):
    client = await tab(hosted, person)
    await client.join(name, code=hosted.host.code)
    return client


async def stored_names(hosted):
    await eventually(lambda: not hosted.gateway._writes)
    names = Player.objects.order_by("name").values_list("name", flat=True)
    return await hosted.gateway.query(lambda: list(names))


async def finish(host):
    host.send("end")
    await phase(host, "FINISHED")
    key = host.lobby["results"]["key"]
    await eventually(Replay.objects.filter(key=key).aexists)
    return key


def pages(key):
    """The match's page and its replay."""
    return [Client().get(f"/matches/{key}{end}").content for end in ("", "/replay")]


def tables_with(name):
    found = set()
    with connection.cursor() as cursor:
        for table in {model._meta.db_table for model in apps.get_models()}:
            cursor.execute(f"SELECT * FROM {table}")
            for value in (value for row in cursor.fetchall() for value in row):
                data = (
                    bytes(value) if isinstance(value, bytes | memoryview) else str(value).encode()
                )
                data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
                if name.encode() in data or wide(name) in data:
                    found.add(table)
    return found


def delete(person):
    person.post("/profile/delete", {"sure": "on"})


def moderate(person):
    url = f"/admin/accounts/player/{person.player.pk}/change/"
    assert superuser().post(url, {"name": "Calm Guest", "look": 0}).status_code == 302


async def test_a_refused_join_or_rename_writes_no_name(hosted):
    person = await do(Person)
    ann = await seat(hosted, person, "Ann")
    ann.send("rename", name="Host")
    assert (await ann.event("error"))["reason"] == "USERNAME_TAKEN"
    hosted.host.send("kick", playerId=ann.player_id)
    await ann.event("error")
    with refused("KICKED"):
        await seat(hosted, person, "The host smells")
    with refused("USERNAME_TAKEN"):
        await hosted.connect().join("Host", code=hosted.host.code)
    assert await stored_names(hosted) == ["Ann", "Host"]


async def test_a_seat_that_is_given_back_does_not_write_the_name_that_was_typed(hosted):
    person = await do(Person)
    await (await seat(hosted, person, "Ann")).close()
    (runner,) = hosted.worker._runners.values()
    await eventually(lambda: runner.lobby.summary().connected == 1)
    assert (await seat(hosted, person, "Eve")).name == "Ann"
    assert await stored_names(hosted) == ["Ann", "Host"]


async def test_renames_without_a_cookie_are_one_guest_even_after_a_resume(hosted):
    client = hosted.host
    for number in range(5):
        if number == 3:
            client, token = hosted.connect(), client.token
            await client._enter("resume", token=token)
        client.send("rename", name=f"Name {number}")
        await client.until(lambda c=client, n=number: c.name == f"Name {n}")
    assert await stored_names(hosted) == ["Name 4"]


async def test_a_match_under_generated_names_shows_no_typed_one(hosted):
    account = await do(member, "Quorra")
    leaver, stayer = await seat(hosted, await do(Person), "Quilla"), await seat(hosted, account, "")
    await start(hosted.host, leaver)
    await leaver.leave()
    hosted.host.send("options", generatedNames=True)
    key = await finish(hosted.host)
    card = [row["name"] for row in hosted.host.lobby["results"]["standings"]]
    assert hosted.host.players[stayer.player_id]["name"] in card
    for page in await do(pages, key):
        assert all(name.encode() in page for name in card)
        assert not any(typed in page for typed in (b"Quilla", b"Quorra", b"/players/"))


async def test_a_private_match_keeps_the_names_that_it_was_played_under(hosted):
    client = await seat(hosted, await do(Person), "Quilla")
    await start(hosted.host)
    key = await finish(hosted.host)
    client.send("rename", name="Quorra")
    await hosted.host.until(lambda: "Quorra" in str(hosted.host.lobby["evening"]))
    assert await stored_names(hosted) == ["Host", "Quorra"]
    for page in (*await do(pages, key), str(hosted.host.lobby["results"]).encode()):
        assert (b"Quilla" in page, b"Quorra" in page) == (True, False)


@pytest.mark.parametrize("mode", ["race", "maze"])
@pytest.mark.parametrize(("act", "shown"), [(delete, "Former player"), (moderate, "Calm Guest")])
async def test_a_deletion_or_a_moderators_rename_reaches_everything(hosted, mode, act, shown):
    host, person = hosted.host, await do(Person)
    host.send("configure", mode=mode)
    client = await seat(hosted, person, "Quilla")
    await start(host)
    key = await finish(host)
    await start(host)
    host.send("kick", playerId=client.player_id)
    await host.until(lambda: host.lobby["kicked"])
    assert {"lobbies_checkpoint", "accounts_result"} <= await do(tables_with, "Quilla")

    await do(act, person)
    await host.until(lambda: host.lobby["kicked"][0]["name"] == shown)
    host.send("unkick", playerId=client.player_id)
    await host.until(lambda: shown in [row["name"] for row in host.lobby["evening"]])

    async def is_gone():
        return not await do(tables_with, "Quilla")

    await eventually(is_gone)
    for page in (*await do(pages, key), *await do(pages, await finish(host))):
        assert shown.encode() in page
    assert await is_gone()


async def test_a_moderators_rename_of_a_guest_survives_whatever_they_type(hosted):
    person = await do(guest, "Quilla")
    await do(moderate, person)
    client = await seat(hosted, person, "Quilla")
    assert client.name == "Calm Guest"
    client.send("rename", name="Quilla")
    assert "moderator" in (await client.event("error"))["message"]
    assert "moderator chose" in (await do(person.post, "/profile", {"name": "Q", "look": 0})).text
    assert await stored_names(hosted) == ["Boss", "Calm Guest", "Host"]
    await Player.objects.filter(name="Calm Guest").aupdate(renamed_on="2020-01-01")
    assert (await do(person.join, "Quorra")).name == "Quorra"


@pytest.mark.parametrize("act", [delete, moderate])
def test_a_stored_replay_goes_with_a_name_that_is_loose_in_it(act):
    ann, bob = guest("Ann"), guest("Bob")
    keys = [play((ann, 2), (bob, 1)).key for _ in range(3)]
    for key, seats in zip(keys, ([1], [2], None), strict=True):
        Replay.objects.create(key=key, size=0, data=b"", loose_seats=seats)
    act(ann)
    assert set(Replay.objects.values_list("key", flat=True)) == set(keys[1:])


def test_what_is_stored_just_after_a_deletion_keeps_no_name():
    ann, bob = guest("Ann"), guest("Bob")
    identity = ann.identity
    personal_data.erase(ann.player)
    key = play((identity, 2), (bob, 1), public=False).key
    assert Result.objects.get(seat=1).played_as == ""
    chunks = (ReplayChunk(key, 0, bytearray(), True, [seat]) for seat in (1, 2))
    assert [store._must_drop(chunk) for chunk in chunks] == [True, False]


async def test_a_code_is_found_in_a_pasted_message(hosted):
    await hosted.connect().join("Tom\u200e", code=f"Code: {hosted.host.code}")
    assert await stored_names(hosted) == ["Host", "Tom"]
