"""Sessions and their relay, against a runner whose every word the test writes."""

import functools
import json
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from engine.lobby import Membership, Person, commands
from engine.phrases import Phrase
from lobbies import directory
from lobbies.gateway import tokens
from lobbies.gateway.handshake import Handshake
from lobbies.gateway.joining import Joining
from lobbies.gateway.limits import Limits
from lobbies.gateway.relay import Relay
from lobbies.gateway.session import Session, State
from lobbies.transport import messages as m
from lobbies.transport.layer_client import LayerClient
from tests.support.simulated import clock, elapse, simulated
from tests.support.transport import RecordingTransport

LOBBY = 7


class Script:
    """A web process's gateway, and the other end of its layer."""

    def __init__(self):
        self.is_open, self.mismatch, self.heard, self.epoch, self.number = True, "", [], 1, 0
        self.relay, self.limits = Relay(self, clock), Limits()
        self.layer = LayerClient(m.lobby_group(LOBBY), m.ToWorker, self.heard.append, clock)
        self.layer.set_member(m.worker_group("w"), True)

    async def run(self, query, *_):
        """As the relay's database."""
        return {directory.still_open: {LOBBY} if self.is_open else set()}.get(query, self.mismatch)

    def write_soon(self, work):
        """There is no database."""

    def take(self, kind):
        found = [each for each in self.heard if isinstance(each, kind)]
        self.heard[:] = [each for each in self.heard if each not in found]
        return found

    def requests(self):
        return [request for batch in self.take(m.RequestBatch) for request in batch.requests]

    async def update(self, step=None, frames=(), **control):
        self.number += 1
        update = m.LobbyUpdate(LOBBY, self.epoch, self.number, step, frames=list(frames))
        update.control = m.Control(**control)
        self.layer.send(m.relay_group(self.relay.requests.relay), m.UpdateBatch("w", [update]))
        await elapse()

    async def accept(self, player=1):
        request = self.requests()[-1]
        membership = Membership(player, "Ada", False, None, "race", {}, 1, 1)
        await self.update(replies=[m.Reply(request.number, None, membership, "ABC234", 5)])
        await self.update(1, state=b'{"type":"state"}', keyframes=[(request.connection, b"k", [])])
        return request

    def connect(self, cookie=None):
        session = Session(self, RecordingTransport(), Handshake("192.0.2.1", cookie, "http://site"))
        session.open()
        session.seen = session.connection.transport
        return session

    async def seated(self, token=None, cookie=None):
        session = self.connect(cookie)
        await send(session, "resume", token=token or tokens.mint(LOBBY))
        await self.accept()
        return session


async def send(session, kind, **fields):
    session.on_text(json.dumps({"type": kind, **fields}).encode())
    await elapse()


def scripted(test):
    """Its first argument is a `Script`."""

    @simulated
    @functools.wraps(test)
    async def run(script, **fixtures):
        await test(script := Script(), **fixtures)
        await script.relay.close()
        await script.layer.close()

    return run


@pytest.fixture
def script(monkeypatch):
    """Finds anyone and any code with no database. `scripted` makes the script, on its own loop."""
    monkeypatch.setattr(Joining, "_person", AsyncMock(return_value=Person("Ada")))
    monkeypatch.setattr(Joining, "_find", AsyncMock(return_value=SimpleNamespace(id=LOBBY)))


@scripted
async def test_joined_comes_before_the_keyframe_and_deltas_only_after_it(script):
    ada = script.connect()
    await send(ada, "join", name="Ada", code="ABC234")
    await script.update(0, [(b"too early", None)])
    await script.accept()
    await script.update(2, [(b"for all", None), (b"for another", [99])])
    assert (ada.seen.said, ada.seen.payloads) == (["joined", "state"], [b"k", b"for all"])


@scripted
async def test_only_the_newest_steering_of_each_socket_is_sent_in_one_batch(script):
    ada, bob = await script.seated(), await script.seated()
    for session, number in (ada, 1), (bob, 1), (ada, 2):
        session.on_binary(bytes([0, 0, number, number]))
    await elapse(0.011)
    (batch,) = script.take(m.SteeringBatch)
    assert batch.lobbies == {LOBBY: [(1, 2, b"\2"), (2, 1, b"\1")]}


@scripted
async def test_steering_numbers_keep_rising_as_the_clients_wrap_around(script):
    ada = await script.seated()
    for number in 200, 255, 1, 200:
        ada.on_binary(bytes([0, 0, number]))
        await elapse(0.011)
    counts = [batch.lobbies[LOBBY][0][1] for batch in script.take(m.SteeringBatch)]
    assert counts == [200, 255, 256 + 1, 256 + 200]


@scripted
async def test_a_heartbeat_each_second_lists_every_connection_with_its_steering(script):
    ada = await script.seated()
    ada.on_binary(b"\0\0\3x")
    await elapse(3)
    assert [each.connections for each in script.take(m.Heartbeat)] == [[(1, 3, b"x")]] * 3


@scripted
async def test_a_sleeping_lobby_gets_a_heartbeat_every_five_seconds_until_someone_steers(script):
    ada, script.is_open = await script.seated(), False  # so that doubting it would unseat Ada
    for _ in range(4):
        await script.update(asleep=True)
        await elapse(5)
    assert (len(script.take(m.Heartbeat)), ada.state) == (4, State.INSIDE)
    await script.update(asleep=True)
    ada.on_binary(b"\0\0\1x")
    await elapse(0.3)
    assert [each.connections for each in script.take(m.Heartbeat)] == [[(1, 1, b"x")]]
    await elapse(8)
    assert ada.seen.said[-1] == "GAME_NOT_ACTIVE"


