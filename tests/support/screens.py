"""Checks a scene game's layout on every kind of screen."""

from contextlib import asynccontextmanager

from tests.support.tools import ROOT, need_node, script

SCREENS = {
    "small phone": (320, 568),
    "phone": (390, 844),
    "sideways phone": (844, 390),
    "tablet": (820, 1180),
    "television": (1366, 768),
    "large television": (1920, 1080),
}
PHONES = ("small phone", "phone", "sideways phone")
KEYBOARD_SHARE = 0.48  # of the screen's height
LONG_NAMES = [
    "W" * 20,
    "عبد الرحمن بن محمد",
    "長い名前のプレイヤーさんです",
    "Maximiliana-Theodora",
]

# An expression, so that WebDriver can run it too.
FAULTS = script("screen_faults")


async def faults(page, *, may_scroll=False):
    """What overlaps, is cut off or is under 14 px, as sentences."""
    found = await page.evaluate(FAULTS)
    return [each for each in found if not (may_scroll and each == "the main part scrolls")]


async def faults_on_screens(page, screens=SCREENS, *, may_scroll=()):
    """`may_scroll` names screens."""
    found = []
    for screen in screens:
        width, height = SCREENS[screen]
        await page.set_viewport_size({"width": width, "height": height})
        own = await faults(page, may_scroll=screen in may_scroll)
        found += [f"{screen}: {each}" for each in own]
    return found


@asynccontextmanager
async def keyboard(page):
    """As on iOS: the page keeps its size, and only the visual viewport shrinks."""
    resized = "visualViewport.dispatchEvent(new Event('resize'))"
    height = f"{{ configurable: true, get: () => innerHeight * {1 - KEYBOARD_SHARE} }}"
    await page.evaluate(f"Object.defineProperty(visualViewport, 'height', {height}), {resized}")
    yield
    await page.evaluate(f"delete visualViewport.height, {resized}")


async def axe_violations(page):
    need_node("axe-core")
    if not await page.evaluate("'axe' in window"):
        await page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    violations = (await page.evaluate("axe.run()"))["violations"]
    return [(each["id"], [node["html"] for node in each["nodes"]]) for each in violations]
