"""Parses variables. An error never quotes a URL, which may hold a password."""

import re
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any
from urllib.parse import quote, unquote_to_bytes, urlsplit
from zoneinfo import available_timezones

# Where a platform's own proxy connects from.
_PRIVATE = "10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 172.16.0.0/12 192.168.0.0/16 ::1 fc00::/7"
_HOST_AND_PORT = r"(\[[\w:.%]+\]|[\w.%-]*)(:\d{0,5})?"
_MAX_SITE_NAME_CHARACTERS = 60  # it is in every page's header and title, and each mail's subject


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"it must be a whole number from 1 up, not {text!r}.")
    return int(text)


def networks(text: str) -> list[IPv4Network | IPv6Network]:
    ranges = text.lower().replace("private", _PRIVATE).replace(",", " ").split()
    return [ip_network(each, strict=False) for each in ranges]


def header_name(text: str) -> str:
    if not re.fullmatch(r"[a-zA-Z0-9-]+", text):
        raise ValueError(f"it must be one header's name, such as CF-Connecting-IP, not {text!r}.")
    return text


def origin(text: str) -> str:
    """An address as a browser would send it in `Origin`."""
    if re.search(r"[\s,;|]", text) or text.count("://") > 1:
        raise ValueError("it must be one address. Have your proxy redirect any others to it.")
    if not (found := re.fullmatch(rf"(https?)://(?=[\w[]){_HOST_AND_PORT}/*", text.lower())):
        raise ValueError("it must look like https://play.example.org, with no path.")
    scheme, host, _ = found.groups()
    port, usual_port = urlsplit(text).port, {"http": 80, "https": 443}[scheme]
    address = f"{scheme}://{host.encode('idna').decode()}"
    return address if port in (None, usual_port) else f"{address}:{port}"


def web_address(text: str) -> str:
    url = urlsplit(text if "://" in text else f"https://{text}")
    if url.scheme not in ("http", "https") or not re.fullmatch(
        rf"(.*@)?(?=[\w[]){_HOST_AND_PORT}", url.netloc
    ):
        raise ValueError("it must look like https://example.org/page.")
    return url.geturl()


def site_name(text: str) -> str:
    if len(name := " ".join(text.split())) > _MAX_SITE_NAME_CHARACTERS:
        raise ValueError(f"it can have at most {_MAX_SITE_NAME_CHARACTERS} characters.")
    return name


def time_zone(text: str) -> str:
    zones = {zone.lower(): zone for zone in available_timezones()}
    if not (zone := zones.get(text.lower().replace(" ", "_"))):
        raise ValueError(f"it must be a time zone such as Europe/Madrid, not {text!r}.")
    return zone


def service_url(text: str, schemes: tuple[str, ...], example: str) -> str:
    """The URL with its user and password percent-encoded, as people seldom write them.

    They end at the last `@` before the query, so `/`, `#`, `?` and `@` may stand in them.
    """
    scheme, _, rest = text.partition("://")
    address, *query = re.split(r"(?=\?\w+=)", rest, maxsplit=1)
    login, at, place = ("", "", address) if address.startswith("/") else address.rpartition("@")
    hosts = place.partition("/")[0].split(",")
    if scheme.lower() not in schemes or not all(re.fullmatch(_HOST_AND_PORT, h) for h in hosts):
        raise ValueError(f"it must look like {example}.")
    login = ":".join(quote(unquote_to_bytes(part), safe="") for part in login.split(":", 1))
    return "".join([scheme.lower(), "://", login, at, place, *query])


def database(text: str) -> dict[str, Any]:
    """A PostgreSQL URL, as Django's settings for it."""
    from psycopg import conninfo  # slow to import, and SQLite does without it

    example = "postgres://user:password@host:5432/name. Leave it unset to use SQLite"
    url = service_url(text, ("postgres", "postgresql"), example)
    _check_parts(url, "PostgreSQL", conninfo.conninfo_to_dict)
    options = conninfo.conninfo_to_dict(url)
    if not options.get("dbname"):
        raise ValueError(f"it names no database. It must look like {example}.")
    login = {key.upper(): options.pop(key, "") for key in ("user", "password", "host", "port")}
    engine = "django.db.backends.postgresql"
    return {"ENGINE": engine, "NAME": options.pop("dbname"), **login, "OPTIONS": options}


def redis_urls(text: str) -> list[str]:
    from redis import ConnectionPool  # slow to import, and one process does without it

    example = "redis://:password@host:6379, or start with rediss:// or unix://"
    urls = re.split(r"[\s,]+(?=\w+://)", text.strip(", "))
    urls = [service_url(url, ("redis", "rediss", "unix"), example) for url in urls]
    for url in urls:
        _check_parts(url, "Redis", lambda part: ConnectionPool.from_url(part).make_connection())
    return urls


def _check_parts(url: str, service: str, load: Callable[[str], object]) -> None:
    """Loads the address and then each option, since a library's own error may quote a password."""
    address, _, query = url.partition("?")
    for option in ["", *query.split("&")]:
        try:
            load(f"{address}?{option}")
        except Exception:
            part = f"the option {option.partition('=')[0]!r}" if option else "its address"
            if option and "@" in query:  # then the ? may be inside a password
                part = "an option after the ?. In a password, write ? as %3F"
            raise ValueError(f"{service} does not accept {part}.") from None
