"""What a socket's opening request says: whose page it came from, and which session it has."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http.cookie import parse_cookie
from django.http.request import split_domain_port, validate_host


@dataclass(frozen=True)
class Handshake:
    address: str
    session: str | None
    site: str  # the address that links should carry


def read_handshake(scope: dict[str, Any]) -> Handshake | None:
    """None for a socket from another site's page. A program that sends no `Origin` is welcome."""
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    host, origin = headers.get(b"host", "").lower(), headers.get(b"origin", "").lower()
    if origin and origin != settings.ORBGAME_URL:
        is_ours = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        if not is_ours or origin not in (f"http://{host}", f"https://{host}"):
            return None
    return Handshake(
        address=(scope.get("client") or [""])[0],
        session=parse_cookie(headers.get(b"cookie", "")).get(settings.SESSION_COOKIE_NAME),
        site=settings.ORBGAME_URL or origin or f"http://{host}",
    )
