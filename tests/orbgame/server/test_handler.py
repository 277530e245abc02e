"""The handler overrides parts of Django's that are not public."""

import asyncio
import threading

import pytest
from channels.testing import HttpCommunicator
from django.core.signals import request_started
from django.http import HttpResponse
from django.urls import path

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


urlpatterns = [path("", view), path("accounts/<path:rest>", hanging_view)]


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
@pytest.mark.parametrize(
    ("method", "address"),
    [("POST", "/accounts/login/"), ("GET", "/accounts/github/login/callback/")],
)
async def test_a_page_is_served_while_many_sign_ins_wait(settings, method, address):
    settings.ROOT_URLCONF, settings.MIDDLEWARE = __name__, [f"{__name__}.note_thread"]
    handler, headers = ThreadPoolHandler(), [(b"host", b"localhost")]
    answered.clear()
    requests = [HttpCommunicator(handler, method, address, headers=headers) for _ in range(20)]
    requests.append(HttpCommunicator(handler, "GET", "/", headers=headers))
    *sign_ins, page = (asyncio.create_task(each.get_response(timeout=90)) for each in requests)
    assert (await page)["status"] == 200
    answered.set()
    assert {each["body"] for each in await asyncio.gather(*sign_ins)} == {b"True"}
    await asyncio.gather(*(each.wait(timeout=60) for each in requests))
