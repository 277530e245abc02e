"""A pointer on a canvas, and what the canvas shows."""

from playwright.async_api import expect

from orbgame.client import Client

CANVAS, CHOICE = ".l-canvas canvas", ".l-grid button"
# Expressions, so that WebDriver can run them too.
CHECKSUM = f"""(() => {{
  const {{ data }} = document.querySelector("{CANVAS}").getContext("2d")
    .getImageData(0, 0, 960, 720);
  return new Int32Array(data.buffer).reduce((sum, pixel) => (Math.imul(sum, 31) + pixel) | 0, 0);
}})()"""


def color_at(x, y):
    return f"""[...document.querySelector("{CANVAS}").getContext("2d")
      .getImageData({x} * 9.6, {y} * 7.2, 1, 1).data].slice(0, 3).join()"""


async def on_page(page, points):
    """From 0 to 100 across the canvas to the page's pixels."""
    box = await page.locator(CANVAS).bounding_box()
    return [
        (box["x"] + x * box["width"] / 100, box["y"] + y * box["height"] / 100) for x, y in points
    ]


async def mouse_stroke(page, points):
    first, *rest = await on_page(page, points)
    await page.mouse.move(*first)
    await page.mouse.down()
    for each in rest:
        await page.mouse.move(*each)
    await page.mouse.up()


async def start_sketch(host):
    """The host is at a big screen, and someone else has a seat. They will be the first artist."""
    await host.until(lambda: len(host.players) == 1)
    absent = await Client(host.url).connect()
    await absent.join("Absent", code=host.code)
    await absent.close()  # whoever has dropped out draws last
    await host.until(lambda: host.players[absent.player_id].get("away"))
    host.send("start")
    await host.until(lambda: host.sees("is choosing"))


async def take_the_pen(page, host):
    """Returns the word."""
    await start_sketch(host)
    choice = page.locator(CHOICE).first
    word = await choice.inner_text()
    await choice.click()
    await expect(page.get_by_role("button", name="Undo")).to_be_visible()
    await host.until(lambda: host.drawings)
    return word
