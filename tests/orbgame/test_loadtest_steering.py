import asyncio
from unittest.mock import AsyncMock, Mock

import pytest

from orbgame import loadtest
from tests.support.simulated import clock, simulated, stall


@pytest.mark.parametrize("busy_seconds", [0.001, 0.02])
@simulated
async def test_players_steer_ten_times_a_second_however_busy_the_driver(monkeypatch, busy_seconds):
    monkeypatch.setattr(loadtest, "monotonic", clock)
    crowd, until = loadtest.Crowd("http://localhost"), clock() + 10
    crowd.players = [Mock(__aexit__=AsyncMock()) for _ in range(30)]
    while clock() < until:
        stall(busy_seconds)
        await asyncio.sleep(0)
    await crowd.leave()
    assert {player.wander.call_count for player in crowd.players} <= {99, 100, 101}
