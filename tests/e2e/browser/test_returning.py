"""Leaving a lobby's page, on purpose or not, and getting one's own seat back."""

import pytest
from playwright.async_api import expect

from tests.accounts.factories import PASSWORD
from tests.e2e.browser.history import back_and_forward
from tests.e2e.browser.racing import SMALL, button, invited, seated
from tests.support.tools import eventually


async def is_held(page, server):
    """Wait until the server has noticed that the page's visitor is gone."""

    async def listed():
        return (await (await page.request.get(f"{server.url}/lobbies.json")).json())["yours"]

    await eventually(listed, "the seat to be listed")


@pytest.mark.parametrize("door", ["link", "code", "home page"])
async def test_a_new_tab_gets_the_closed_tabs_seat_in_a_full_and_locked_lobby(
    server, connect, open_page, door
):
    host = await connect(server)
    await host.create("", watch=True, settings={"maxPlayers": 1})
    old, racer = await invited(open_page, server, host)
    host.send("options", locked=True)
    page = await open_page(beside=old)
    await old.close()
    await is_held(page, server)

    await page.goto(host.link if door == "link" else server.url)
    if door == "code":
        await page.get_by_label("Your name").fill("Someone else")
        await page.get_by_label("Have a code?").fill(host.code.lower())
        await page.keyboard.press("Enter")
    elif door == "home page":
        await button(page, "Back to your game").click()
    assert await seated(page) == host.players[racer]["name"]
    assert list(host.players) == [racer]


async def test_a_big_screen_that_is_closed_comes_back_as_the_big_screen(server, open_page):
    old = await open_page(server.url, **SMALL)
    await button(old, "Host on a big screen, without playing").click()
    await expect(button(old, "Start")).to_be_visible()
    address, page = old.url, await open_page(server.url, beside=old)
    await old.close()
    await is_held(page, server)
    await page.reload()
    await button(page, "Back to your game").click()
    await expect(button(page, "Start")).to_be_visible()
    await expect(page.locator("#room-count")).to_contain_text("0 of 40")
    assert page.url == address


async def test_back_asks_first_and_only_leave_gives_up_the_seat(server, connect, open_page):
    host = await connect(server)
    await host.create("", watch=True)
    page = await open_page(f"{server.url}/leaderboard", **SMALL)
    await page.goto(host.link)
    await back_and_forward(host, page.evaluate, page.click, page.wait_for_selector)


async def backs_out_to_the_home_page(page):
    await expect(page.locator("#roster .you")).to_be_visible()
    await page.go_back()
    await expect(button(page, "Stay")).to_be_visible()
    await page.go_back()
    await expect(button(page, "Back to your game")).to_be_visible()


async def test_an_earlier_home_page_stays_the_home_page(server, connect, open_page):
    host = await connect(server)
    await host.create("", watch=True)
    page = await open_page(server.url, **SMALL)
    await page.goto(host.link)
    await backs_out_to_the_home_page(page)
    await page.go_forward()
    await expect(page.locator("#roster .you")).to_be_visible()


async def test_leaving_by_back_keeps_a_lone_hosts_lobby_open(server, connect, open_page):
    page = await open_page(server.url, **SMALL)
    await button(page, "Create a private lobby").click()
    await page.get_by_label("Hide code").check()
    code = await page.evaluate("history.state.place.code")
    prompt = page.get_by_role("dialog", name="Leave this lobby?")

    await page.get_by_role("link", name="Stats").click()
    await page.go_back()
    await expect(page.locator("#modal")).to_be_hidden()
    await page.wait_for_function("() => history.state.place")
    await expect(prompt).to_be_hidden()

    await page.go_back()
    await expect(prompt).to_contain_text("stays open")
    had_menu = await page.locator("#panel").is_visible()
    await page.keyboard.press("Escape")
    await expect(prompt).to_be_hidden()
    assert await page.locator("#panel").is_visible() == had_menu
    await page.go_back()
    await button(prompt, "Leave").click()
    await expect(button(page, "Back to your game")).to_be_visible()

    friend = await connect(server)
    await friend.join("Friend", code=code)
    await page.go_forward()
    await expect(page.locator("#roster .you")).to_contain_text("host")
    assert (len(friend.players), page.url) == (2, f"{server.url}/")


@pytest.mark.parametrize("answer", ["Yes", "No"])
async def test_after_signing_in_the_guests_seat_is_kept_only_if_it_was_theirs(
    server, connect, open_page, answer
):
    name = f"Says {answer}"
    create = f"User.objects.create_user({name!r}, password={PASSWORD!r})"
    server.site.python(f"from accounts.models import User; {create}")
    host = await connect(server)
    await host.create("", watch=True, settings={"maxPlayers": 1})
    page, guest = await invited(open_page, server, host)
    await page.locator("#sign-in").click()
    await page.get_by_label("Username").fill(name)
    await page.get_by_label("Password").fill(PASSWORD)
    await page.keyboard.press("Enter")
    await page.get_by_role("button", name=answer).click()

    await expect(page.locator("#roster .you bdi")).to_have_text(name)
    await host.until(lambda: [each["name"] for each in host.players.values()] == [name])
    assert (guest in host.players) == (answer == "Yes")
    await backs_out_to_the_home_page(page)


async def test_a_spectator_follows_the_same_player_after_a_reload_and_sits_under_any_name(
    server, connect, open_page
):
    host = await connect(server)
    await host.create("Hal")
    page = await open_page(server.url, **SMALL)
    name = await page.get_by_label("Your name").input_value()
    await (await connect(server)).join(name, code=host.code)
    await page.goto(f"{host.link}?watch=1")
    await page.get_by_label("Watching").select_option(label=name)
    await page.reload()
    assert await seated(page) == name  # the marked racer is the one who is followed
    await button(page, "Take a seat").click()
    await expect(page.locator("#roster .you bdi")).to_have_text(f"{name[:17].strip()} 2")
    await expect(page.locator(".toast.error")).to_have_count(0)

    await button(page, "Leave").click()
    await page.goto(f"{host.link}?watch=1")
    await page.locator("#name").evaluate("field => field.value = 'W'.repeat(21)")  # as if typed
    await button(page, "Take a seat").click()
    for typed, refusal in ("hal", "20 characters"), ("Late", "already has this name"):
        await expect(page.locator("#toasts")).to_contain_text(refusal)
        await expect(page.get_by_label("Name to play under")).to_be_focused()
        await page.keyboard.type(f"{typed}\n")
    await expect(page.locator("#roster .you bdi")).to_have_text("Late")


async def test_the_home_page_follows_what_the_admin_did_during_a_game(server, open_page):
    page = await open_page(server.url, **SMALL)
    await page.get_by_label("Your name").fill("Rude")
    await button(page, "Create a private lobby").click()
    await seated(page)
    switch = "from accounts.models import *; Switches(lobby_creation={}).save()"
    rename = (
        "from accounts.identity import profiles; player = Player.objects.get(name='Rude'); "
        "player.name = 'Polite'; profiles.save(player, by_moderator=True)"
    )
    try:
        server.site.python(f"{switch.format(False)}; {rename}")
        await button(page, "Leave").click()
        await expect(page.get_by_text("private lobbies off")).to_be_visible()
        await expect(button(page, "Create a private lobby")).to_be_hidden()
        await expect(page.get_by_text("A moderator chose your name")).to_be_visible()
        await expect(page.get_by_label("Your name")).to_have_value("Polite")
        await expect(page.get_by_label("Your name")).not_to_be_editable()
    finally:
        server.site.python(switch.format(True))
