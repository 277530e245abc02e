"""Sketch in real browsers: ink with no wait, the same picture everywhere, and every screen."""

import math

from playwright.async_api import expect

from benchmarks.ink import CountingClient, scribble
from tests.e2e.browser.network import FaultyProxy
from tests.e2e.browser.sketching import (
    CANVAS,
    CHECKSUM,
    color_at,
    mouse_stroke,
    on_page,
    take_the_pen,
)
from tests.support.chromium import PHONE
from tests.support.screens import (
    LONG_NAMES,
    PHONES,
    SCREENS,
    axe_violations,
    faults,
    faults_on_screens,
    keyboard,
)
from tests.support.tools import eventually

RING = [(50 + 25 * math.cos(n / 2), 50 + 33 * math.sin(n / 2)) for n in range(14)]
YELLOW, WHITE = "255,223,43", "255,255,255"


async def shows(page, expression, wanted):
    async def is_so():
        return await page.evaluate(expression) == wanted

    await eventually(is_so, f"{expression} to be {wanted}")


def tool(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def test_ink_is_there_in_the_next_frame_however_slow_the_network(server, open_page):
    async with CountingClient(server.url) as viewer, FaultyProxy(server.port, 0.15) as proxy:
        await viewer.create("", mode="sketch", watch=True)
        page = await open_page(f"{proxy.url}/play/{viewer.code}")
        await take_the_pen(page, viewer)
        waits, _, _ = await scribble(page, viewer, seconds=2)
    assert set(waits) == {1}


async def test_a_finger_draws_through_a_drop_and_everyone_gets_the_same_picture(
    server, connect, open_page
):
    host = await connect(server)
    settings = {"seconds": 180, "words": "English: harder"}  # which are the longest
    await host.create("", mode="sketch", watch=True, settings=settings)
    async with FaultyProxy(server.port) as proxy:
        artist = await open_page(f"{proxy.url}/play/{host.code}", **PHONE, device_scale_factor=2)
        word = await take_the_pen(artist, host)
        touch = await artist.context.new_cdp_session(artist)
        for index, (x, y) in enumerate(await on_page(artist, RING)):
            kind = "touchMove" if index else "touchStart"
            points = [{"x": x, "y": y}]
            await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            if index == 4:
                proxy.go_silent()
        await touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        for name in "Yellow", "Fill":
            await tool(artist, name).tap()
        await artist.locator(CANVAS).tap()
        await shows(artist, color_at(50, 50), YELLOW)
        picture = await artist.evaluate(CHECKSUM)
        await tool(artist, "Clear").tap()
        await shows(artist, color_at(50, 50), WHITE)
        await tool(artist, "Undo").tap()
        proxy.cut()
        await host.until(lambda: [each.kind for each in host.drawings[0]] == ["stroke", "fill"])

        guesser = await open_page(f"{server.url}/play/{host.code}")
        await expect(guesser.locator(CANVAS)).to_be_visible()
        await shows(guesser, CHECKSUM, picture)
        assert await guesser.evaluate(color_at(2, 2)) == WHITE
        await mouse_stroke(guesser, [(2, 2), (9, 9)])
        await artist.reload()
        await expect(tool(artist, "Undo")).to_be_visible()
        await shows(artist, CHECKSUM, picture)

        for name in LONG_NAMES:
            other = await connect(server)
            await other.join(name, code=host.code)
            other.type("هل هي قطة صغيرة؟" if name.isascii() else "これは<b>ねこ</b>ですか")
        await expect(guesser.get_by_text("これは<b>ねこ</b>ですか")).to_have_count(2)
        for page in artist, guesser:
            assert await faults_on_screens(page) == await axe_violations(page) == []
        await guesser.get_by_label("Your guess").focus()
        for screen in PHONES:
            width, height = SCREENS[screen]
            await guesser.set_viewport_size({"width": width, "height": height})
            async with keyboard(guesser):
                assert await faults(guesser) == []
                assert (await guesser.locator(CANVAS).bounding_box())["width"] > 180

        await guesser.get_by_label("Your guess").fill(word.upper())
        await guesser.get_by_label("Your guess").press("Enter")
        await expect(artist.get_by_text("guessed the word!")).to_be_visible()
        assert not other.sees(word)
    host.send("end")
    await host.until(lambda: host.lobby["results"])
    path = f"/matches/{host.lobby['results']['key']}"

    async def is_stored():
        return (await server.get(f"{path}/replay"))[0] == 200

    await eventually(is_stored)
    await guesser.goto(server.url + path)
    await guesser.get_by_role("slider").press("End")
    await expect(guesser.locator(CANVAS)).to_be_visible()
    await shows(guesser, CHECKSUM, picture)
