"""The admin's actions on a real server: who may, what players see, and what the admin is told."""

import asyncio
import html
import re

import pytest

from engine.refusals import Refusal
from tests.support.admin import (
    LOBBIES,
    PRESETS,
    WORKERS,
    Visitor,
    lobby_path,
    preset_path,
    sign_in,
)
from tests.support.tools import eventually

VIEWING = ["view_lobby", "view_preset", "view_worker"]
POWERS = [
    *(f"{verb}_lobby" for verb in ("add", "start", "end", "close", "kick", "announce")),
    *("add_ban", "drain_worker", "add_preset", "change_preset", "delete_preset"),
]
STAFF = {f"only {power}": [power, *VIEWING] for power in POWERS}
STAFF |= {f"no {power}": [*{*POWERS, *VIEWING} - {power}] for power in POWERS}
STAFF |= {"Boss": "all", "Pat": None, "Intern": []}


@pytest.fixture(scope="module")
def server(new_site):
    site = new_site(ORBGAME_MAX_PRIVATE_SEATS=20)
    server = site.serve("--server", "uvicorn")
    server.fetch("/")  # which ships the presets
    server.sessions = sign_in(site, **STAFF)
    yield server
    site.close()


@pytest.fixture
def be(server):
    return lambda name: Visitor(server, server.sessions[name])


@pytest.fixture
def party(server, connect):
    async def party(**what):
        """Ann, who hosts, Bob, and their lobby's address in the admin."""
        ann, bob = await connect(server), await connect(server)
        await ann.create("Ann", **what)
        await bob.join("<i>Bob</i>", code=ann.code)
        return ann, bob, lobby_path(server.site, ann.code)

    return party


async def unseated(client):
    await client.until(lambda: not client.seated)
    return await client.event("error")


async def phase(server, client, wanted):
    await client.until(lambda: client.lobby["phase"] == wanted)
    query = f"SELECT 1 FROM lobbies_lobby WHERE code = '{client.code}' AND phase = '{wanted}'"
    await eventually(lambda: server.site.sql(query))


async def history(be):
    return html.unescape(await be("Boss").read("/admin/admin/logentry/"))


async def test_nobody_gets_a_page_or_an_action_without_its_permission(server, be, party):
    ann, bob, lobby = await party()
    sql = server.site.sql
    ((worker,),) = sql("SELECT id FROM lobbies_worker")
    ((record,),) = sql("SELECT max(id) FROM accounts_player WHERE name = 'Ann'")
    preset = preset_path(server.site, "arena-at-60-hz")
    buttons = {
        f"{lobby}start/": "start_lobby",
        f"{lobby}end/": "end_lobby",
        f"{lobby}close/": "close_lobby",
        f"{lobby}kick/{bob.player_id}/": "kick_lobby",
        f"{WORKERS}{worker}/drain/": "drain_worker",
        f"{WORKERS}{worker}/undrain/": "drain_worker",
    }
    actions = buttons | {
        f"{LOBBIES}add/": "add_lobby",
        f"{LOBBIES}announce/": "announce_lobby",
        f"{lobby}announce/": "announce_lobby",
        f"{lobby}ban/{record}/": "add_ban",
        f"{PRESETS}add/?mode=race": "add_preset",
        preset: "change_preset",
        preset.replace("change", "delete"): "delete_preset",
    }
    pages = [LOBBIES, f"{lobby}change/", f"{lobby}history/", PRESETS, f"{PRESETS}add/", WORKERS]
    pages += [f"{WORKERS}{worker}/change/", "/admin/admin/logentry/"]
    data = {"message": "Hi", "reason": "Rude", "length": 1, "preset": "race", "post": "yes"}
    data |= {"title": "Mine", "slug": "mine"}
    logged = sql("SELECT count(*) FROM django_admin_log")

    async def answer(who, method, path):
        sent = {"data": data} if method == "POST" else {}
        response = await who.request(method, path, allow_redirects=False, **sent)
        return response.status_code, response.headers.get("Location", "").partition("?")[0]

    visitor, guest = Visitor(server), Visitor(server)
    await guest.read("/")
    for method, path in [("GET", p) for p in [*pages, *actions]] + [("POST", p) for p in actions]:
        for outsider in (visitor, guest, be("Pat")):
            assert await answer(outsider, method, path) == (302, "/admin/login/"), path
        refused = 405 if method == "GET" and path in buttons else 403
        assert await answer(be("Intern"), method, path) == (refused, ""), path
    for path, power in actions.items():
        assert await answer(be(f"no {power}"), "POST", path) == (403, ""), path
        shown = 405 if path in buttons else 200
        assert await answer(be(f"only {power}"), "GET", path) == (shown, ""), path
        forged = be("Boss")
        del forged.http.headers["X-CSRFToken"]
        assert await answer(forged, "POST", path) == (403, ""), path
    for path in pages:
        await be("Boss").read(path)

    await bob.frame()
    assert (ann.seated, ann.lobby["phase"]) == (True, "WAITING")
    assert sql("SELECT count(*) FROM django_admin_log") == logged
    assert "formaction" not in await be("only add_preset").read(f"{lobby}change/")
    assert "formaction" not in await be("only add_preset").read(WORKERS)
    assert "snapshotRate 60" in await be("only add_ban").read(preset)


