"""Reads the environment. A value that cannot be used stops start-up and names its variable."""

import ipaddress
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.core.management.utils import get_random_secret_key
from dotenv import load_dotenv
from filelock import FileLock

T = TypeVar("T")
D = TypeVar("D")


def load_env_file() -> None:
    """Add what `.env` in the current folder sets. The real environment wins."""
    try:
        load_dotenv(".env", encoding="utf-8-sig", interpolate=False)
    except UnicodeDecodeError:
        raise ImproperlyConfigured(".env must be saved as UTF-8.") from None


def read(name: str, parse: Callable[[str], T], default: D) -> T | D:
    """A blank variable is an unset one."""
    if not (text := os.environ.get(name, "").strip()):
        return default
    try:
        return parse(text)
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} cannot be used: {error}") from None


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"it must be a whole number from 1 up, not {text!r}.")
    return int(text)


def items(text: str) -> list[str]:
    return text.replace(",", " ").split()


def networks(text: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    return [ipaddress.ip_network(each, strict=False) for each in items(text)]


def redis_urls(text: str) -> list[str]:
    if any(urlsplit(url).scheme not in ("redis", "rediss", "unix") for url in items(text)):
        raise ValueError("each URL must start with redis://, rediss:// or unix://.")
    return items(text)


def origin(text: str) -> str:
    """An address as a browser would send it in `Origin`."""
    url = urlsplit(text.lower())
    if url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/"):
        raise ValueError(f"it must look like https://play.example.org, with no path, not {text!r}.")
    usual_port = {"http": 80, "https": 443}[url.scheme]
    host = url.netloc.rpartition(":")[0] if url.port == usual_port else url.netloc
    return f"{url.scheme}://{host.encode('idna').decode()}"


def data_dir() -> Path:
    folder = read("ORBGAME_DATA_DIR", Path, platformdirs.user_data_path("orbgame", appauthor=False))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"ORBGAME_DATA_DIR cannot be used: {error}") from None
    return folder


def stored_secret_key(folder: Path) -> str:
    """The key in the data folder, made on first use and readable by its owner alone."""
    file = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        file.touch(mode=0o600)
        if not file.read_text().strip():
            file.write_text(get_random_secret_key())
        return file.read_text().strip()
