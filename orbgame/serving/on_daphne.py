"""Runs the application on Daphne. Importing its server makes the event loop."""

import asyncio
from collections.abc import Callable

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server, twisted_loop

from orbgame import process
from orbgame.asgi import application
from orbgame.runtime import runtime
from orbgame.serving import limits


def serve(host: str, port: int, announce: Callable[[], None]) -> None:
    (endpoint,) = build_endpoint_description_strings(host=host, port=port)
    server = Server(
        application,
        [f"{endpoint}:backlog={limits.BACKLOG}"],
        signal_handlers=False,
        ping_interval=limits.PING_SECONDS,
        ping_timeout=limits.PONG_SECONDS,
        websocket_timeout=-1,
        websocket_max_message_size=limits.MAX_FRAME_BYTES,
        websocket_max_frame_size=limits.MAX_FRAME_BYTES,
    )

    async def supervise() -> None:
        try:
            stopped = process.stop_signal()
            await asyncio.to_thread(announce)
            await stopped.wait()
            await runtime.stop()
        finally:
            server.stop()

    twisted_loop.run_until_complete(runtime.start())
    supervising = twisted_loop.create_task(supervise())
    server.run()
    supervising.result()
