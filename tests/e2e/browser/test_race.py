"""Racing in real browsers: getting in, playing to the end, and keeping one's seat."""

import re

import pytest
from playwright.async_api import expect

from tests.e2e.browser.network import FaultyProxy
from tests.e2e.browser.racing import SMALL, button, chase_orbs, drawn, in_phase, invited, seated
from tests.support.chromium import PHONE
from tests.support.playing import LONG_RACE, score, start
from tests.support.tools import eventually, free_port


@pytest.fixture(params=["embedded", "scaled out"])
def party_servers(request, site):
    """The servers that Ann and Bob reach, under the name party.test."""
    port = free_port()
    site.env["ORBGAME_URL"] = f"http://party.test:{port}"
    if request.param == "embedded":
        return (site.serve(port=port),) * 2
    request.getfixturevalue("cluster").worker()
    return site.serve("--no-worker", port=port), site.serve("--no-worker")


# A full private lobby then refuses the page, as a full public one would.
WITHOUT_A_LINE = """() => {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (data) {
    send.call(this, typeof data === "string" ? data.replace(',"wait":true', "") : data);
  };
}"""


async def test_two_browsers_race_to_the_end_over_plain_http_and_one_reloads_halfway(
    party_servers, connect, open_page
):
    server, bobs_server = party_servers
    address = f"http://party.test:{server.port}"
    ann = await open_page(**SMALL)
    errors = []
    ann.on("console", lambda message: message.type == "error" and errors.append(message.text))
    await ann.goto(address)
    assert await ann.evaluate("isSecureContext") is False
    await ann.get_by_label("Your name").fill("Ann")
    await button(ann, "Create a private lobby").click()
    await button(ann, "Copy link").click()
    await ann.locator("#new-name").clear()
    await ann.keyboard.press("Control+V")
    link = await ann.locator("#new-name").input_value()
    assert re.fullmatch(f"{address}/play/[A-Z2-9]{{6}}", link)

    bob = await open_page(link.replace(f":{server.port}", f":{bobs_server.port}"), **SMALL)
    bobs_name = await seated(bob)
    referee = await connect(server)
    await referee.watch(link)
    await ann.get_by_text("More settings").click()
    await ann.get_by_label("Speed").fill("400")
    await ann.get_by_label("Orb count").fill("5")
    await button(ann, "Start").click()  # which is also what sends the last setting
    await in_phase(ann, "ACTIVE")
    assert (referee.rules["speed"], referee.rules["orbCount"]) == (400, 5)
    await expect(ann.locator("#announcer")).to_contain_text("Go!")
    await chase_orbs(ann, until=lambda: referee.world.players[1].score)

    await ann.reload()
    assert await seated(ann) == "Ann"

    async def score_is_kept():
        shown = await ann.locator(".race-standings .you b").inner_text()
        return int(shown) == referee.world.players[1].score > 0

    await eventually(score_is_kept)
    assert [each["name"] for each in referee.players.values()] == ["Ann", bobs_name]

    await chase_orbs(bob, until=lambda: referee.lobby["results"])
    standings = referee.lobby["results"]["standings"]
    assert sum(each["score"] for each in standings) == 5
    for page, name in (ann, "Ann"), (bob, bobs_name):
        verdict = "You win!" if name == standings[0]["name"] else "You came 2nd"
        await expect(page.locator("#verdict")).to_have_text(verdict)
        await expect(page.locator("#announcer")).to_contain_text(f"1st: {standings[0]['name']}")
        await expect(page.locator("#standings b")).to_have_text(
            [str(s["score"]) for s in standings]
        )
    await bob.click("#menu")
    await expect(bob.locator("#evening bdi")).to_have_text([each["name"] for each in standings])
    assert errors == []


