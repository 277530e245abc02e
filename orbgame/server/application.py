"""The ASGI application: it routes to the pages or the game's socket, on any server."""

import asyncio
from typing import Any

from lobbies.gateway.consumer import PlayConsumer
from orbgame.server import limits
from orbgame.server.handler import ThreadPoolHandler
from orbgame.server.proxies import NO_UPGRADE, Proxies, with_header
from orbgame.server.runtime import Runtime
from orbgame.server.static_files import with_static_files

_SOCKET_PATH = "/ws/play"
_PROBE_PATHS = ("/health", "/metrics")
_UNLISTED_HOST = b"This is not the site's address. Its admin can set that in ORBGAME_URL.\n"


class Application:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self._pages = with_static_files(ThreadPoolHandler())
        self._proxies = Proxies()
        self._arrival = asyncio.Lock()

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan":
            await self._lifespan(receive, send)
            return
        async with self._arrival:  # one at a time, or a crowd would all come before the next tick
            await asyncio.sleep(0)
        gateway = self.runtime.gateway or await self.runtime.start()
        if scope["path"] in _PROBE_PATHS:  # they come by any name, and their answers hold no link
            scope = with_header(scope, "host", "localhost") | {"gateway": gateway}
        is_game = scope["path"].rstrip("/") == _SOCKET_PATH
        if (restored := self._proxies.restore(scope)) is None:
            await _refuse(send, 400, _UNLISTED_HOST)
        elif scope["type"] == "http":
            if is_game:
                self._proxies.hint(NO_UPGRADE, _SOCKET_PATH)
            await self._serve_page(restored, receive, send)
        elif is_game:
            await PlayConsumer(gateway)(restored, receive, send)
        else:
            await receive()
            await send({"type": "websocket.close"})

    async def _serve_page(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        """Django would store a body of any size before it looked at the request."""
        received = 0

        async def receive_within_limit() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limits.MAX_BODY_BYTES:
                return message
            await _refuse(send, 413, limits.BODY_TOO_LARGE)
            return {"type": "http.disconnect"}

        # The server has checked that it is a number.
        if int(dict(scope["headers"]).get(b"content-length", 0)) > limits.MAX_BODY_BYTES:
            await _refuse(send, 413, limits.BODY_TOO_LARGE)
        else:
            await self._pages(scope, receive_within_limit, send)

    async def _lifespan(self, receive: Any, send: Any) -> None:
        await receive()
        try:
            await self.runtime.start()
        except Exception as error:
            await send({"type": "lifespan.startup.failed", "message": str(error)})
            return
        await send({"type": "lifespan.startup.complete"})
        await receive()
        await self.runtime.stop()
        await send({"type": "lifespan.shutdown.complete"})


async def _refuse(send: Any, status: int, text: bytes) -> None:
    """Closing the connection saves reading the rest of the request."""
    headers = [
        (b"content-type", b"text/plain"),
        (b"content-length", b"%d" % len(text)),
        (b"connection", b"close"),
    ]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": text})
