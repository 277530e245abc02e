"""What `serve` does below the application, spoken byte by byte to both servers."""

import asyncio
import json
import struct
from contextlib import suppress

import pytest

from orbgame.server.limits import MAX_BODY_BYTES

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
OPENING = (
    "GET /ws/play HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
ASK = b'{"type":"ping"}'


def frame(kind, data=b"", *, last=True, reserved=0):
    """Masked with zeros."""
    first, size = last << 7 | reserved << 4 | kind, len(data)
    if size < 126:
        return struct.pack("!BB4x", first, 0x80 | size) + data
    layout, mark = ("!BBH4x", 0xFE) if size < 65536 else ("!BBQ4x", 0xFF)
    return struct.pack(layout, first, mark, size) + data


class Peer:
    async def open(self, server, opening=OPENING):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", server.port)
        self.writer.write(opening.encode())
        self.head = await self.reader.readuntil(b"\r\n\r\n")
        self.status = int(self.head.split()[1])
        return self

    async def next(self, *kinds):
        while True:
            first, size = await self.reader.readexactly(2)
            if size == 126:
                size = int.from_bytes(await self.reader.readexactly(2))
            data = await self.reader.readexactly(size)
            if first & 0xF in kinds:
                return data

    async def close_code(self):
        return int.from_bytes((await self.next(CLOSE))[:2])

    async def rest(self):
        """All that comes until the server hangs up."""
        try:
            return await self.reader.read()
        except ConnectionResetError:
            return b""


@pytest.fixture(scope="module")
def servers(new_site):
    sites = {name: new_site() for name in ("daphne", "uvicorn")}
    yield [site.serve("--server", name, "--no-worker") for name, site in sites.items()]
    for site in sites.values():
        site.close()


@pytest.fixture
async def peers(servers):
    """`await peers()` opens a socket on each server. No peer may put an error in a log."""
    opened = []

    async def peers(opening=OPENING):
        opened.extend(new := [await Peer().open(server, opening) for server in servers])
        return new

    yield peers
    for peer in opened:
        peer.writer.close()
    assert [server.log for server in servers if "ERROR" in server.log] == []


async def test_fragments_make_one_message_even_around_a_ping_or_inside_a_letter(peers):
    message = '{"type":"ping","x":"é"}'.encode()
    for peer in await peers():
        peer.writer.write(frame(TEXT, message[:-3], last=False) + frame(PING, b"there?"))
        assert await peer.next(PONG) == b"there?"
        peer.writer.write(frame(CONTINUATION, message[-3:]))
        assert json.loads(await peer.next(TEXT)) == {"type": "pong"}
        peer.writer.write(frame(BINARY, b"\0", last=False) + frame(CONTINUATION, b"\0"))
        peer.writer.write(frame(TEXT, ASK))  # one byte alone would have been refused first
        assert json.loads(await peer.next(TEXT)) == {"type": "pong"}


FAULTS = {
    "text that is not UTF-8": (frame(TEXT, b"\xff"), 1007),
    "a continuation of nothing": (frame(CONTINUATION, b"x"), 1002),
    "a message inside another": (frame(TEXT, last=False) + frame(BINARY, b"xx"), 1002),
    "a reserved bit": (frame(BINARY, b"xx", reserved=4), 1002),
    "an unknown kind of frame": (frame(3), 1002),
    "a frame with no mask": (b"\x82\x02xx", 1002),
    "a frame that promises too much": (frame(BINARY, bytes(70_000))[:14], 1009),
    "fragments that add up to too much": (
        frame(BINARY, bytes(40_000), last=False) + frame(CONTINUATION, bytes(40_000), last=False),
        1009,
    ),
    "endless empty fragments": (
        frame(TEXT, last=False) + frame(CONTINUATION, last=False) * 20_000,
        1008,
    ),
    "a flood of pings": (frame(PING, b"x") * 20_000, 1008),
}


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_fault_in_the_framing_closes_the_socket_with_its_code(peers, fault):
    data, code = FAULTS[fault]
    for peer in await peers():
        peer.writer.write(data)
        assert await peer.close_code() == code


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        (b"", 1000),
        (b"\x03", 1002),
        *((code.to_bytes(2), code) for code in (1000, 1001, 1003, 1007, 1014, 3000, 4999)),
        *((code.to_bytes(2), 1002) for code in (0, 999, 1004, 1005, 1006, 1015, 2999, 5000, 65535)),
    ],
)
async def test_a_peers_close_is_answered_and_the_server_hangs_up(peers, said, answer):
    for peer in await peers():
        peer.writer.write(frame(CLOSE, said))
        assert await peer.close_code() == answer
        assert await peer.rest() == b""


async def test_a_closed_socket_goes_away_though_its_peer_talks_on_and_never_answers(peers):
    async def talk_on(peer):
        peer.writer.write(frame(TEXT, bytes(5000)))
        assert await peer.close_code() == 4009
        rest = asyncio.create_task(peer.rest())
        while not rest.done():
            peer.writer.write(frame(TEXT, ASK))
            await asyncio.wait([rest], timeout=0.2)
        assert rest.result() == b""

    await asyncio.gather(*map(talk_on, await peers()))


