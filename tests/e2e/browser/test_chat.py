"""Chat and reports in browsers."""

import pytest
from playwright.async_api import expect

from tests.e2e.browser.racing import button, in_phase, seated
from tests.support.admin import sign_in
from tests.support.chromium import PHONE
from tests.support.playing import start
from tests.support.screens import axe_violations, keyboard
from tests.support.tools import eventually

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


@pytest.fixture(scope="module")
def server(new_site):
    site = new_site()
    yield site.serve()
    site.close()


@pytest.fixture(scope="module")
def admin_cookie(server):
    session = sign_in(server.site, Boss="all")["Boss"]
    return {"name": server.site.cookie("session"), "value": session, "url": server.url}


async def queue(open_page, cookie, kind):
    """An admin's page, once a report of that kind has been stored."""
    admin = await open_page(**SMALL_PHONE)
    await admin.context.add_cookies([cookie])

    async def has_arrived():
        await admin.goto(f"{cookie['url']}/admin/accounts/report/?kind__exact={kind}")
        return await admin.locator(".report").count()

    await eventually(has_arrived, "the report")
    return admin


async def write(page, text):
    await page.locator("#chat-input").fill(text)
    await page.keyboard.press("Enter")


async def test_a_group_chats_mutes_and_reports_and_an_admin_bans(
    server, open_page, connect, admin_cookie
):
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
    await phone.set_viewport_size({"width": 320, "height": 300})  # a keyboard in a web view
    assert await phone.evaluate(IS_CLEAR)
    await phone.set_viewport_size(SMALL_PHONE["viewport"])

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

    admin = await queue(open_page, admin_cookie, "line")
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


async def test_a_reported_drawing_is_painted_for_the_admin(
    server, open_page, connect, admin_cookie
):
    ann, bob = await connect(server), await connect(server)
    await ann.create("Ann", mode="sketch")
    await bob.join("Bob", code=ann.code)
    page = await open_page(f"{ann.link}?watch=1", **SMALL_PHONE)
    await start(ann, bob)
    (artist,) = await eventually(lambda: [it for it in (ann, bob) if it.sees("Choose a word")])
    artist.click(next(each for each in artist.nodes if each.kind == "button"))
    await artist.until(lambda: not artist.sees("Choose a word"))
    artist.draw([(0, 50), (100, 50)], color="red", size=4)
    await button(page, "Report this drawing").tap()
    await button(page, "Report").tap()
    admin = await queue(open_page, admin_cookie, "drawing")
    await expect(admin.locator(".report")).to_contain_text(f"Drawing by {artist.name}")
    green_in_the_middle = "it => it.getContext('2d').getImageData(480, 360, 1, 1).data[1]"
    canvas = admin.locator(".report canvas")

    async def is_inked():
        return 0 < await canvas.evaluate(green_in_the_middle) < 99

    await eventually(is_inked, "the stroke")
    await admin.get_by_role("slider").fill("0")
    assert await canvas.evaluate(green_in_the_middle) == 255
