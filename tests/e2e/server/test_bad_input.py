"""Bad input over real sockets gets its refusal, and disturbs nobody else."""

import asyncio
import json
from contextlib import suppress

import pytest
import websockets

from tests.support.playing import browser_headers, frames
from tests.support.refusals import refused
from tests.support.tools import eventually

MALFORMED = {
    "": "truncated",
    "not json": "malformed",
    "[]": "object",
    '{"type":"dance"}': "dance",
    '{"type":"join","name":7}': "name",
    '{"type":"join","name":"\\ud800 and more"}': "surrogate",
    '{"type":"join","name":"Ada","mode":"chess"}': "race",
    '{"type":"join","name":"Ada","preset":"\\u0000"}': "preset",
    '{"type":"create","name":"Ada","settings":{"orbs":1}}': "orbs",
    '{"type":"create","name":"Ada","settings":{"orbCount":"many"}}': "orbCount",
    '{"type":"create","name":"Ada","settings":{"maxPlayers":101}}': "ORBGAME_MAX_PRIVATE_SEATS",
    '{"type":"kick","playerId":99999999999999999999}': "playerId",
    '{"type":"start"}': "Join a lobby",
    '{"type":"act","action":{"a":99999999999999999999}}': "too large",
    '{"type":"act","action":{"a":' + "[" * 20 + "]" * 20 + "}}": "nested",
    '{"type":"act","action":{"a":' + "[" * 1900 + "]" * 1900 + "}}": "",
    b"\x00": "length",
    b"\x00" * 100: "length",
}


@pytest.fixture
async def bystander(either, connect):
    """Whatever the test does, this player goes on getting frames."""
    client = await connect(either)
    await client.create("Bystander")
    yield client
    await frames(client, 3)
    assert "Traceback" not in either.log


async def test_malformed_messages_are_refused_with_the_cause(either, raw, bystander):
    socket = await raw(either)
    for message, cause in MALFORMED.items():
        answer = await socket.ask(message)
        assert answer["reason"] == "BAD_MESSAGE", message
        assert cause in answer["message"]
    joining = {"type": "join", "name": "Ada", "code": bystander.code}
    assert (await socket.ask(joining))["type"] == "joined"
    assert "already" in (await socket.ask(joining))["message"]


@pytest.mark.parametrize("message", ["x" * 4097, "é" * 2049, b"x" * 4097, "x" * 2**20], ids=len)
async def test_an_oversized_message_closes_the_socket(either, raw, bystander, message):
    socket = await raw(either)
    with suppress(websockets.ConnectionClosed):
        await socket.socket.send(message)
    reasons = [event["reason"] for event in await socket.closed()]
    assert reasons == (["BAD_MESSAGE"] if len(message) < 2**16 else [])


@pytest.mark.parametrize("message", ['{"type":"ping"}', b"\0\0\1\1\1"], ids=["text", "binary"])
async def test_a_flood_is_refused_and_then_cut_off(either, raw, bystander, message):
    socket = await raw(either)
    await socket.ask({"type": "join", "name": "Flood", "code": bystander.code})
    reading = asyncio.create_task(socket.closed())
    with suppress(websockets.ConnectionClosed):
        for _ in range(1000):
            await socket.socket.send(message)
    assert "RATE_LIMITED" in [event.get("reason") for event in await reading]
    await bystander.until(lambda: bystander.players.get(2, {}).get("away"))


@pytest.mark.parametrize(
    "options",
    [
        {"origin": "http://elsewhere.test"},
        {"origin": "http://localhost:1"},
        {"origin": "null"},
        {"path": "/ws/other"},
    ],
    ids=str,
)
async def test_a_socket_from_another_sites_page_is_refused(either, raw, options):
    with pytest.raises(websockets.InvalidStatus, match="403"):
        await raw(either, **options)
    assert await (await raw(either, origin=either.url)).ask('{"type":"ping"}', "pong")


async def test_a_socket_that_never_joins_is_closed(server, uvicorn_server, raw, connect):
    idle = [await raw(each) for each in (server, uvicorn_server)]
    player = await connect(server)
    await player.create("Ada")
    assert [await each.closed() for each in idle] == [[], []]
    await frames(player, 3)


async def test_a_client_that_does_not_echo_is_skipped_and_then_restarted_from_a_keyframe(
    either, raw
):
    socket = await raw(either)
    await socket.ask({"type": "create", "name": "Ada"})
    while len(data := await socket.socket.recv(decode=False)) != 6:  # until only a stamp comes
        pass
    assert await socket.ask('{"type":"ping"}', "pong", "state") == {"type": "pong"}
    await socket.socket.send(data[4:6])
    assert json.loads(await socket.socket.recv())["type"] == "state"
    assert (await socket.socket.recv())[0] & 0x80


async def test_limits_for_an_address_name_their_setting(site, connect):
    server = site.serve(ORBGAME_CLIENTS_PER_ADDRESS=4, ORBGAME_MAX_PRIVATE_SEATS=10)
    ada, bob, cy, dan = [await connect(server) for _ in range(4)]
    fifth = await connect(server)
    await eventually(lambda: not fifth.connected)
    with refused("RATE_LIMITED", "ORBGAME_CLIENTS_PER_ADDRESS"):
        await fifth.join("Eve")

    await ada.create("Ada")
    await bob.join("Bob", mode="arena")
    for door in (cy.create, cy.join):  # quick play would make a lobby, since the name is taken
        with refused("RATE_LIMITED", "too many lobbies open.*ORBGAME_CLIENTS_PER_ADDRESS"):
            await door("Bob", mode="arena")
    for reason in ("LOBBY_NOT_FOUND", "LOBBY_NOT_FOUND", "RATE_LIMITED"):
        with refused(reason):
            await cy.join("Cy", code="222222")
    await dan.join("Dan", code=ada.code)  # guessing has not locked the school out of its own

    async def joins_run_out():
        cy.send("resume", token="x")
        return "joins" in (await cy.event("error"))["message"]

    await eventually(joins_run_out)


async def test_a_guesser_cannot_tell_a_right_code_from_a_wrong_one(site, connect):
    server = site.serve(ORBGAME_CLIENTS_PER_ADDRESS=4, ORBGAME_TRUSTED_PROXIES="127.0.0.1")
    host, guesser, friend = [
        await connect(server, headers={"X-Forwarded-For": address})
        for address in ("198.51.100.1", "2001:db8::1", "198.51.100.2")
    ]
    await host.create("Ada")
    for _ in range(2):
        with refused("LOBBY_NOT_FOUND"):
            await guesser.watch("222222")
    same_house = await connect(server, headers={"X-Forwarded-For": "2001:db8::2"})
    for code in ("222222", host.code):
        with refused("RATE_LIMITED", "wrong codes"):
            await same_house.watch(code)
    await friend.join("Bob", code=host.code)


async def test_one_browser_cannot_use_up_its_schools_sockets(server, connect, raw):
    headers = await browser_headers(server)
    for _ in range(20):
        await connect(server, headers=headers)
    (error,) = await (await raw(server, additional_headers=headers)).closed()
    assert "Close a tab" in error["message"]
    await (await connect(server, headers=await browser_headers(server))).create("Ada")


async def test_one_browser_cannot_use_up_its_schools_lobbies(site, connect):
    server = site.serve()
    headers, classmate = await browser_headers(server), await browser_headers(server)
    with refused("RATE_LIMITED", "You have too many lobbies"):
        for _ in range(8):
            hog = await connect(server, headers=headers)
            await hog.create("", watch=True, settings={"maxPlayers": 100})
    await (await connect(server, headers=classmate)).create("Ada")
