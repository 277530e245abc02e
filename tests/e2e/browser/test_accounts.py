"""Accounts in a real browser, with a real OpenID provider."""

import re
import warnings

import pytest
from playwright.async_api import expect

from tests.accounts.factories import PASSWORD
from tests.support.chromium import PHONE
from tests.support.tools import ROOT, eventually, need_node

with warnings.catch_warnings(record=True):  # of its own, which its library forces on
    import oidc_provider_mock

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:authlib")

HISTORY = """
from accounts.models import User
from accounts.results.storing import store
from tests.accounts.factories import BOT, PASSWORD, life, scorecard

ann = User.objects.create_user("Ann Lee", password=PASSWORD).player
others = [f"{'W' * 18}{n}" for n in range(30)]
for n, other in enumerate(others):
    seats = (ann, 20 + n % 7), (other, 9, {"left": True}), (BOT, 1)
    store([scorecard(*seats, key=f"maze{n}", mode="maze")])
store([life(ann, 123456 * n, n, kills=n) for n in range(3)])
print(ann.pk)
"""
DEACTIVATE = """
from accounts.models import User
User.objects.filter(username="Twice").update(is_active=False)
"""
CLICK_TWICE = """() => {
  const held = [];
  addEventListener("submit", (event) => held.push(event.defaultPrevented));
  const button = document.querySelector("button.primary");
  button.click();
  button.click();
  return held;
}"""


def without_its_cdn(response):
    response.data = re.sub(rb"<link[^>]*>", b"", response.data)
    return response


@pytest.fixture(scope="module")
def server(new_site):
    real = {"name": "Annabel Realname", "email": "annabel@example.org", "email_verified": True}
    person = oidc_provider_mock.User(sub="annabel-1", claims=real)
    with (
        pytest.MonkeyPatch.context() as patch,
        oidc_provider_mock.run_server_in_thread(user_claims=[person]) as provider,
    ):
        provider.app.after_request(without_its_cdn)
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        site = new_site(
            ORBGAME_OIDC_URL=f"http://localhost:{provider.server_port}",
            ORBGAME_OIDC_CLIENT_ID="orbgame",
            ORBGAME_OIDC_SECRET="secret",
            ORBGAME_OIDC_NAME="School",
            ORBGAME_RACE_ORB_COUNT=1,  # so that a bot soon ends the match
            ORBGAME_RACE_SPEED=600,
            NO_PROXY="localhost",
        )
        yield site.serve()
        site.close()


async def sign_in_at_the_provider(page):
    await page.get_by_role("button", name="Continue with School").click()
    await page.get_by_role("button", name="annabel-1").first.click()


async def test_a_guests_game_follows_them_through_a_provider_to_stats_and_board(
    server, open_page, connect
):
    page = await open_page(server.url)
    await page.locator("#name").fill("Annie")
    await page.locator("#play").click()
    await expect(page.locator("#results")).to_be_visible()
    await eventually(lambda: b"Annie" in server.fetch("/leaderboard.json")[1])
    lobby = page.url
    await (await connect(server)).join("Bob", code=lobby)  # keeps it open, however long this takes

    await page.locator("#results").get_by_role("link", name="Leaderboard").click()
    row = page.frame_locator("#modal iframe").locator("tr.you")
    await expect(row).to_contain_text(re.compile(r"Annie\s+guest"))
    await page.get_by_role("button", name="Back to the game").click()

    await page.locator("#menu").click()
    await page.locator("#sign-in").click()
    await sign_in_at_the_provider(page)
    await expect(page).to_have_url(lobby)
    await expect(page.locator("#game")).to_be_visible()

    await page.goto(f"{server.url}/leaderboard")
    await expect(page.locator("tr.you").get_by_role("link")).to_have_text("Annie")
    await expect(page.locator("tr.you")).not_to_contain_text("guest")
    await page.get_by_role("link", name="Stats").click()
    await page.locator("tbody a").last.click()
    await expect(page.locator("tr.you")).to_contain_text("Annie")
    kept = str(server.site.sql("SELECT * FROM accounts_user, accounts_player"))
    assert "annabel" not in kept.lower()

    await page.get_by_role("button", name="Sign out").click()
    await expect(page.locator("#play")).to_be_enabled()
    await expect(page.locator("#name")).not_to_have_value("Annie")
    stored = await page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert not re.search("Annie|token", stored)

    await page.get_by_role("link", name="Stats").click()
    await page.get_by_role("main").get_by_role("link", name="Sign in").click()
    await sign_in_at_the_provider(page)
    await expect(page).to_have_url(f"{server.url}/stats")
    await expect(page.get_by_text("Signed in as Annie.")).to_be_visible()

    await page.goto(f"{server.url}/profile/delete")
    await page.get_by_role("checkbox").check()
    await page.get_by_role("button", name="Delete for good").click()
    await expect(page.get_by_text("Everything about you has been deleted.")).to_be_visible()


