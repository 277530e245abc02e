"""Runs the application on uvicorn, the high-capacity server."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn

from orbgame import process
from orbgame.asgi import application
from orbgame.runtime import runtime
from orbgame.serving import limits


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # it would close the sockets before the lobbies were saved


def serve(host: str, port: int, announce: Callable[[], None]) -> None:
    config = uvicorn.Config(
        application,
        host=host,
        port=port,
        backlog=limits.BACKLOG,
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
        ws="websockets-sansio",
        ws_max_size=limits.MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        ws_ping_interval=limits.PING_SECONDS,
        ws_ping_timeout=limits.PONG_SECONDS,
    )
    asyncio.run(_run(_Server(config), announce))


async def _run(server: _Server, announce: Callable[[], None]) -> None:
    await runtime.start()
    stopped = process.stop_signal()
    serving = asyncio.create_task(server.serve())
    while not (server.started or serving.done()):
        await asyncio.sleep(0.01)
    await asyncio.to_thread(announce)
    await stopped.wait()
    await runtime.stop()
    server.should_exit = True
    await serving