async def test_two_tabs_that_press_play_meet_under_different_names(server, open_page):
    first = await open_page(server.url, **SMALL)
    await first.get_by_label("Your name").fill("  Tabitha <i>")
    await button(first, "Play").click()
    assert await seated(first) == "Tabitha <i>"
    await expect(first.locator("#hint")).to_contain_text("arrow keys")

    second = await open_page(server.url, beside=first)
    await expect(second.get_by_label("Your name")).to_have_value(re.compile("Tabitha <i> 2"))
    await expect(second.locator("#live")).to_contain_text(re.compile(r"Orb race\d+ of 10 playing"))
    await button(second, "Play").click()
    assert await seated(second) == "Tabitha <i> 2"
    assert second.url == first.url
    await expect(first.locator(".race-standings")).to_contain_text("Tabitha <i> 2")

    await in_phase(second, "ACTIVE")  # the start closes the panel
    await first.go_back()
    await button(first.get_by_role("dialog"), "Leave").click()
    await second.locator("#menu").click()
    await expect(second.locator("#roster bdi", has_text="Tabitha")).to_have_count(1)
    await button(first, "Not you?").click()
    await expect(button(second, "Play")).to_be_visible()
    for page in first, second:
        await expect(page.get_by_label("Your name")).not_to_have_value(re.compile("Tabitha"))
        await expect(button(page, "Play")).to_be_enabled()
        stored = await page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        assert not re.search("Tabitha|token", stored)


async def test_every_refusal_is_explained_and_offers_a_next_step(server, connect, open_page):
    host = await connect(server)
    await host.create("Hal", settings={"maxPlayers": 2})
    page = await open_page(f"{server.url}/play/nonsense", **SMALL)
    alert = page.get_by_role("alert")
    await expect(alert).to_have_text("No lobby has that code. Check it and try again.")
    await page.get_by_label("Have a code?").fill(f" {host.code[:3]}-{host.code[3:]} ".lower())
    for name, sentence in (" ", "Type a name first."), ("hal", "already has this name"):
        await page.get_by_label("Your name").fill(name)
        await page.get_by_label("Have a code?").press("Enter")
        await expect(alert).to_contain_text(sentence)
        await expect(page.get_by_label("Your name")).to_be_focused()

    rival = await connect(server)
    await rival.join("Rival", code=host.code)
    await page.get_by_label("Your name").fill("Late")
    await page.evaluate(WITHOUT_A_LINE)
    await button(page, "Join that lobby").click()
    await expect(alert).to_have_text("That lobby is full.")
    await button(page, "Watch instead").click()
    await expect(button(page, "Join the line")).to_be_visible()
    await expect(page).to_have_url(f"{server.url}/play/{host.code}?watch=1")

    assert (await drawn(page))["marked"] is None
    await page.get_by_label("Watching").select_option(label="Rival")
    assert (await drawn(page))["marked"] == "Rival"
    await rival.leave()
    await button(page, "Take a seat").click()
    await expect(page.get_by_label("Watching")).to_be_hidden()
    assert await seated(page) == "Late"


async def test_a_seat_outlasts_a_cut_and_a_silent_connection_and_is_not_taken_back_when_displaced(
    server, connect, open_page
):
    host = await connect(server)
    await host.create("", watch=True)
    async with FaultyProxy(server.port) as proxy:
        page, racer = await invited(open_page, proxy, host, **PHONE)
        sockets = []
        page.on("websocket", lambda socket: sockets.append(socket))
        for fault in proxy.cut, proxy.go_silent:
            sockets.clear()
            fault()
            await eventually(lambda: sockets, "a new socket")
            await expect(page.locator("#banner.warning")).to_be_hidden()
            host.events.clear()

            async def emotes():
                await page.keyboard.press("Digit1")
                return [each for each in host.events if each["type"] == "emote"]

            assert (await eventually(emotes))[0]["playerId"] == racer

        thief = await connect(server)
        await thief.resume(
            await page.evaluate("JSON.parse(sessionStorage['orbgame.seat'])[1].token")
        )
        await expect(page.get_by_role("alert")).to_contain_text("another tab or window")
        sockets.clear()
        await page.reload()
        await expect(button(page, "Play")).to_be_enabled()
        await thief.frame()
        assert (sockets, thief.player_id) == ([], racer)


async def test_a_browser_whose_web_process_is_killed_resumes_on_another(
    cluster, connect, open_page
):
    doomed, other = cluster.serve("--no-worker"), cluster.serve("--no-worker")
    cluster.worker()
    host = await connect(other)
    await host.create("", watch=True, settings=LONG_RACE)
    async with FaultyProxy(doomed.port) as balancer:
        page, racer = await invited(open_page, balancer, host, **SMALL)
        await start(host)
        await chase_orbs(page, until=lambda: score(host, racer))
        balancer.port = other.port
        doomed.kill()
        before = score(host, racer)
        await chase_orbs(page, until=lambda: score(host, racer) > before + 20)
        assert list(host.players) == [racer]
