"""One run's servers, all on one core, and what a crowd on another core costs them."""

import asyncio
import os
import tempfile
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from time import monotonic

import psutil

from orbgame.loadtest import Crowd, Player
from tests.support.services import Postgres, Redis
from tests.support.site import Site
from tests.support.tools import free_port

SERVER_CORE, DRIVER_CORE = min(os.sched_getaffinity(0)), max(os.sched_getaffinity(0))
# Every client comes from one address, and each joins once.
ROOMY = {"ORBGAME_CLIENTS_PER_ADDRESS": 20_000, "ORBGAME_WORKER_CAPACITY": 20_000}


@contextmanager
def _on_the_servers_core():
    """A process inherits the core of the thread that starts it."""
    os.sched_setaffinity(0, {SERVER_CORE})
    try:
        yield
    finally:
        os.sched_setaffinity(0, {DRIVER_CORE})


class Rig(AsyncExitStack):
    """Everything that this process has started is "the server", and is stopped on the way out."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds = seconds
        self.site = Site(Path(self.enter_context(tempfile.TemporaryDirectory())), **ROOMY)

    def serve(self, *arguments, **env):
        self.callback(self.site.close)
        with _on_the_servers_core():
            return self.site.serve(*arguments, **env)

    def launch(self, *command):
        """Start a reference server. `{port}` in its command is a free one."""
        port = free_port()
        self.callback(self.site.close)
        with _on_the_servers_core():
            command = [str(word).format(port=port) for word in command]
            return self.site.launch(command, "Listening", port)

    def add_redis(self) -> None:
        with _on_the_servers_core():
            redis = Redis()
        self.callback(redis.stop)
        self.site.env["REDIS_URL"] = redis.url

    def scale_out(self) -> None:
        """Redis, PostgreSQL and a worker, for a web process to join."""
        self.add_redis()
        with _on_the_servers_core():
            postgres = Postgres()
            self.callback(postgres.remove)
            self.callback(self.site.close)
            self.site.env |= {"DATABASE_URL": postgres.url(), "ORBGAME_SECRET_KEY": "benchmark"}
            self.site.worker()

    def crowd(self, server, kind: type[Player] = Player) -> Crowd:
        crowd = Crowd(f"http://127.0.0.1:{server.port}", kind)
        self.push_async_callback(crowd.leave)
        return crowd

    async def measure(self, crowd: Crowd, *, warm_up: float | None = None) -> dict[str, float]:
        await asyncio.sleep(self.seconds / 2 if warm_up is None else warm_up)
        cpu, began = self.cpu_seconds(), monotonic()
        measuring = asyncio.create_task(crowd.measure(self.seconds))
        await asyncio.sleep(self.seconds)  # the crowd's arithmetic afterwards is not in the window
        share = (self.cpu_seconds() - cpu) / (monotonic() - began)
        figures = await measuring
        if not (updates := figures["updatesPerSecond"] * figures["joined"]):
            raise RuntimeError(f"No update arrived.\n{self.site.log}")
        return figures | {"cpuMicros": share / updates * 1e6, "serverCpuPercent": share * 100}

    def cpu_seconds(self) -> float:
        """User and system time, with that of children who have ended."""
        return sum(sum(each.cpu_times()[:4]) for each in psutil.Process().children(recursive=True))

    def memory_bytes(self) -> int:
        return sum(each.memory_info().rss for each in psutil.Process().children(recursive=True))
