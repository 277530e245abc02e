"""Chat and reports in browsers."""

import pytest
from playwright.async_api import expect

from tests.e2e.browser.racing import button, in_phase, seated
from tests.support.admin import sign_in
from tests.support.chromium import PHONE
from tests.support.screens import axe_violations, keyboard

MARKUP = "<img src=x onerror=alert(1)> & <b>bold</b>"
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
# The game and the field are both whole on the screen, and the chat is not over the game.
IS_CLEAR = """() => {
  const [game, chat, field] = ["stage", "chat", "chat-input"].map((id) =>
    document.getElementById(id).getBoundingClientRect());
  const apart = game.bottom <= chat.top + 1 || game.right <= chat.left + 1;
  return apart && game.height > 100 && field.bottom <= visualViewport.height &&
    field.right <= innerWidth && field.width > 120;
}"""


@pytest.fixture
def server(site):
    return site.serve()


async def write(page, text):
    await page.locator("#chat-input").fill(text)
    await page.keyboard.press("Enter")


async def test_a_group_chats_mutes_and_reports_and_an_admin_bans(server, open_page, connect):
    host = await open_page(server.url, viewport={"width": 1150, "height": 560})
    await button(host, "Create a private lobby").click()
    await seated(host)
    await (rudy := await connect(server)).join("Rudy", code=host.url)
    phone = await open_page(host.url, **SMALL_PHONE)
    await seated(phone)
    host_lines, phone_lines = (each.locator("#chat-lines .chat-text") for each in (host, phone))

    # A wide waiting room opens its chat by itself, and a phone only counts.
    rudy.say(MARKUP)
    await expect(host_lines).to_have_text([MARKUP])
    await button(phone, "Chat: 1 new line").tap()
    await expect(phone.locator("#panel")).to_be_hidden()
    await phone.locator("#chat-input").tap()
    async with keyboard(phone):
        await write(phone, "oh shit")
        await expect(phone.locator("#chat-note")).to_contain_text("not allowed")
        await expect(phone.locator("#chat-input")).to_have_value("oh shit")
        assert await phone.evaluate(IS_CLEAR)
        await write(phone, "مرحبا")
    await phone.reload()
    await button(phone, "Chat").tap()
    await expect(phone_lines).to_have_text([MARKUP, "مرحبا"])
    assert await phone.evaluate(IS_CLEAR)

    await phone_lines.first.tap()
    assert await axe_violations(phone) == []
    await button(phone, "Report").tap()
    await phone.locator("#report").get_by_role("button", name="Report").tap()
    await expect(phone.locator("#toasts")).to_contain_text("An admin will look at it")
    await phone_lines.first.tap()
    await button(phone, "Mute").last.tap()
    await expect(phone_lines).to_have_text(["مرحبا"])
    await expect(host_lines).to_have_count(2)

    # Typing steers nobody and sends no emote, and Enter gives the keys back.
    await button(host, "Start").click()
    await host.locator("#chat-input").focus()
    await in_phase(host, "ACTIVE")
    await expect(phone.locator("#chat")).to_be_hidden()
    await expect(host.locator("#stage")).to_be_focused()
    await host.keyboard.press("t")
    await host.keyboard.type("wasd 1")
    await host.keyboard.press("Enter")
    await rudy.until(lambda: rudy.chat[-1]["text"] == "wasd 1")
    assert "emote" not in [each["type"] for each in rudy.events]
    await expect(host.locator("#stage")).to_be_focused()
    assert await host.evaluate(IS_CLEAR)

    await button(host, "People").click()
    row = host.locator("#chat-people li", has_text="Rudy")
    await button(row, "Mute for everyone").click()
    await expect(button(row, "Unmute for everyone")).to_be_visible()
    rudy.say("again")
    assert (await rudy.event("error"))["reason"] == "SILENCED"
    await button(host, "Menu").click()
    await host.get_by_label("Allow chat").click()
    await expect(phone.locator("#chat-button")).to_be_hidden()

    admin, session = await open_page(**SMALL_PHONE), sign_in(server.site, Boss="all")["Boss"]
    cookie = {"name": server.site.cookie("session"), "value": session, "url": server.url}
    await admin.context.add_cookies([cookie])
    await admin.goto(f"{server.url}/admin/accounts/report/")
    await expect(admin.locator(".report blockquote")).to_have_text(MARKUP)
    await admin.get_by_role("link", name="Ban", exact=True).click()
    await admin.get_by_label("Reason").fill("Rude")
    await button(admin, "Ban").click()
    await expect(admin.locator(".paginator")).to_have_text("0 reports")
    assert (await rudy.event("error"))["reason"] == "BANNED"


async def test_a_public_lobby_loads_no_chat_until_someone_reports_a_name(
    server, open_page, connect
):
    await (rudy := await connect(server)).join("Rudy")
    page, loaded = await open_page(**SMALL_PHONE), []
    page.on("request", lambda request: loaded.append(request.url))
    await page.goto(rudy.link)
    await in_phase(page, "WAITING")
    await button(page, "Menu").tap()
    assert not [each for each in loaded if "/chat/" in each or "/chat." in each]
    await button(page, "Report a player").tap()
    await expect(page.locator("#chat-people button")).to_have_text(["Report name"])
    await button(page, "Report name").tap()
    await button(page, "Report").tap()
    await expect(page.locator("#toasts")).to_contain_text("An admin will look at it")
