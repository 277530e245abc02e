"""What a long-running command needs from its process: uvloop, enough files and a stop signal."""

import asyncio
import signal
import sys

import django

from lobbies.kernel_cache import cache_kernels_in_data_folder
from orbgame.environment import Environment

WANTED_FILES = 65536  # a socket is a file, and the usual limit is 1,024


def prepare() -> None:
    """Call this before anything makes an event loop."""
    if sys.platform == "win32":
        return
    import resource

    import uvloop

    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = WANTED_FILES if most == resource.RLIM_INFINITY else min(WANTED_FILES, most)
    if 0 <= allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def stop_signal() -> asyncio.Event:
    """Set by Ctrl-C or SIGTERM."""
    stopped, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopped.set))
    return stopped


def set_up_child(environment: Environment) -> None:
    """In a process that a worker has started, load the worker's own settings and games."""
    with environment.applied():
        django.setup()
    cache_kernels_in_data_folder()
