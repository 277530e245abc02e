"""A page and a server from two releases: the page reloads, and never mixes their modules."""

import re

from playwright.async_api import expect

from tests.e2e.browser.racing import SMALL, button, seated

VERSIONS = """[...new Set(performance.getEntriesByType("resource")
  .flatMap(({ name }) => name.match(/\\/static\\/.*\\.(\\w{12})\\./)?.[1] ?? []))]"""
NEXT_RELEASE = """
from orbgame.settings import *
STATICFILES_DIRS = [*STATICFILES_DIRS, {folder!r}]
"""


async def test_a_tab_from_before_an_upgrade_reloads_for_a_new_game_and_keeps_its_seat(
    site, open_page
):
    old = site.serve()
    page = await open_page(old.url, **SMALL)
    await button(page, "Create a private lobby").click()
    await seated(page)
    before = await page.evaluate(VERSIONS)

    (added := site.folder / "added").mkdir()
    (added / "new.js").touch()
    (site.folder / "next_release.py").write_text(NEXT_RELEASE.format(folder=str(added)))
    site.env["PYTHONPATH"] += f":{site.folder}"
    old.stop()
    await expect(page.locator("#banner.warning")).to_be_visible()
    site.serve(port=old.port, DJANGO_SETTINGS_MODULE="next_release")
    await expect(page.locator("#banner.warning")).to_be_hidden()

    await page.locator("#preset").select_option(label="Arena")
    await expect(page.locator(".arena-side")).to_be_attached()
    await expect(page.locator("#roster .you")).to_contain_text("host")
    after = await page.evaluate(VERSIONS)
    assert (len(before), len(after), before == after) == (1, 1, False)


async def test_a_page_whose_files_reach_another_release_reloads_until_they_come(server, open_page):
    page, loads = await open_page(**SMALL), []
    page.on("request", lambda request: request.is_navigation_request() and loads.append(request))

    async def balance(route):
        """A process of another release answers as this one does for a version that it lacks."""
        unknown = re.sub(r"\w{12}\.js$", "0123456789ab.js", route.request.url)
        await route.continue_(url=unknown if len(loads) < 3 else None)

    await page.route("**/static/net/stream.*", balance)
    await page.goto(server.url)
    await expect(button(page, "Play")).to_be_enabled()
    assert len(loads) == 3


async def test_a_page_whose_files_never_come_stops_reloading_and_says_so(server, open_page):
    page = await open_page(**SMALL)
    # The page then counts itself as on its last try but one.
    await page.add_init_script(
        "history.state ?? history.replaceState({ reloads: 11, reloadedAt: Date.now() }, '')"
    )
    await page.route("**/static/main.*", lambda route: route.fulfill(status=404))
    await page.goto(server.url, wait_until="commit")
    await expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
