"""What a class that signs in, or a provider that hangs, costs everyone else."""

import asyncio
import re
import socket
from time import monotonic
from urllib.parse import urlencode

CLASS = 60
HANGING = 3
PASSWORD, CSRF = "seven purple orbs", "x" * 32
_ACCOUNTS = f"""
from django.contrib.auth.hashers import make_password
from accounts.models import User
for number in range({CLASS}):
    User.objects.create(username=f"Pupil {{number}}", password=make_password({PASSWORD!r}))
"""


async def request(server, path, form=None):
    """The status and seconds, for a new visitor."""
    began, body = monotonic(), urlencode(form or {})
    lines = [f"{'GET' if form is None else 'POST'} {path} HTTP/1.1", "Host: localhost"]
    lines += ["Accept-Encoding: gzip", "Connection: close"]
    if form is not None:
        lines += [f"Cookie: {server.site.cookie('csrf')}={CSRF}", f"X-CSRFToken: {CSRF}"]
        lines += ["Content-Type: application/x-www-form-urlencoded", f"Content-Length: {len(body)}"]
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write("\r\n".join([*lines, "", body]).encode())
    response = await reader.read()
    writer.close()
    return int(re.match(rb"HTTP/1.1 (\d+)", response)[1]), monotonic() - began


async def _beside_pages(server, requests):
    """Each request ends in a redirect, to where a sign-in leads or back to its page."""
    await request(server, "/")
    waiting, pages = asyncio.gather(*requests), []
    while not waiting.done():
        pages += [await request(server, path) for path in ("/", "/health")]
        await asyncio.sleep(0.1)
    answers = await waiting
    return {
        "errors": sum(it != 302 for it, _ in answers) + sum(it != 200 for it, _ in pages),
        "note:s until the last was answered": max(seconds for _, seconds in answers),
        "note:ms for the slowest other page": 1000 * max(seconds for _, seconds in pages),
    }


async def sign_ins(rig):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        provider = {"CLIENT_ID": "id", "SECRET": "secret"}
        provider["URL"] = f"http://127.0.0.1:{silent.getsockname()[1]}"
        server = rig.serve(**{f"ORBGAME_OIDC_{name}": it for name, it in provider.items()})
        rig.site.python(_ACCOUNTS)
        forms = [{"login": f"Pupil {n}", "password": PASSWORD} for n in range(CLASS)]
        passwords = (request(server, "/accounts/login/", form) for form in forms)
        yield f"{CLASS} password sign-ins at once", await _beside_pages(server, passwords)
        hanging = (request(server, "/accounts/oidc/sso/login/", {}) for _ in range(HANGING))
        yield f"{HANGING} sign-ins at a provider that hangs", await _beside_pages(server, hanging)
