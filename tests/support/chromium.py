"""Pages in a real Chromium, each with its own cookies, which note anything that goes wrong."""

import json
import sys
from contextlib import contextmanager
from subprocess import PIPE
from urllib.parse import urlsplit

from tests.support.tools import FRAME_RATE, PATIENCE, need, process_group, script

DESKTOP = {"viewport": {"width": 960, "height": 600}}
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
_PROGRAM = "chromium-headless-shell"  # the whole browser also draws a window round each page
# *.test names reach loopback, for playing under a name other than localhost. Others fail.
ARGUMENTS = [
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, "
    "EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",
]
# Gives a page `load("net/stream")`: the very module that it runs, by its versioned address.
LOAD = """window.load = (path) =>
  import(document.querySelector("script[src]").src.replace("ui/swatch", path));"""
# Chromium has no setting for its frame rate, so a page's callbacks are held back to some frames.
SLOW_DISPLAY = f"({script('slow_display')})({FRAME_RATE})"


@contextmanager
def launch(folder):
    """Start a Chromium and give its address. Unlike a browser object, that suits any event loop."""
    options = {"executablePath": need(_PROGRAM, _PROGRAM), "args": ARGUMENTS}
    config = folder / "launch.json"
    config.write_text(json.dumps(options | {"host": "127.0.0.1"}))
    command = [sys.executable, "-m", "playwright", "launch-server", "--browser=chromium"]
    with process_group([*command, f"--config={config}"], stdout=PIPE, text=True) as server:
        yield server.stdout.readline().strip()


async def open_page(browser, url=None, *, beside=None, **options):
    """A new person's page, or with `beside=page` another tab of theirs.

    `page.problems` collects script errors, CSP violations and requests to other hosts.
    """
    context = beside.context if beside else await browser.new_context(**DESKTOP | options)
    context.set_default_timeout(PATIENCE * 1000)
    page = await context.new_page()
    await page.add_init_script(LOAD)
    page.problems = []

    def on_console(message):
        if "Content Security Policy" in message.text:
            page.problems.append(message.text)

    def on_request(request):
        host = urlsplit(request.url).hostname
        if host and host not in ("localhost", "127.0.0.1") and not host.endswith(".test"):
            page.problems.append(f"request to {request.url}")

    page.on("pageerror", lambda error: page.problems.append(error.stack or error.message))
    page.on("console", on_console)
    page.on("request", on_request)
    if url:
        await page.goto(url)
    return page
