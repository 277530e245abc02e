"""The line and the playlist through a real gateway, worker and database."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts import pruning
from accounts.identity import merging, personal_data
from accounts.models import Evening, EveningResult, Player
from accounts.results.storing import store
from engine import lobby
from lobbies.models import Preset
from tests.accounts.factories import Person, guest, member
from tests.lobbies.test_moderation import do, tab
from tests.lobbies.test_names import delete, finish, hosted, moderate, tables_with  # noqa: F401
from tests.support.playing import LONG_RACE, start
from tests.support.refusals import refused
from tests.support.tools import eventually

pytestmark = pytest.mark.django_db(transaction=True)
ONE_SEAT = LONG_RACE | {"maxPlayers": 1}


@pytest.fixture
async def solo(hosted):  # noqa: F811
    """Its host has the only seat."""
    hosted.host.send("configure", settings=ONE_SEAT)
    await hosted.host.until(lambda: hosted.host.lobby["maxPlayers"] == 1)
    return hosted


async def test_a_program_waits_only_if_it_asks_and_hears_of_its_turn_whatever_is_lost(solo):
    host, bob, cy = solo.host, solo.connect(), solo.connect()
    with refused("LOBBY_FULL"):
        await bob.join("Bob", code=host.code)
    await bob.join("Bob", code=host.code, wait=True)
    await cy.watch(host.code)
    cy.send("sit", name="Cy", wait=True)
    await cy.until(lambda: cy.place_in_line == 2)
    assert (bob.watching, bob.place_in_line) == (True, 1)
    solo.loss = 0.3
    for turn in bob, cy, host:
        host.send("start")
        await host.until(lambda: host.lobby["phase"] == "ACTIVE")
        await finish(host)
        host.send("continue")
        for each in host, bob, cy:
            await each.until(lambda it=each, turn=turn: it.watching == (it is not turn))
        await host.until(lambda: host.lobby["phase"] == "WAITING")
    assert [each.player_id for each in (host, bob, cy)] == [1, 2, 3]


async def test_a_game_that_an_admin_turns_off_is_not_queued_or_voted_on_and_is_skipped(solo):
    host = solo.host
    host.send("queue", games=[{"mode": " Maze "}])
    host.send("queue")
    await host.until(lambda: len(host.lobby["playlist"]["entries"]) == 2)
    await Preset.objects.filter(slug="maze").aupdate(offered=False)
    host.send("queue", games=[{"mode": "maze"}])
    assert (await host.event("error"))["reason"] == "SWITCHED_OFF"
    host.send("queue", games=[{"settings": {"orbCount": "many"}}])
    assert "orbCount" in (await host.event("error"))["message"]
    await host.until(lambda: host.lobby["playlist"]["entries"][0].get("withdrawn"))
    host.send("start")
    vote = await host.until(lambda: host.lobby["playlist"]["vote"])
    modes = [each["mode"] for each in vote["games"]]
    assert modes.count("arena") == 1
    assert {"race", "quiz"} <= set(modes)
    assert not {"maze", "impostor"} & set(modes)  # the second needs three people


@pytest.mark.parametrize(("act", "shown"), [(delete, "Former player"), (moderate, "Calm Guest")])
async def test_the_champions_page_keeps_a_name_until_it_must_go(solo, act, shown):
    host, person = solo.host, await do(Person)
    client = await tab(solo, person)
    await client.join("<Quilla>", code=host.code, wait=True)
    host.send("queue", games=[{"settings": ONE_SEAT}])
    await start(host)
    await finish(host)
    address = f"/evenings/{host.lobby['playlist']['key']}"
    client.send("rename", name="Quorra")
    await client.until(lambda: client.name == "Quorra")
    page = await do(Client().get, address)
    assert ("&lt;Quilla&gt;" in page.text, "Quorra" in page.text) == (True, False)
    assert page["X-Robots-Tag"] == "noindex"
    assert (await do(Client().get, address[:-1])).status_code == 404

    await do(act, person)

    async def is_gone():
        return not await do(tables_with, "Quilla")

    await eventually(is_gone)
    assert shown in (await do(Client().get, address)).text


def evening(*people, key="key"):
    rows = [lobby.EveningResult(each, f"Name {n}", 0, 1, 1) for n, each in enumerate(people)]
    return lobby.Evening(key, rows, [])


def test_an_evening_is_stored_once_and_keeps_no_name_of_someone_who_was_just_deleted():
    ann, bob = guest("Ann"), guest("Bob")
    ended = evening(ann.identity, bob.identity)
    personal_data.erase(ann.player)
    store([], [ended, ended])
    store([], [evening(bob.identity, bob.identity, bob.identity)])
    rows = Evening.objects.get().results.order_by("row")
    assert [(it.played_as, it.name) for it in rows] == [("", "Former player"), ("Name 1", "Name 1")]


def test_a_guests_evenings_keep_them_from_pruning_go_to_their_account_and_are_exported():
    ann, account = guest("Ann"), member("Annika").player
    store([], [evening(ann.identity)])
    player = ann.player
    Player.objects.filter(pk=player.pk).update(seen=timezone.localdate() - timedelta(days=40))
    pruning.prune()
    merging.merge(player, account)
    assert EveningResult.objects.get().player == account
    assert personal_data.export(account)["evenings"] == [
        {"played_as": "Name 0", "place": 1, "wins": 0, "points": 1, "key": "key"}
    ]
