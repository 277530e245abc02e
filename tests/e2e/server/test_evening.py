"""A seeded evening through a real gateway and worker, in which people do whatever people do."""

import json
import os
import re
from dataclasses import dataclass
from random import Random

import pytest
from asgiref.sync import sync_to_async
from django.core.cache import cache
from django.test import Client

from accounts.apps import site_catalog
from accounts.models import Result, User
from engine.lobby import SECOND
from engine.lobby.replay import Kind, read_replay
from lobbies.gateway.services import Gateway
from lobbies.worker import supervisor
from tests.accounts.factories import PASSWORD, Person
from tests.support.in_process import DirectClient
from tests.support.refusals import refused
from tests.support.tools import eventually

pytestmark = pytest.mark.django_db(transaction=True)
SEED = os.environ.get("EVENING_SEED", "1")  # set it to play other evenings
NAMES = ("Ada", "Bob", "Cy", "Dan", "Eve")


def do(work, *arguments):
    return sync_to_async(work)(*arguments)


@dataclass(eq=False)
class Friend:
    name: str
    browser: Person
    tab: DirectClient | None = None  # while it is in the lobby
    token: str = ""  # which a closed tab has forgotten
    seat: int = 0  # while the lobby holds one for them
    kicked: int = 0  # the seat that they were kicked from
    account: bool = False


