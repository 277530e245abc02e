"""The handler overrides parts of Django's that are not public."""

import asyncio
import threading

import pytest
from channels.testing import HttpCommunicator
from django.core.signals import request_started
from django.http import HttpResponse
from django.urls import path

from accounts.models import Switches
from orbgame.server.handler import VIEWS_AT_ONCE, ThreadPoolHandler


def note_thread(get_response):
    def middleware(request):
        request.first_thread = threading.current_thread()
        return get_response(request)

    return middleware


def view(request):
    assert request.first_thread is threading.current_thread()
    return HttpResponse(request.first_thread.name)


answered = threading.Event()


def hanging_view(request, rest):
    return HttpResponse(answered.wait(60))


running = []


def counting_view(request):
    """Answers with how many run at once, after giving up the GIL for a query."""
    running.append(request)
    Switches.current()
    at_once = len(running)
    running.remove(request)
    return HttpResponse(at_once)


urlpatterns = [
    path("", view),
    path("count", counting_view),
    path("accounts/<path:rest>", hanging_view),
    path("slow/<path:rest>", hanging_view),
]


@pytest.mark.django_db(transaction=True)
async def test_middleware_and_views_run_together_on_a_few_lasting_threads(settings):
    settings.ROOT_URLCONF, settings.MIDDLEWARE = __name__, [f"{__name__}.note_thread"]
    handler, names, signalled = ThreadPoolHandler(), set(), set()

    def note(**_):
        signalled.add(threading.current_thread())

    request_started.connect(note)
    for _ in range(10):
        request = HttpCommunicator(handler, "GET", "/", headers=[(b"host", b"localhost")])
        names.add((await request.get_response(timeout=60))["body"].decode())
        await request.wait(timeout=60)
    request_started.disconnect(note)
    assert names <= {f"view_{number}" for number in range(VIEWS_AT_ONCE)}
    assert len(signalled) == 1


@pytest.mark.django_db(transaction=True)
async def test_a_crowds_views_take_turns(settings, monkeypatch):
    monkeypatch.setattr("orbgame.server.handler.TURN_SECONDS", 60)
    settings.ROOT_URLCONF, settings.MIDDLEWARE = __name__, []
    handler, headers = ThreadPoolHandler(), [(b"host", b"localhost")]
    requests = [HttpCommunicator(handler, "GET", "/count", headers=headers) for _ in range(20)]
    answers = await asyncio.gather(*(each.get_response(timeout=60) for each in requests))
    assert {each["body"] for each in answers} == {b"1"}
    await asyncio.gather(*(each.wait(timeout=60) for each in requests))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("method", "address", "count"),
    [
        ("POST", "/accounts/login/", 20),
        ("GET", "/accounts/github/login/callback/", 20),
        ("GET", "/slow/page", VIEWS_AT_ONCE - 1),
    ],
)
async def test_a_page_is_served_while_sign_ins_or_slow_pages_wait(settings, method, address, count):
    settings.ROOT_URLCONF, settings.MIDDLEWARE = __name__, [f"{__name__}.note_thread"]
    handler, headers = ThreadPoolHandler(), [(b"host", b"localhost")]
    answered.clear()
    requests = [HttpCommunicator(handler, method, address, headers=headers) for _ in range(count)]
    requests.append(HttpCommunicator(handler, "GET", "/", headers=headers))
    *sign_ins, page = (asyncio.create_task(each.get_response(timeout=90)) for each in requests)
    assert (await page)["status"] == 200
    answered.set()
    assert {each["body"] for each in await asyncio.gather(*sign_ins)} == {b"True"}
    await asyncio.gather(*(each.wait(timeout=60) for each in requests))