async def test_every_tab_follows_not_you_in_one(server, open_page):
    playing = await open_page(server.url)
    await playing.locator("#create").click()
    await expect(playing.locator("#game")).to_be_visible()
    other, home, profile = [
        await open_page(server.url + path, beside=playing) for path in ("", "", "/profile")
    ]
    await profile.get_by_label("Display name").fill("Annabel")
    await home.locator("#name").fill("Annabel")
    await other.get_by_role("button", name="Not you?").click()
    await expect(playing.locator("#game")).to_be_hidden()
    await expect(home.locator("#name")).not_to_have_value("Annabel")
    await expect(profile.get_by_label("Display name")).not_to_have_value("Annabel")


async def test_a_double_click_signs_up_once_and_a_deactivated_player_is_told_why(server, open_page):
    page = await open_page(f"{server.url}/accounts/signup/")
    await page.get_by_label("Username").fill("Twice")
    await page.get_by_label("Password").fill(PASSWORD)
    assert await page.evaluate(CLICK_TWICE) == [False, True]
    await page.locator("#create").click()
    await expect(page.locator("#game")).to_be_visible()
    server.site.python(DEACTIVATE)
    await expect(page.get_by_role("link", name="Sign in")).to_be_visible()
    await expect(page.locator("#refusal")).to_contain_text("deactivated your account")


async def test_every_page_fits_a_phone_passes_axe_and_works_by_keyboard(server, open_page):
    need_node("axe-core")
    axe = (ROOT / "node_modules/axe-core/axe.min.js").read_text()
    ann = server.site.python(HISTORY).strip()
    page = await open_page(**PHONE)

    async def check(*paths):
        for path in paths or [None]:
            if path:
                await page.goto(server.url + path)
            await page.evaluate(axe)
            found = (await page.evaluate("axe.run()"))["violations"]
            assert [(each["id"], each["nodes"][0]["html"]) for each in found] == [], page.url
            assert await page.evaluate("document.documentElement.scrollWidth") <= 390, page.url

    await check("/accounts/signup/", f"/players/{ann}", "/matches/maze1", "/matches/endless")
    await page.goto(f"{server.url}/accounts/login/?next=/profile")
    await page.get_by_label("Username").press_sequentially("ann lee")
    await page.keyboard.press("Tab")
    await page.keyboard.type("wrong\n")
    await expect(page.get_by_role("alert")).to_be_visible()
    await check()
    await page.get_by_label("Password").focus()
    await page.keyboard.type(f"{PASSWORD}\n")

    await page.get_by_label("Display name").focus()
    await page.keyboard.press("Tab")
    before = int(await page.locator("[name=look]:checked").input_value())
    for key in ("ArrowRight", "Enter"):
        await page.keyboard.press(key)
    await expect(page.get_by_text("Saved.")).to_be_visible()
    await expect(page.locator("[name=look]:checked")).to_have_value(str((before + 1) % 12))
    await check()
    await check("/stats?mode=arena")
    await check("/leaderboard?mode=maze", "/leaderboard?mode=maze&page=2&embed=1", "/stats")
    await check(
        "/profile/delete",
        "/accounts/reauthenticate/",
        "/accounts/password/change/",
        "/accounts/3rdparty/",
    )