class Evening:
    def __init__(self, site, rng):
        self.site, self.rng, self.checked, self.wins = site, rng, {}, 0

    async def open(self, mode):
        self.friends = [Friend(name, await do(Person)) for name in NAMES]
        self.seats_in_match = {friend: set() for friend in self.friends}
        tab = await self.new_tab(self.friends[0])
        await tab.create(NAMES[0], mode=mode, settings={"maxPlayers": len(NAMES)})
        self.code, self.link = tab.code, tab.link
        self.seated(self.friends[0], tab)
        for friend in self.friends[1:]:
            await self.come(friend)

    @property
    def present(self):
        return [friend for friend in self.friends if friend.tab]

    @property
    def runner(self):
        (runner,) = self.site.worker._runners.values()
        return runner

    @property
    def lobby(self):
        return self.present[0].tab.lobby

    def holder(self, seat):
        return next(friend for friend in self.friends if friend.seat == seat)

    async def new_tab(self, friend):
        return self.site.connect(session=await do(lambda: friend.browser.session.session_key))

    def seated(self, friend, tab):
        assert friend.seat in (0, tab.player_id), "they did not get their own seat back"
        assert tab.name == friend.name
        friend.tab, friend.token, friend.seat = tab, tab.token, tab.player_id

    async def settle(self):
        """Until everyone has a keyframe from after all that has been sent so far."""
        for friend in self.present:
            assert [it for it in friend.tab.events if it["type"] == "error"] == []
            friend.tab.events.clear()
            friend.tab.send("resync")
        for friend in self.present:
            assert (await friend.tab.event("state", "error"))["type"] == "state"

    async def skip(self, seconds):
        for link in self.runner._router.links.values():
            link.silent_at += seconds * SECOND  # as if heartbeats had gone on
        self.runner._guarded(self.runner._tick, seconds * self.runner.lobby.rates[0])
        await self.settle()

    # What people do. Each is skipped if it makes no sense for that person just now.

    async def come(self, friend):
        if friend.tab:
            return
        tab = await self.new_tab(friend)
        if friend.kicked:
            with refused("KICKED"):
                await tab.join(friend.name, code=self.code)
            await self.host_sends(
                "unkick",
                lambda lobby: friend.kicked not in [each["id"] for each in lobby["kicked"]],
                playerId=friend.kicked,
            )
            friend.kicked = 0
        if friend.token and self.rng.random() < 0.5:
            await tab._enter("resume", token=friend.token)
        else:
            ways = [self.code.lower(), self.link, *await self.back_to_your_game(friend)]
            await tab.join(friend.name, code=self.rng.choice(ways))
        self.seated(friend, tab)

    async def back_to_your_game(self, friend):
        async def offered():
            yours = (await do(friend.browser.get, "/lobbies.json")).json()["yours"]
            return [each["code"] for each in yours] == [self.code] * bool(friend.seat)

        await eventually(offered, "the home page to know whose seat is held")
        return [self.code] * bool(friend.seat)

    async def drop(self, friend):
        if friend.tab and len(self.present) > 1:
            await friend.tab.close()
            friend.tab = None

    async def close_tab(self, friend):
        await self.drop(friend)
        friend.token = friend.token if friend.tab else ""

    async def leave(self, friend):
        if friend.tab and self.can_spare_one():
            await friend.tab.leave()
            friend.tab, friend.token, friend.seat = None, "", 0

    async def get_kicked(self, friend):
        host = await self.host()
        if friend.seat not in (0, host.seat, self.lobby["owner"]) and self.can_spare_one():
            host.tab.send("kick", playerId=friend.seat)
            await host.tab.until(lambda: friend.seat not in host.tab.players)
            friend.kicked, friend.tab, friend.token, friend.seat = friend.seat, None, "", 0

    def can_spare_one(self):
        return len(self.present) > 1 and sum(bool(each.seat) for each in self.friends) > 3

    async def sign_in(self, friend):
        if friend.account or not friend.tab or len(self.present) == 1:
            return
        await self.close_tab(friend)
        friend.name, friend.account = f"{friend.name[:2]}Account", True
        await do(lambda: User.objects.create_user(friend.name, password=PASSWORD))
        await do(friend.browser.sign_in, friend.name)
        await do(friend.browser.post, "/accounts/keep-games/", {"answer": "yes"})
        await self.come(friend)

    async def rename(self, friend):
        if friend.tab and not friend.account and self.lobby["phase"] != "ACTIVE":
            friend.name += "x"
            friend.tab.events.clear()
            friend.tab.send("rename", name=friend.name)
            assert (await friend.tab.event("joined", "error"))["name"] == friend.name

    async def play(self, _):
        for friend in self.present:
            friend.tab.steer(self.rng.uniform(-1, 1), self.rng.uniform(-1, 1))
        await self.settle()
        await self.skip(2)

    async def restart(self, _):
        present = self.present
        await self.site.worker.stop()
        await self.site.gateway.close()
        self.site.gateway = Gateway()
        await self.site.start_worker()
        for friend in present:
            await (tab := await self.new_tab(friend))._enter("resume", token=friend.token)
            self.seated(friend, tab)

    # What must be true after each of those.

    async def host(self):
        """Someone who is there has the powers, at the latest after half a minute."""
        if self.lobby["host"] not in [friend.seat for friend in self.present]:
            await self.skip(31)
        return self.holder(self.lobby["host"])

    async def host_sends(self, kind, shows, **fields):
        (host := await self.host()).tab.send(kind, **fields)
        await host.tab.until(lambda: shows(host.tab.lobby))
        await self.settle()

    async def check(self):
        await self.settle()
        for locked in True, False:
            await self.host_sends("options", lambda it, x=locked: it["locked"] == x, locked=locked)
        for friend in self.present:
            people = [it for it in friend.tab.players.values() if not it.get("bot")]
            assert len({each["name"] for each in people}) == len(people)
            held = {each.seat: each.name for each in self.friends if each.seat}
            assert held.items() <= {it["id"]: it["name"] for it in people}.items()
            assert all(each.get("away") for each in people if each["id"] not in held)
        if self.lobby["phase"] == "ACTIVE":
            for friend, seats in self.seats_in_match.items():
                seats |= {friend.seat} - {0}
                assert len(seats) <= 1, f"{friend.name} has two rows"
        elif results := self.lobby["results"]:
            await self.check_outcome(results)

    async def check_outcome(self, results):
        card = rows(results)
        for friend in self.present:
            assert rows(friend.tab.lobby["results"]) == card
        if self.checked.setdefault(results["key"], card) is not card:
            assert self.checked[results["key"]] == card
            return
        people = [each for each in results["standings"] if not each.get("bot")]
        assert {each["id"] for each in people} <= set().union(*self.seats_in_match.values())
        stored = Result.objects.filter(match__key=results["key"]).order_by("id")
        await eventually(stored.aexists, "the match to be stored")
        assert [(it.seat, it.score, it.place, bool(it.wins)) async for it in stored] == card
        owners = [each.player_id async for each in stored.filter(bot_name="")]
        assert len(set(owners)) == len(owners) == len(people)
        page = (await do(Client().get, f"/matches/{results['key']}")).text.split("<tbody>")[1]
        shown = re.findall(r'<tr(?! class="team")[^>]*>\s*<td>(\d+)', page)
        assert [int(place) for place in shown] == [place for _, _, place, _ in card]
        if self.lobby["hasReplay"]:
            replay = (await do(Client().get, f"/matches/{results['key']}/replay")).content
            texts = [data for kind, _, data in read_replay(replay) if kind is Kind.TEXT]
            assert rows(json.loads(texts[-1])["results"]) == card
        self.wins += sum("won" in each for each in people)
        assert sum(row["wins"] for row in self.lobby["evening"]) == self.wins
        assert len(self.lobby["evening"]) <= len(NAMES)

    async def go_on(self):
        """Each thing happens once, in any order. Most who go soon come back."""
        actions = [self.drop, self.close_tab, self.leave, self.get_kicked]
        actions += [self.sign_in, self.rename, self.play, self.restart]
        for action in self.rng.sample(actions, len(actions)):
            await action(self.rng.choice(self.present))
            await self.check()
            for friend in self.friends:
                if not friend.tab and self.rng.random() < 0.6:
                    await self.come(friend)
                    await self.check()


def rows(results):
    return [(it["id"], it["score"], it["place"], "won" in it) for it in results["standings"]]


@pytest.mark.parametrize("mode", site_catalog().modes)
async def test_seats_powers_and_outcomes_hold_through_an_evening(
    in_process, mode, monkeypatch, caplog
):
    cache.clear()
    monkeypatch.setattr(supervisor, "RENEW_SECONDS", 0.05)
    monkeypatch.setattr("lobbies.gateway.relay.SWEEPS_PER_SECOND", 50)
    evening = Evening(in_process, Random(f"{mode} {SEED}"))
    await evening.open(mode)
    for is_first in True, False:
        evening.seats_in_match = {friend: set() for friend in evening.friends}
        await evening.host_sends("start", lambda lobby: lobby["startsIn"] is not None)
        await evening.skip(3)
        await evening.check()
        if is_first:
            await evening.go_on()
        await evening.host_sends("end", lambda lobby: lobby["results"])
        await evening.check()
        if is_first:
            await evening.go_on()
    assert len(evening.checked) == 2
    assert not [record for record in caplog.records if record.exc_info]
