"""Programs that tests start themselves, and waiting for what they do."""

import asyncio
import inspect
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
KERNEL_CACHE = ROOT / ".cache" / "kernels"
PATIENCE = 90  # seconds; only a failing test waits this long, however busy the machine is
FRAME_RATE = 15  # a second, in a browser: it draws in software, and at 60 takes most of a core


def need(program, package, *folders):
    """The path of a program, or a skip that says what to install."""
    found = (shutil.which(program, path=folder) for folder in (*folders, None))
    return next(filter(None, found), None) or pytest.skip(
        f"{program} is missing: sudo apt-get install {package}"
    )


def script(name):
    """A JavaScript file in this folder, as an expression."""
    return Path(__file__).with_name(f"{name}.js").read_text().strip().removesuffix(";")


def need_node(*packages):
    """The path of Node, once `npm ci` has installed these packages."""
    node = need("node", "nodejs npm")
    if not all((ROOT / "node_modules" / package).exists() for package in packages):
        pytest.skip(f"{', '.join(packages)} is missing: npm ci")
    return node


@contextmanager
def process_group(command, **options):
    """Run a program, and afterwards stop it together with all that it started."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def free_port():
    """It is left in TIME_WAIT: for a minute, only a server that asks for it by number gets it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        with socket.create_connection(address := probe.getsockname()):
            probe.accept()[0].close()
        return address[1]


def wait_for(condition, what="the condition", seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return outcome


async def eventually(condition, what="the condition"):
    """Like `wait_for`, while clients keep playing. The condition may be async."""
    deadline = time.monotonic() + PATIENCE
    while True:
        outcome = condition()
        if outcome := await outcome if inspect.isawaitable(outcome) else outcome:
            return outcome
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        await asyncio.sleep(0.05)
