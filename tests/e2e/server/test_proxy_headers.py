"""Requests as proxies and tunnels send them, and what the log tells whoever set those up."""

import pytest
import requests
import websockets

from accounts.moderation import addresses
from tests.support.tools import eventually

URL = "https://play.test"


@pytest.fixture(scope="module")
def public(new_site):
    """Set up as the manual says for Fly.io."""
    site = new_site(
        ORBGAME_URL=URL,
        ORBGAME_TRUSTED_PROXIES="private",
        ORBGAME_CLIENT_IP_HEADER="Fly-Client-IP",
        ORBGAME_GITHUB_CLIENT_ID="id",
        ORBGAME_GITHUB_SECRET="secret",
    )
    yield site.serve()
    site.close()


def ask(server, path, headers, method="GET"):
    with requests.Session() as http:
        http.trust_env = False
        return http.request(method, server.url + path, headers=headers, allow_redirects=False)


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "upstream"])
def test_sign_in_returns_to_the_public_address_though_the_proxy_rewrote_the_host(public, host):
    token = "c" * 32
    headers = {"Host": host, "Origin": URL, "X-CSRFToken": token}
    headers["Cookie"] = f"{public.site.cookie('csrf')}={token}"
    answer = ask(public, "/accounts/github/login/", headers, "POST")
    assert "redirect_uri=https%3A%2F%2Fplay.test%2Faccounts" in answer.headers["Location"]


async def test_a_player_keeps_the_address_in_the_named_header(public, raw):
    headers = {"X-Forwarded-For": "198.51.100.7, 192.0.2.1", "Fly-Client-IP": "198.51.100.7"}
    socket = await raw(public, origin=URL, additional_headers=headers)
    assert (await socket.ask({"type": "create", "name": "Ada"}))["type"] == "joined"
    ((packed,),) = await eventually(lambda: public.site.sql("SELECT address FROM accounts_player"))
    assert addresses.unpack(packed) == "198.51.100.7"
    assert "ORBGAME_CLIENT_IP_HEADER" not in public.log
    await raw(public, origin=URL)
    assert "A socket came with no Fly-Client-IP header" in public.log


def test_only_a_browser_on_plain_http_is_redirected_whatever_a_tunnel_says(public):
    program = {"X-Forwarded-Proto": "http"}
    browser = program | {"Upgrade-Insecure-Requests": "1"}
    moved = ask(public, "/accounts/login/?next=/", browser)
    assert (moved.status_code, moved.headers["Location"]) == (307, f"{URL}/accounts/login/?next=/")
    (cookie,) = moved.cookies
    assert cookie.secure
    old_safari = browser | {"Cookie": f"{cookie.name}={cookie.value}"}
    for over_https in (program, browser | {"Sec-Fetch-Mode": "navigate"}, old_safari):
        page = ask(public, "/", over_https)
        assert page.status_code == 200
        assert page.headers["Strict-Transport-Security"] == "max-age=31536000"


async def test_with_nothing_set_each_fault_gets_one_line_that_names_our_setting(site, raw):
    server = site.serve("--no-worker")
    before = len(server.log)
    for _ in range(3):
        status, text = await server.get("/", Host="play.test")
        assert (status, b"ORBGAME_URL" in text) == (400, True)
        with pytest.raises(websockets.InvalidStatus):  # the proxy has rewritten the host
            await raw(server, origin=URL)
        await server.get("/ws/play")  # the proxy has dropped the upgrade
    assert (await server.get("/metrics", Host="any.test"))[0] == 401  # not refused for its host
    host, origin, upgrade = server.log[before:].splitlines()
    assert "'play.test' was refused. If that is this site, set ORBGAME_URL" in host
    assert f"'{URL}'" in origin
    assert "set ORBGAME_URL" in origin
    assert "pass on WebSocket upgrades" in upgrade