async def test_a_silent_peer_is_pinged_and_dropped_while_one_that_answers_stays(peers):
    async def answer(peer):
        await peer.next(PING)
        peer.writer.write(frame(PONG))
        await peer.next(PING)
        peer.writer.write(frame(PONG))

    answering, silent = await peers(), await peers()
    await asyncio.gather(*map(answer, answering))
    for peer in silent:
        assert await peer.rest() == bytes([0x80 | PING, 0])
    for peer in answering:
        peer.writer.write(frame(TEXT, ASK))
        assert json.loads(await peer.next(TEXT)) == {"type": "pong"}


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ("/ws/play", "/ws/other", 403),
        ("Host:", "Origin: http://elsewhere.test\r\nHost:", 403),
        ("Version: 13", "Version: 99", 400),
        ("Sec-WebSocket-Key", "Other", 400),
        ("AAAA==", "==", 400),
    ],
)
async def test_a_bad_opening_gets_a_status_and_no_socket(peers, before, after, status):
    for peer in await peers(OPENING.replace(before, after)):
        assert peer.status == status
        assert b"Sec-WebSocket-Version: 13" in peer.head
        await peer.rest()


WORDINGS = {
    "Firefox's": ("Connection: Upgrade", "Connection: keep-alive, Upgrade"),
    "a list with empty items": ("Connection: Upgrade", "Connection: ,upgrade ,\tkeep-alive,"),
    "Connection twice": ("Connection: Upgrade", "Connection: Upgrade\r\nConnection: keep-alive"),
    "a list of protocols": ("Upgrade: websocket", "Upgrade: other/2, websocket"),
    "Upgrade thrice": ("Upgrade: websocket", "Upgrade: a\r\nUpgrade: websocket\r\nUpgrade: b"),
    "any case": ("Upgrade: websocket\r\nConnection", "UPGRADE: WebSocket\r\nconnection"),
    "padding": ("Version: 13", "Version:\t13 "),
    "extensions": ("Host:", "Sec-WebSocket-Extensions: permessage-deflate; a=1, b\r\nHost:"),
    "subprotocols": ("Host:", "Sec-WebSocket-Protocol: a, b\r\nSec-WebSocket-Protocol: c\r\nHost:"),
    "an absolute target": ("/ws/play", "http://localhost/ws/play?from=x"),
    "an escaped target": ("/ws/play", "/ws/%70lay"),
    "an origin in capitals": ("Host:", "Origin: HTTP://LOCALHOST\r\nHost:"),
    "an empty body": ("Host:", "Content-Length: 0\r\nHost:"),
    "large cookies": ("Host:", f"Cookie: a={'b' * 12_000}\r\nHost:"),
    "many headers": ("Host:", "".join(f"X-{number}: é\r\n" for number in range(200)) + "Host:"),
}


@pytest.mark.parametrize("wording", WORDINGS)
async def test_every_opening_that_the_rfc_allows_is_accepted(peers, wording):
    for peer in await peers(OPENING.replace(*WORDINGS[wording])):
        assert peer.status == 101
        assert b"Sec-WebSocket-Accept: ICX+Yqv66kxgM0FcWaLWlFLwTAI=" in peer.head
        assert b"Extensions" not in peer.head
        assert b"Protocol:" not in peer.head
        peer.writer.write(frame(TEXT, ASK))
        assert json.loads(await peer.next(TEXT)) == {"type": "pong"}


async def test_a_connection_that_has_served_a_page_can_become_a_socket(peers):
    for peer in await peers("HEAD /static/main.js HTTP/1.1\r\nHost: localhost\r\n\r\n"):
        peer.writer.write(OPENING.encode())
        assert b" 101 " in await peer.reader.readuntil(b"\r\n\r\n")


POST = "POST /accounts/login/ HTTP/1.1\r\nHost: localhost\r\n"
FULL = "a" * MAX_BODY_BYTES
CHUNKED = f"{POST}Transfer-Encoding: chunked\r\n\r\n{MAX_BODY_BYTES:x}\r\n{FULL}\r\n"
BODIES = {  # those over the limit never end, so an answer shows that nobody waited for the rest
    "declared, over": (f"{POST}Content-Length: {MAX_BODY_BYTES + 1}\r\n\r\n", 413),
    "asking first": (f"{POST}Content-Length: 400000000\r\nExpect: 100-continue\r\n\r\n", 413),
    "chunked, over": (f"{CHUNKED}1\r\na\r\n", 413),
    "declared, at": (f"{POST}Content-Length: {MAX_BODY_BYTES}\r\n\r\n{FULL}", 403),
    "chunked, at": (f"{CHUNKED}0\r\n\r\n", 403),  # from the view: it has no CSRF token
}


@pytest.mark.parametrize("body", BODIES)
async def test_a_body_is_refused_as_soon_as_it_is_known_to_be_over_the_limit(peers, body):
    request, status = BODIES[body]
    for peer in await peers(request):
        assert peer.status == status
        if status == 413:
            assert await peer.rest() == b"A request's body can have at most 1 MiB.\n"


async def test_a_header_with_no_end_is_cut_off(servers):
    for server in servers:
        peer = Peer()
        peer.reader, peer.writer = await asyncio.open_connection("127.0.0.1", server.port)
        peer.writer.write(f"{POST}Cookie: {'a' * 3 * MAX_BODY_BYTES}".encode())
        with suppress(BrokenPipeError):
            assert b" 200 " not in await peer.rest()
        peer.writer.close()


@pytest.mark.parametrize("name", ["daphne", "uvicorn"])
async def test_a_stopping_server_says_that_it_is_restarting(site, name):
    server = site.serve("--server", name, "--no-worker")
    peer = await Peer().open(server)
    assert await asyncio.to_thread(server.stop) == 0
    assert await peer.close_code() == 1012
    assert "Traceback" not in server.log
    peer.writer.close()
