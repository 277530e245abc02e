"""Keeps pages from starving the game: a view's thread is off the event loop, but not off the GIL."""

import asyncio
from collections.abc import Awaitable, Callable
from weakref import WeakKeyDictionary

from django.http import HttpRequest, HttpResponse
from django.utils.decorators import async_only_middleware

VIEWS_AT_ONCE = 3

Handler = Callable[[HttpRequest], Awaitable[HttpResponse]]


@async_only_middleware
def few_at_a_time(get_response: Handler) -> Handler:
    """The body has been read by now, and the response is sent later: a slow client holds no turn."""
    turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()

    async def middleware(request: HttpRequest) -> HttpResponse:
        async with turns.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(VIEWS_AT_ONCE)):
            return await get_response(request)

    return middleware