@scripted
async def test_a_page_that_has_stopped_is_left_out_of_heartbeats_until_it_runs_again(script):
    page = await script.seated(cookie="a browser's")
    await script.seated()

    async def listed_after(seconds):
        await elapse(seconds)
        return [connection for connection, _, _ in script.take(m.Heartbeat)[-1].connections]

    for _ in range(8):  # in a game where nothing moves
        page.on_binary(page.seen.stamp.to_bytes(2, "little"))
        assert await listed_after(1) == [1, 2]
    assert await listed_after(10) == [2]
    page.on_binary(page.seen.stamp.to_bytes(2, "little"))
    assert await listed_after(0.3) == [1, 2]


@scripted
async def test_after_a_lost_update_no_delta_is_sent_until_a_keyframe(script):
    ada = await script.seated()
    script.number += 1
    await script.update(3, [(b"after the gap", None)])
    await elapse(0.25)
    assert ada.seen.payloads == [b"k"]
    assert script.take(m.Heartbeat)[0].need_keyframes == [1]


@scripted
async def test_a_command_does_not_overtake_a_lost_one(script):
    ada = await script.seated()
    await send(ada, "options", locked=True)
    script.requests()  # lost
    await send(ada, "options", locked=False)
    assert [each.command.locked for each in script.requests()] == [True, False]


@scripted
async def test_a_join_that_is_never_answered_is_given_up_and_undone(script):
    ada = script.connect()
    await send(ada, "join", name="Ada", code="ABC234")
    await elapse(3.9)
    assert ada.seen.said == []
    assert len(script.requests()) > 10
    await elapse(0.5)
    assert (ada.seen.said, ada.state) == (["TRY_AGAIN"], State.OUTSIDE)
    assert script.requests()[-1].command == commands.Withdraw()


@scripted
async def test_a_socket_that_closes_before_its_join_is_answered_leaves_no_ghost(script):
    ada = script.connect()
    await send(ada, "join", name="Ada", code="ABC234")
    join = script.heard[0].requests[0]
    ada.on_socket_closed()
    await script.accept()
    await elapse(1)
    assert {(it.actor, type(it.command)) for it in script.requests()} == {
        (join.actor, commands.Withdraw)
    }
    assert ada.seen.said == []


@scripted
async def test_a_new_epoch_repeats_the_join_and_the_old_one_is_no_longer_heard(script):
    ada = await script.seated()
    script.epoch = 2
    await script.update()
    repeated = await script.accept()
    script.epoch = 1
    await script.update(9, [(b"deposed", None)])
    assert (repeated.command, repeated.generation) == (commands.Resume(new_socket=False), 5)
    assert (ada.seen.said, ada.seen.payloads) == (["joined", "state", "moved", "state"], [b"k"] * 2)


@scripted
async def test_a_player_whose_join_was_rolled_back_is_told_their_new_id(script):
    ada = await script.seated()
    await script.update(unknown_connections=[1])
    await script.accept(player=1001)
    assert [each["playerId"] for each in ada.seen.events if "playerId" in each] == [1, 1001]


@scripted
async def test_a_silent_lobby_is_waited_for_until_the_directory_says_it_has_closed(script, caplog):
    ada, script.mismatch = await script.seated(), "Another version."
    await elapse(4)
    assert (ada.state, caplog.messages) == (State.INSIDE, ["Another version."])
    script.is_open = False
    await elapse(0.3)
    assert ada.seen.events[-1].items() >= {"reason": "GAME_NOT_ACTIVE", "unseated": True}.items()


@scripted
async def test_a_socket_is_closed_after_two_checks_in_no_lobby(script):
    outside, inside = script.connect(), await script.seated()
    await elapse(19)
    assert outside.seen.closed is None
    await elapse(2)
    assert (outside.seen.closed, inside.seen.closed) == (1000, None)
    assert script.relay.stats.sockets == 1


@scripted
async def test_at_an_addresss_limit_a_resume_replaces_its_own_old_socket(script):
    script.limits.clients, token = 2, tokens.mint(LOBBY)
    bob, dead = await script.seated(), await script.seated(token)
    back = await script.seated(token)
    assert (back.state, bob.state, dead.state) == (State.INSIDE, State.INSIDE, State.CLOSED)
    assert (dead.seen.said[-1], script.relay.stats.sockets) == ("DISPLACED", 2)


@scripted
async def test_at_an_addresss_limit_a_displaced_socket_makes_room_for_anyone(script):
    script.limits.clients = 1
    displaced = await script.seated()
    await script.update(removed=[(1, "DISPLACED", Phrase(""))])
    assert displaced.seen.closed is None
    assert (script.connect().state, displaced.state) == (State.OUTSIDE, State.CLOSED)


@scripted
async def test_past_an_addresss_limit_nothing_else_gets_in_and_few_may_wait(script):
    script.limits.clients = 3
    inside = [await script.seated() for _ in range(3)]
    joining, stranger, silent, one_too_many = (script.connect() for _ in range(4))
    assert (silent.state, one_too_many.state) == (State.OVER_LIMIT, State.CLOSED)
    await send(joining, "join", name="Eve")
    await send(stranger, "resume", token=tokens.mint(LOBBY))
    await elapse(3)
    for refused in joining, stranger, silent, one_too_many:
        assert (refused.seen.said, refused.seen.closed) == (["RATE_LIMITED"], 4008)
    for session in inside:
        assert session.state is State.INSIDE
        session.on_socket_closed()
    assert script.limits._sockets == {}
