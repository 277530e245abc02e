"""Runs Django's views on a small thread pool, so that pages take little of the GIL from the game.

Django's own ASGI handler changes thread twice for each middleware, and opens a database connection
for each request. This one runs the whole stack in one go, on one of a few lasting threads.

While any view computes, the event loop waits for the GIL after each message that it reads. So views
take turns, and the loop catches up between them.
"""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponseBase

VIEWS_AT_ONCE = 3
TURN_SECONDS = 0.05  # a view that takes longer is likely to be waiting, so the next one starts
# Views that hash a password, or wait for a provider or a mail server, have threads of their own.
WAITING_VIEWS_AT_ONCE = 8
_WAITS_ON_POST = re.compile(r"/accounts/|/profile/delete|/admin/.*(login|password|user/add)")
_WAITS_ON_GET = re.compile(r"/accounts/.+/login/")  # a provider's pages


class ThreadPoolHandler(ASGIHandler):
    def __init__(self) -> None:
        super().__init__()
        self._arrival, self._turn = asyncio.Lock(), asyncio.Lock()
        self._respond_quickly, self._respond_slowly = (
            sync_to_async(self._respond, thread_sensitive=False, executor=ThreadPoolExecutor(*pool))
            for pool in ((VIEWS_AT_ONCE, "view"), (WAITING_VIEWS_AT_ONCE, "waiting view"))
        )

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Skips Django's thread for each request, which would only run the request's signals."""
        async with self._arrival, self._turn:
            pass  # a crowd waits here, where each holds less for the garbage collector to scan
        await self.handle(scope, receive, send)

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> Any:
        """The body has been read and the response is sent later: a slow client holds no thread."""
        waits = (_WAITS_ON_POST if request.method == "POST" else _WAITS_ON_GET).match(request.path)
        if waits:
            return await self._respond_slowly(request)
        async with asyncio.TaskGroup() as group, self._turn:
            response = group.create_task(self._respond_quickly(request))
            await asyncio.wait([response], timeout=TURN_SECONDS)
        return response.result()

    def _respond(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self.get_response(request)
        finally:
            close_old_connections()  # `request_finished` does this too, but on another thread
