import asyncio

import pytest

from lobbies.worker import diffs
from tests.support.playing import LONG_RACE, chase, frames, score, stand_still, start, stored
from tests.support.services import SilentRelay
from tests.support.tools import eventually


class Party:
    """People at play in all three kinds of game, spread over the web processes."""

    def __init__(self, site, connect):
        self.site, self._connect = site, connect

    async def begin(self, *webs):
        self.web = webs[-1]
        self.everyone = [await self._connect(webs[n % len(webs)]) for n in range(6)]
        self.ada, self.bob, self.cell, _, self.runner, _ = self.everyone
        games = [("race", LONG_RACE), ("arena", {"bots": 0}), ("maze", {})]
        self.hosts = self.everyone[::2]
        for host, guest, (mode, settings) in zip(
            self.hosts, self.everyone[1::2], games, strict=True
        ):
            await host.create("Host", mode=mode, settings=settings)
            await guest.join("Guest", code=host.code)
        await asyncio.gather(*map(start, self.hosts))
        await self.score_more()
        self.seats = [(each.code, each.player_id) for each in self.everyone]
        return self

    async def score_more(self):
        """Ada scores, which shows that steering works too. Returns her score."""
        goal = score(self.ada) + 1
        await chase(self.ada, lambda: score(self.ada) >= goal)
        await stand_still(self.ada)
        return score(self.ada)

    async def checkpointed(self):
        """Wait until a checkpoint holds Ada's score as it is now."""
        query = (
            "SELECT standings, records FROM lobbies_checkpoint "
            "LEFT JOIN lobbies_checkpointdiff USING (lobby_id) ORDER BY lobby_id LIMIT 1"
        )

        async def holds_it():
            ((fallback, records),) = await self.sql(query)
            diff = records and diffs.Diff(0, b"", records)
            scorecards = diffs.read_records(diffs.Base(b"", fallback, []), diff).fallback
            return scorecards and scorecards[0].results[0].score == score(self.ada)

        await eventually(holds_it, "a checkpoint")
        return score(self.ada)

    async def sql(self, statement):
        return await asyncio.to_thread(self.site.sql, statement)

    async def owners(self):
        return {owner for (owner,) in await self.sql("SELECT owner FROM lobbies_lobby")}

    def forget_events(self):
        for each in self.everyone:
            each.events.clear()

    async def restarted(self, *only):
        """Wait until everyone has had a new keyframe, since `forget_events`."""
        for each in only or self.everyone:
            await each.event("state")
        await self.ada.frame()

    async def check_play_goes_on(self):
        """Same seats, live steering, true counts, and each result stored once when it ends."""
        await self.score_more()
        await frames(self.cell, 3)
        assert [(each.code, each.player_id) for each in self.everyone] == self.seats
        assert all(each.connected and each.seated for each in self.everyone)
        assert {each.lobby["phase"] for each in self.everyone} == {"ACTIVE"}
        well = {"lobbies": 3, "activeLobbies": 3, "players": 6, "connected": 6}

        async def health_is_true():
            return await self.web.health() == well

        await eventually(health_is_true, "/health")
        for host in self.hosts:
            await self.check_stored(host, await self.end(host))

    async def end(self, host):
        host.send("end")
        return await host.until(lambda: host.lobby["results"])

    async def check_stored(self, host, results):
        shown = {row["id"]: row["score"] for row in results["standings"]}
        assert await stored(self.site, results["key"]) == shown
        if host is self.ada:
            assert sum(shown.values()) + len(host.world.orbs) == LONG_RACE["orbCount"]


@pytest.fixture
def party(site, connect):
    return Party(site, connect)


@pytest.fixture
def relay(redis):
    relay = SilentRelay(redis)
    yield relay
    relay.close()