async def test_a_created_lobby_is_larger_than_a_players_and_outlasts_its_players(
    server, be, connect
):
    admin, ann = be("only add_lobby"), await connect(server)
    with pytest.raises(Refusal, match="at most 20"):
        await ann.create("Ann", settings={"maxPlayers": 200})
    assert "from 1 to 250" in await admin.do(f"{LOBBIES}add/", preset="race", seats=251)
    said = await admin.do(f"{LOBBIES}add/", preset="race", seats=200)
    code = re.match(r"success: Created private lobby (\w+)", said)[1]
    assert f"/play/{code}?watch=1" in admin.page.text
    await ann.join("Ann", code=code)
    assert (ann.lobby["maxPlayers"], ann.lobby["public"]) == (200, False)
    await ann.leave()
    await ann.watch(code)
    assert f"Created private lobby {code}" in await history(be)


async def test_quick_play_finds_a_public_lobby_that_an_admin_made(server, be, connect):
    said = await be("only add_lobby").do(f"{LOBBIES}add/", preset="maze", public="on")
    await (ann := await connect(server)).join("Ann", mode="maze")
    assert said.startswith(f"success: Created public lobby {ann.code}")


async def test_an_admin_starts_and_ends_a_match_and_is_told_when_there_is_none(server, be, party):
    ann, _, lobby = await party()
    starter, ender = be("only start_lobby"), be("only end_lobby")
    assert (await ender.do(f"{lobby}end/")).startswith("error: Could not end")
    assert await starter.do(f"{lobby}start/") == f"success: Started the countdown in {ann.code}."
    await phase(server, ann, "ACTIVE")
    assert (await starter.do(f"{lobby}start/")).startswith("error: Could not start")
    assert await ender.do(f"{lobby}end/") == f"success: Ended the match in {ann.code}."
    await phase(server, ann, "FINISHED")
    assert f"Ended the match in {ann.code}" in await history(be)


async def test_a_lobbys_refusal_is_passed_on(be, party):
    *_, lobby = await party(mode="impostor")
    said = await be("Boss").do(f"{lobby}start/")
    assert re.fullmatch(r"error: Could not start .* needs at least 3 players\.", said)


async def test_a_kick_removes_one_player_and_leaves_no_name_in_the_history(be, party):
    ann, bob, lobby = await party()
    admin, kick = be("only kick_lobby"), f"{lobby}kick/{bob.player_id}/"
    page = await admin.read(f"{lobby}change/")
    assert (kick in page, "&lt;i&gt;Bob" in page, "<i>Bob" in page) == (True, True, False)
    found = await admin.read(f"{lobby}change/?q=+BOB")
    assert (kick in found, "<bdi>Ann" in found) == (True, False)

    assert await admin.do(kick) == f"success: Kicked player {bob.player_id} from {ann.code}."
    assert (await unseated(bob))["reason"] == "KICKED"
    assert "not in this lobby" in await admin.do(kick)
    await ann.frame()
    assert f"Kicked player {bob.player_id} from {ann.code}" in await history(be)
    assert "Bob" not in await history(be)


@pytest.mark.parametrize("company", ["with others", "alone", "gone by then"])
async def test_a_ban_ends_play_and_keeps_the_player_out(server, be, connect, company):
    admin, browser = be("only add_ban"), Visitor(server)
    await browser.read("/")
    await (cat := await connect(server, headers=browser.headers)).create("Cat")
    if company == "with others":
        await (await connect(server)).join("Dan", code=cat.code)
    page = await admin.read(f"{lobby_path(server.site, cat.code)}change/")
    ban = re.search(r'href="([^"]*/ban/\d+/)"', page)[1]
    assert "required" in await admin.do(ban, reason=" ", length=24)
    if company == "gone by then":
        await cat.leave()
    assert re.match(r"success: Ban \d+ is in force", await admin.do(ban, reason="Rude", length=24))
    if company != "gone by then":
        assert (await unseated(cat))["reason"] == "BANNED"
    with pytest.raises(Refusal, match=r"until .* Rude"):
        await cat.create("Cat")
    assert "Cat" not in await history(be)


