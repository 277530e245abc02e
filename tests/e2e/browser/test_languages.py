"""Every screen in a made-up Arabic, on a small phone: nothing is English, and everything fits."""

import asyncio
import json
import re

from playwright.async_api import expect

from orbgame.languages import extraction
from tests.accounts.factories import PASSWORD
from tests.e2e.browser.racing import in_phase
from tests.support import pseudo_language
from tests.support.chromium import PHONE
from tests.support.tools import script

SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}, "reduced_motion": "reduce"}
UNMARKED, OVERFLOWING = script("unmarked_text"), script("overflowing_text")
NOTE_PAINTED_TEXT = """
  window.painted = new Set();
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    painted.add(text);
    fillText.call(this, text, ...place);
  };
"""
RANKED_GAMES = """
from accounts.models import User
from tests.accounts.factories import play
people = [User.objects.create_user(name).player for name in ("عبد الرحمن بن محمد", "ليلى")]
people.append(User.objects.get(username="سلمى").player)
for score in 12345, 7:
    play(*((each, score - place) for place, each in enumerate(people)), ("gone", 0, {"left": True}))
"""


async def walk(page, site, server, check):
    """Awaits `check(name)` on each screen."""

    async def visit(*paths):
        for path in paths:
            await page.goto(server.url + path)
            await check(path)

    async def play(game):
        presets = [each["preset"] for each in json.loads(await page.text_content("#presets"))]
        await page.locator("#preset").select_option(index=presets.index(game))
        await page.locator("#start").click()
        await in_phase(page, "ACTIVE")
        await expect(page.locator("#stage li").first).to_be_attached()
        await check(game)
        await page.locator("#menu").click()
        await check(f"{game} menu")
        await page.locator("#end").click()
        await in_phase(page, "FINISHED")
        await check(f"{game} results")
        match = await page.locator("#match-page").get_attribute("href")
        await page.locator("#continue").click()
        await in_phase(page, "WAITING")
        return match

    await visit("/nowhere", "/leaderboard?page=x", "/matches/none", "/accounts/login/", "/")
    await page.locator("#code").fill("NOSUCH")
    await page.locator("#join").click()
    await expect(page.locator("#refusal")).to_be_visible()
    await check("refusal")
    await page.locator("#create").click()
    await page.locator("#match-config summary").click()
    await page.locator("#playlist summary").click()
    await check("lobby")
    await page.locator("#chat-button").click()
    await page.locator("#chat-input").fill("مرحبا")
    await page.keyboard.press("Enter")
    await expect(page.locator("#chat-lines")).to_contain_text("مرحبا")
    await check("chat")
    await page.locator("#chat [aria-pressed=false]").first.click()
    await check("people")
    await page.locator("#menu").click()
    matches = [await play("race"), await play("arena-teams")]

    await expect(page.locator("#team-picker")).to_be_visible()
    await check("teams")
    name = await page.locator("#roster .you bdi").inner_text()
    await page.locator("#panel .languages summary").click()
    await check("picker")
    for language in "en", await page.evaluate("navigator.language"):
        await page.locator(f"#panel .languages button[value={language}]").click()
        await expect(page.locator("html")).to_have_attribute("lang", language)
        await expect(page.locator("#roster .you bdi")).to_have_text(name)
        await expect(page.locator("#start")).to_be_visible()
        await page.locator("#panel .languages summary").click()

    page.on("dialog", lambda dialog: dialog.accept())
    await visit(*matches, "/stats", "/accounts/signup/")
    for password in "abc", PASSWORD:
        await page.locator("#id_username").fill("سلمى")
        await page.locator("#id_password1").fill(password)
        async with page.expect_navigation():
            await page.locator("#id_password1").press("Enter")
        await check(f"sign-up with {len(password)}")
    await asyncio.to_thread(site.python, RANKED_GAMES)
    await visit("/leaderboard", "/stats?mode=race", "/matches/key0", "/profile", "/profile/delete")
    await visit("/accounts/password/change/", "/sets/quiz")
    await page.locator(".languages summary").click()
    await check("footer")
    await page.evaluate("sessionStorage.clear()")  # or the tab would go back to its seat
    await page.goto(server.url)
    await page.locator("#big-screen").click()
    await page.set_viewport_size({"width": 960, "height": 540})
    await expect(page.locator(".invitation:visible")).to_be_visible()
    await check("big screen")


def allowed_english():
    """Names, and what scene games declare: each game has catalogues of its own."""
    games = map(extraction.game_texts, extraction.shipped_games())
    texts = {each.id for game in games for each in game if isinstance(each.id, str) and each.id}
    longest_first = sorted({*texts, "Orbgame", "UTC", "“page”"}, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)))


async def test_no_screen_has_english_or_overflows_and_picking_a_language_keeps_the_seat(
    site, open_page
):
    site.env |= {"ORBGAME_RULES_URL": "rules.test", "ORBGAME_PRIVACY_URL": "privacy.test"}
    server, allowed = pseudo_language.serve(site, extraction.site_texts()), allowed_english()
    page, faults = await open_page(**SMALL_PHONE, locale="ar"), {}
    await page.add_init_script(NOTE_PAINTED_TEXT)

    async def check(screen):
        await expect(page.locator("html")).to_have_attribute("dir", "rtl")
        latin = await page.evaluate(UNMARKED)
        english = [text for text in latin if re.search("[A-Za-z]{2}", allowed.sub("", text))]
        for fault in english + await page.evaluate(OVERFLOWING):
            faults.setdefault(fault, screen)

    await walk(page, site, server, check)
    assert faults == {}
