"""A layout's elements in a browser, fed by a lobby whose time the test owns."""

from playwright.async_api import expect

from engine.catalog import Catalog
from engine.scene import Button, Column, Countdown, Feed, Field, GridLayout, Label, Title, bundle
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
from tests.e2e.browser.attached import attach
from tests.e2e.browser.gallery import ActionGallery, Gallery, ignore
from tests.support import screens
from tests.support.chromium import PHONE
from tests.support.lobby import LobbyHarness
from tests.support.screens import LONG_NAMES, PHONES
from tests.support.tools import ROOT, eventually

MASK = (ROOT / "engine/scene/games/assets/mask.svg").read_bytes()
SMALL = {"width": 320, "height": 568}


def lobby_of(game_class, *names):
    catalog = Catalog()
    catalog.add(scene_mode(LoadedGame(game_class, "", "/bundle")))
    harness = LobbyHarness(game_class.name, catalog=catalog)
    return harness, *[harness.join(name) for name in names]


def started(harness):
    harness.start()
    return harness.game.simulation.game


async def page_of(open_page, server, client, **device):
    async def with_bundle(**options):
        page = await open_page(**options)
        body = bundle({"mask": ("image", MASK)}, "1.4")
        await page.route("**/bundle", lambda route: route.fulfill(body=body))
        return page

    page = await attach(with_bundle, server, client, **device)
    await page.locator(".layout").wait_for(state="attached")
    return page


async def drawn(harness, page, words):
    """Returns once the page shows the game's newest screen, which has these words."""
    harness.step()
    await expect(page.locator(".layout")).to_contain_text(words)


async def test_every_element_fits_every_screen(server, open_page):
    harness, ann, *_ = lobby_of(Gallery, "Ann", *LONG_NAMES, "Bob")
    game = started(harness)
    page = await page_of(open_page, server, ann, **PHONE)
    for rank, player in enumerate(game.players):
        player.score = 1450 * rank
    for screen, words in (
        (game.question, "capital"),
        (game.answer, "+950 points"),
        (game.podium, "Final scores"),
        (game.cards, "Penguin"),
        (game.guessing, "is it a <b>cat</b>?"),
    ):
        game.wipe()
        screen(game.players[0])
        await drawn(harness, page, words)
        assert await screens.faults_on_screens(page) == []
        assert await screens.axe_violations(page) == []

    await page.set_viewport_size(SMALL)
    await page.get_by_label("Your guess").tap()
    async with screens.keyboard(page):
        assert await screens.faults(page) == []
    await page.get_by_role("button", name="Menu").tap()
    assert await screens.faults_on_screens(page, may_scroll=PHONES) == []


async def test_a_hud_keeps_clear_of_the_shell_and_takes_only_its_own_input(server, open_page):
    harness, ann, *_ = lobby_of(ActionGallery, "Ann", *LONG_NAMES)
    game = started(harness)
    page = await page_of(open_page, server, ann, **PHONE)
    game.players[1].score = game.players[2].score = game.players[3].score = 12
    game.hud(game.players[0])
    await drawn(harness, page, "Wave 3")
    assert await screens.faults_on_screens(page) == []
    box = await page.get_by_text("Armour 80").bounding_box()
    assert (
        await page.evaluate("({x, y}) => document.elementFromPoint(x, y).tagName", box) == "CANVAS"
    )
    await page.get_by_role("button", name="Shop").tap()
    await eventually(lambda: page.sent)
    await expect(page.locator("#stage")).to_be_focused()


async def test_a_new_tree_keeps_focus_scrolling_and_half_typed_text(server, open_page):
    harness, ann = lobby_of(Gallery, "Ann")
    game = started(harness)
    page = await page_of(open_page, server, ann)
    feed = Feed(*(f"line {number}" for number in range(40)))
    field, log = page.get_by_label("Guess"), page.locator(".layout").get_by_role("log")
    game.show(Title("First"), feed, Field("Guess", on_input=ignore))
    await drawn(harness, page, "First")
    await expect(field).to_be_focused()
    await expect(page.get_by_text("line 39")).to_be_in_viewport()
    await page.keyboard.type("half ty")
    await log.evaluate(
        "(log) => new Promise((done) => {"
        " log.addEventListener('scroll', () => log.scrollTop === 30 && done());"
        " log.scrollTop = 30 })"
    )
    feed.add(Label("one more"))
    new = Field("Guess", on_input=ignore)
    game.show(Column("A neighbour", Column(new), feed), Title("Second"))
    await drawn(harness, page, "Second")
    await expect(page.locator("#announcer")).to_contain_text("Second")
    assert await log.evaluate("(log) => log.scrollTop") == 30
    await page.keyboard.type("ped\n")
    await eventually(lambda: page.sent)
    assert page.sent[0]["action"] == {"do": "type", "node": new.id, "text": "half typed"}


async def test_a_double_tap_misses_the_next_screen_and_a_gamepad_finds_it(server, open_page):
    harness, ann = lobby_of(Gallery, "Ann")
    game = started(harness)
    page = await page_of(open_page, server, ann)
    # The page's clock stands still between the two taps, however slow the machine.
    await page.evaluate("""() => {
      const real = performance.now.bind(performance);
      window.frozen = real();
      performance.now = () => (frozen ? (frozen += 0.001) : real() + 1000);
    }""")

    async def question(text):
        buttons = [Button(it, on_click=ignore) for it in ("True", "False")]
        game.show(Title(text), GridLayout(*buttons))
        await drawn(harness, page, text)
        return [{"do": "click", "node": button.id} for button in buttons]

    tap = page.get_by_role("button", name="True").click
    first, _ = await question("One")
    await tap()
    second, other = await question("Two")
    await tap()
    await page.evaluate("frozen = 0")
    await tap()
    await page.evaluate("""async () => {
      const buttons = Array.from({ length: 16 }, () => ({}));
      const pad = { mapping: "standard", axes: [], buttons };
      navigator.getGamepads = () => [pad];
      dispatchEvent(new Event("gamepadconnected"));
      for (const [button, pressed] of [[15, true], [15, false], [0, true]]) {
        pad.buttons[button].pressed = pressed;
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      }
    }""")
    await eventually(lambda: len(page.sent) >= 3)
    assert [each["action"] for each in page.sent] == [first, second, other]


async def test_a_countdown_ticks_with_no_frames_and_is_right_for_a_latecomer(server, open_page):
    harness, ann = lobby_of(Gallery, "Ann")
    game = started(harness)
    game.show(Countdown(60))
    harness.run(58.5)
    page = await page_of(open_page, server, ann)
    await expect(page.get_by_role("timer")).to_have_text("0")
