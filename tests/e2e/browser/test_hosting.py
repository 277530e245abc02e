"""The lobby panel: inviting, and the host's controls."""

import re

from playwright.async_api import expect

from engine.lobby import commands
from tests.e2e.browser.attached import attach
from tests.e2e.browser.racing import SMALL, button, in_phase, seated
from tests.support.chromium import PHONE
from tests.support.lobby import LobbyHarness
from tests.support.tools import eventually


async def test_the_host_runs_the_lobby_and_the_next_player_inherits_it(server, open_page):
    host = await open_page(server.url, **SMALL)
    await button(host, "Create a private lobby").click()
    await expect(host.locator("#lobby-code")).to_have_text(re.compile("[A-Z2-9]{6}"))
    link, code = host.url, await host.locator("#lobby-code").inner_text()
    await expect(host.locator("#link")).to_have_text(link)
    await eventually(lambda: host.locator("#qr").evaluate("qr => qr.naturalWidth"), "the QR code")

    await host.get_by_label("Hide code").check()
    await host.reload()
    await expect(host.locator("#qr")).to_be_hidden()
    await expect(button(host, "Start")).to_be_visible()
    assert code not in host.url + await host.locator("body").inner_text()

    guest = await open_page(link, **PHONE)
    await guest.get_by_label("Name", exact=True).fill("Gus")
    await button(guest, "Rename").tap()
    await expect(guest.locator("#roster .you bdi")).to_have_text("Gus")
    await expect(button(guest, "Start")).to_be_hidden()
    await button(host, "Kick Gus").click()
    await expect(guest.get_by_role("alert")).to_have_text("You were removed from this lobby.")
    await guest.goto(f"{link}?watch=1")
    await expect(guest.get_by_role("alert")).to_have_text("You were removed from this lobby.")

    await button(host, "Let back Gus").click()
    await host.get_by_label("Lock the lobby").click()
    await expect(host.locator("#seats")).to_contain_text("locked")
    await guest.goto(link)
    await expect(guest.get_by_role("alert")).to_have_text("The host has locked that lobby.")
    await host.get_by_label("Lock the lobby").click()
    await expect(host.locator("#seats")).not_to_contain_text("locked")
    await button(guest, "Join that lobby").tap()
    assert await seated(guest) == "Gus"

    await host.get_by_label("Generated names only").click()
    await expect(guest.locator("#roster .you bdi")).not_to_have_text("Gus")
    await expect(button(guest, "Rename")).to_be_hidden()
    await host.get_by_label("Max players").fill("1")
    await host.keyboard.press("Tab")
    await expect(guest.locator("#place-in-line")).to_have_text("1st in line")
    await guest.get_by_label("Only watch").tap()
    await button(guest, "Join the line").tap()
    await expect(guest.get_by_label("Only watch")).not_to_be_checked()
    # As if the admin had lowered the limit since the page was loaded.
    await host.get_by_label("Max players").evaluate("field => field.max = 200")
    await host.get_by_label("Max players").fill("200")
    await button(host, "Start").click()  # only the server refuses that, and Start waits to hear
    await expect(host.locator("#error-maxPlayers")).to_contain_text("at most 100")
    await expect(host.get_by_label("Max players")).to_be_focused()
    await host.get_by_label("Max players").fill("9")
    await host.keyboard.press("Tab")
    await expect(guest.locator("#seats")).to_contain_text("2 of 9")
    await expect(host.locator("#toasts")).not_to_contain_text("countdown stopped")
    await host.get_by_label("Bots", exact=True).fill("3")
    await host.keyboard.press("Tab")
    await expect(guest.locator("#roster .badge", has_text="bot")).to_have_count(2)

    await button(host, "Leave").click()
    await expect(button(host, "Play")).to_be_focused()
    await expect(guest.locator("#roster .you")).to_contain_text("host")
    await button(guest, "Start").tap()
    await in_phase(guest, "ACTIVE")
    await expect(guest.locator("#panel")).to_be_hidden()


async def test_an_owner_hands_the_lobby_over_and_the_new_host_is_told(server, open_page):
    ann = await open_page(server.url, **SMALL)
    await button(ann, "Create a private lobby").click()
    await expect(button(ann, "Start")).to_be_visible()
    await expect(button(ann, "Hand over")).to_be_hidden()
    bob = await open_page(ann.url, **SMALL)
    await ann.get_by_label("New host").select_option(label=await seated(bob))
    await button(ann, "Hand over").click()
    await expect(bob.locator("#toasts")).to_contain_text("You are now the host.")
    await expect(button(bob, "Hand over")).to_be_visible()
    await expect(ann.locator("#hosting")).to_be_hidden()


async def test_a_stand_in_is_offered_less_and_the_owner_keeps_the_controls(server, open_page):
    """A lobby in this process feeds the pages, so that minutes pass at once."""
    harness = LobbyHarness()
    ann, bob, _ = (harness.join(name) for name in ("Ann", "Bob", "Cy"))
    ann.send(commands.Options(generated_names=True))
    harness.skip(120)
    owner, stand_in = [await attach(open_page, server, each, **SMALL) for each in (ann, bob)]
    await expect(button(owner, "Start")).to_be_visible()
    await expect(stand_in.locator("#roster .badge")).to_have_text(["host", "you"])
    bob.send(commands.Emote(0))
    harness.skip(61)

    await expect(stand_in.locator("#toasts")).to_contain_text("you stand in as host")
    await expect(stand_in.locator("#roster .badge")).to_have_text(["owner", "you", "stand-in host"])
    await expect(owner.locator("#roster .badge")).to_have_text(["you", "owner", "stand-in host"])
    for page, owns in (owner, True), (stand_in, False):
        await expect(button(page, "Start")).to_be_visible()
        await expect(page.locator("#roster button")).to_have_count(2 if owns else 1)
        await expect(button(page, "Hand over")).to_be_visible(visible=owns)
        await expect(page.get_by_label("Generated names only")).to_be_enabled(enabled=owns)


async def test_no_setting_is_lost_or_takes_effect_without_a_word(server, connect, open_page):
    host = await open_page(server.url, **SMALL)
    await button(host, "Create a private lobby").click()
    await expect(host.get_by_text("each further person replaces one")).to_be_visible()
    guest = await connect(server)
    await guest.join("Gus", code=host.url)
    more, speed = host.get_by_text("More settings"), host.get_by_label("Speed")

    await more.click()
    await speed.fill("99999")
    await more.click()
    await host.get_by_label("Bots", exact=True).fill("2")
    await button(host, "Start").click()
    await expect(speed).to_be_focused()
    await expect(speed).to_have_value("99999")
    await expect(host.get_by_role("alert")).to_contain_text("Speed must be a")
    await speed.fill("300")
    await speed.press("Enter")
    await guest.until(lambda: guest.lobby["settings"] == {"bots": 2, "speed": 300})
    assert not any(each.get("startsIn") for each in guest.events)

    await host.locator("#preset").select_option(label="Arena at 60 Hz")
    await expect(host.locator("#panel-title")).to_have_text("Arena at 60 Hz")
    await host.locator("#preset").select_option(label="Orb race")
    await guest.until(lambda: guest.lobby["mode"] == "race")
    assert guest.lobby["settings"] == {"bots": 2, "speed": 300}
