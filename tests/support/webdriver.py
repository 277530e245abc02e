"""WebKit and Firefox, driven over W3C WebDriver: Playwright drives only its own builds of them."""

import asyncio
import json
import os
import shutil
import socket
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest

from tests.support.tools import (
    FRAME_RATE,
    PATIENCE,
    ROOT,
    eventually,
    free_port,
    need,
    process_group,
    wait_for,
)

ARROWS = {(-1, 0): "\ue012", (0, -1): "\ue013", (1, 0): "\ue014", (0, 1): "\ue015"}
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_OFFLINE_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,  # so whatever else Firefox would call stays out of reach
    "network.proxy.type": 0,
    "toolkit.telemetry.enabled": False,
}


class Browser:
    """One window. Targets are CSS selectors."""

    def __init__(self, port, capabilities):
        self._url = f"http://127.0.0.1:{port}/session"
        session = self.request("", {"capabilities": {"alwaysMatch": capabilities}})
        self._url += f"/{session['sessionId']}"

    def request(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self._url + path, data, headers, method=method)
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(request, timeout=PATIENCE) as response:
                return json.load(response)["value"]
        except urllib.error.HTTPError as error:
            with error:
                raise AssertionError(f"{path}: {error.read().decode()}") from None

    async def send(self, path, **body):
        return await asyncio.to_thread(self.request, path, body)

    async def goto(self, url):
        await self.send("/url", url=url)

    async def evaluate(self, expression):
        return await self.send("/execute/sync", script=f"return {expression}", args=[])

    async def until(self, expression):
        async def outcome():
            try:
                return await self.evaluate(expression)
            except AssertionError as error:
                if "unload" not in str(error):  # else the next page is asked
                    raise

        return await eventually(outcome, expression)

    async def visible(self, target):
        """Wait until it is shown and enabled, and return its WebDriver path."""
        found = await self.until(
            f"[...document.querySelectorAll({target!r})]"
            ".find(each => each.getClientRects().length && !each.disabled)"
        )
        return f"/element/{found[_ELEMENT]}"

    async def click(self, target):
        await self.send(f"{await self.visible(target)}/click")

    async def type(self, target, text):
        await self.send(f"{await self.visible(target)}/value", text=text)

    async def key(self, action, value):
        keys = {"type": "key", "id": "keys", "actions": [{"type": action, "value": value}]}
        await self.send("/actions", actions=[keys])

    async def drag(self, target, points):
        """With the mouse, through points that are in pixels from the target's middle."""
        origin = {_ELEMENT: (await self.visible(target)).removeprefix("/element/")}
        first, *rest = (
            {"type": "pointerMove", "origin": origin, "x": x, "y": y} for x, y in points
        )
        down, up = ({"type": each, "button": 0} for each in ("pointerDown", "pointerUp"))
        pause = {"type": "pause", "duration": 50}  # or the moves of one display frame become one
        moves = [first, down, *(step for move in rest for step in (move, pause)), up]
        await self.send("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": moves}])


@contextmanager
def webkit(folder):
    """WebKitGTK has no headless mode, so it gets an X server of its own.

    It paints without OpenGL: with no GPU, that is Mesa's software renderer, which takes five times
    the CPU and now and then crashes the page's process.
    """
    port = free_port()
    command = [need("xvfb-run", "xvfb xauth"), "--auto-servernum", "-s", "-screen 0 1400x1000x24"]
    command += ["env", "WEBKIT_DISABLE_COMPOSITING_MODE=1"]
    command += [need("WebKitWebDriver", "webkit2gtk-driver"), "--host=127.0.0.1", f"--port={port}"]
    with _session(folder, command, port, {}) as browser:
        yield browser


@contextmanager
def firefox(folder, preferences=None):
    path = os.pathsep.join([str(ROOT / ".cache/geckodriver/bin"), os.environ["PATH"]])
    driver = shutil.which("geckodriver", path=path) or pytest.skip(
        "geckodriver is missing: micromamba create -p .cache/geckodriver -c conda-forge geckodriver"
    )
    options = {
        "binary": need("firefox-esr", "firefox-esr"),
        "args": ["-headless"],
        "prefs": _OFFLINE_FIREFOX | {"layout.frame_rate": FRAME_RATE} | (preferences or {}),
    }
    port = free_port()
    command = [driver, f"--port={port}", "--websocket-port=0", f"--profile-root={folder}"]
    with _session(folder, command, port, {"moz:firefoxOptions": options}) as browser:
        yield browser


@contextmanager
def _session(folder, command, port, capabilities):
    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    # No profile, proxy or desktop session of the developer's.
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    with process_group(command, env=env):
        wait_for(listening, "the WebDriver server")
        browser = Browser(port, capabilities)
        browser.request("/window/rect", {"width": 960, "height": 640})
        yield browser
        browser.request("", method="DELETE")
