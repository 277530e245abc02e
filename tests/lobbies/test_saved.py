"""Saved data through a real gateway, worker and database."""

import pytest
from asgiref.sync import sync_to_async

from accounts.apps import site_catalog
from accounts.models import SavedData
from engine.lobby import SECOND
from engine.scene import Text
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
from tests.accounts.factories import guest
from tests.engine.scene.blank import blank
from tests.support.tools import eventually

pytestmark = pytest.mark.django_db(transaction=True)


def on_join(game, player):
    game.root.add(Text(f"{player.saved.get('matches', 0)} so far", 50, 50))


def on_start(game):
    for player in game.players:
        player.saved["matches"] = player.saved.get("matches", 0) + 1
    game.finish()


async def test_a_match_begins_with_what_was_saved_in_another_lobby_since_they_sat_down(
    in_process, monkeypatch
):
    catalog, mode = (
        site_catalog(),
        scene_mode(LoadedGame(blank(on_join=on_join, on_start=on_start))),
    )
    monkeypatch.setattr(catalog, "modes", catalog.modes | {"blank": mode})
    monkeypatch.setattr("engine.lobby.commands.host.COUNTDOWN", 600 * SECOND)
    session = await sync_to_async(lambda: guest("Ann").session.session_key)()
    first, second, third = (in_process.connect(session=session) for _ in range(3))
    for client in first, second:
        await client.create("Ann", mode="blank")

    runners = in_process.worker._runners.values()
    for client, runner, before in zip((first, second), runners, ("", '{"matches":1}'), strict=True):
        client.send("start")
        (member,) = runner.lobby._core.roster.players.values()
        await eventually(lambda it=member, data=before: it.person.saved.get("blank", "") == data)
        runner.lobby._core.set_countdown(0)
        await eventually(lambda it=client: it.lobby["results"])
        await eventually(SavedData.objects.exclude(data=before).aexists)

    await third.create("Ann", mode="blank")
    await eventually(lambda: third.sees("2 so far"))