async def test_an_announcement_reaches_one_lobby_or_all(be, party):
    (ann, _, lobby), (other, *_) = await party(), await party()
    admin = be("only announce_lobby")
    assert "at most 200" in await admin.do(f"{lobby}announce/", message="x" * 201)
    assert (await admin.do(f"{lobby}announce/", message="<b>One</b>")).startswith("success")
    assert "<b>One" not in admin.page.text
    assert (await admin.do(f"{LOBBIES}announce/", message="All")).startswith("success")
    assert [(await ann.event("notice"))["message"] for _ in range(2)] == ["<b>One</b>", "All"]
    assert (await other.event("notice"))["message"] == "All"
    assert "Announced “All” to" in await history(be)


async def test_closing_tells_the_players_and_the_history_outlives_the_lobby(be, party):
    ann, bob, lobby = await party()
    admin = be("only close_lobby")
    assert await admin.do(f"{lobby}close/") == f"success: Closed {ann.code}."
    for player in (ann, bob):
        assert (await unseated(player))["message"] == "An admin closed this lobby."

    async def is_gone():
        return f"{lobby}change/" not in await admin.read(LOBBIES)

    await eventually(is_gone)
    assert "already closed" in await admin.do(f"{lobby}close/")
    assert f"Closed {ann.code}." in await admin.read(f"{lobby}change/")


async def test_a_changed_preset_applies_from_the_next_match(server, be, party):
    admin, fields = be("Boss"), {"title": "Sprint", "slug": "sprint", "offered": "on"}
    await admin.do(f"{PRESETS}add/?mode=race", **fields, setting_speed=100)
    ann, _, lobby = await party(preset="sprint")
    waiting, *_ = await party(preset="sprint")
    ann.send("start")
    await phase(server, ann, "ACTIVE")

    change = preset_path(server.site, "sprint")
    assert "success" in await be("only change_preset").do(change, **fields, setting_speed=500)
    await waiting.until(lambda: waiting.rules["speed"] == 500)
    await ann.frame()
    assert (ann.lobby["phase"], ann.rules["speed"]) == ("ACTIVE", 100)
    await admin.do(f"{lobby}end/")
    ann.send("start")
    await ann.until(lambda: ann.rules["speed"] == 500)


async def test_quick_play_moves_on_from_an_arena_that_began_before_a_change(server, be, connect):
    ann, bob, cat = [await connect(server) for _ in range(3)]
    await ann.join("Ann", mode="arena")
    await bob.join("Bob", mode="arena")
    change = preset_path(server.site, "arena")
    await be("Boss").do(change, title="Arena", offered="on", ranked="on", setting_max_players=7)
    await cat.join("Cat", mode="arena")
    assert ann.code == bob.code != cat.code
    await ann.frame()
    assert (ann.lobby["maxPlayers"], cat.lobby["maxPlayers"]) == (100, 7)


async def test_draining_the_only_worker_warns_and_can_be_undone(server, be, party):
    ann, *_ = await party()
    admin, ((worker,),) = be("only drain_worker"), server.site.sql("SELECT id FROM lobbies_worker")
    try:
        assert re.match("warning: .* no other worker", await admin.do(f"{WORKERS}{worker}/drain/"))
        await ann.frame()
        assert "No game server" in await be("Boss").do(f"{LOBBIES}add/", preset="race")
    finally:
        assert "takes lobbies again" in await admin.do(f"{WORKERS}{worker}/undrain/")
    await party()
    assert "already stopped" in await admin.do(f"{WORKERS}gone/drain/")


async def test_a_double_click_on_create_makes_one_lobby(server, be):
    admin, count = be("only add_lobby"), "SELECT count(*) FROM lobbies_lobby WHERE max_players = 17"
    form = {"preset": "race", "seats": 17, "csrfmiddlewaretoken": admin.http.headers["X-CSRFToken"]}
    clicks = [
        admin.request("POST", f"{LOBBIES}add/", data=form, allow_redirects=False) for _ in "12"
    ]
    first, second = await asyncio.gather(*clicks)
    assert first.headers["Location"] == second.headers["Location"]
    assert server.site.sql(count) == [(1,)]
