"""`orbgame serve`. Its options decide some settings, so it runs before Django is set up."""

import argparse
import importlib
import importlib.util
import os
import shlex
import socket
import sys
from ipaddress import ip_address
from pathlib import Path

import django
import segno
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from orbgame.environment import Environment
from orbgame.server import process

LOOPBACK, EVERY_INTERFACE = "127.0.0.1", "0.0.0.0"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: the variable PORT, or 8000")
    parser.add_argument("--host", help="the address to listen on (default: this machine only)")
    parser.add_argument("--lan", action="store_true", help="let the local network play")
    parser.add_argument("--no-worker", action="store_true", help="leave lobbies to `runlobbies`")
    parser.add_argument("--server", choices=["daphne", "uvicorn"], default="daphne", type=str.lower)
    parser.add_argument(
        "--game", action="append", default=[], type=Path, metavar="PATH",
        help="offer a scene game's file or folder, and reload it when it is saved",
    )  # fmt: skip


def run(options: argparse.Namespace, environment: Environment) -> None:
    if not importlib.util.find_spec(options.server):
        raise ImproperlyConfigured("--server uvicorn needs the extra: pip install '.[uvicorn]'")
    host, port = _free_address(
        options.host or (EVERY_INTERFACE if options.lan else LOOPBACK),
        environment.read("PORT", _port, 8000) if options.port is None else options.port,
    )
    if not ip_address(host).is_loopback and not environment.read("ORBGAME_URL", str, ""):
        name = _lan_address() if ip_address(host).is_unspecified else host
        name = f"[{name}]" if ":" in name else name
        environment.override("ORBGAME_URL", f"http://{name}:{port}")
    if options.game:
        games = [environment.read("ORBGAME_GAMES", str, ""), *map(os.path.realpath, options.game)]
        environment.override("ORBGAME_GAMES", os.pathsep.join(games))
    process.prepare()
    with environment.applied():
        django.setup()
    from lobbies.apps import scene_loader
    from orbgame.server.application import Application
    from orbgame.server.runtime import Runtime

    scene_loader().set_drafts(options.game)
    application = Application(Runtime(with_worker=not options.no_worker))
    print(f"Data folder: {settings.ORBGAME_DATA_DIR}", flush=True)
    server = importlib.import_module(f"orbgame.server.on_{options.server}")
    server.serve(application, host, port, lambda: _announce(port, with_qr_code=options.lan))


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ValueError(f"it must be a port number, such as 8000, not {text!r}.")
    return int(text)


def _free_address(host: str, port: int) -> tuple[str, int]:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with socket.create_server((str(address[0]), port), family=family) as probe:
            return probe.getsockname()[0], probe.getsockname()[1]
    except (OSError, OverflowError) as error:
        message = f"Cannot listen on {host}, port {port} (--host, --port): {error}"
        raise ImproperlyConfigured(message) from None


def _lan_address() -> str:
    """The address that this machine would send from. Connecting a UDP socket sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))  # reserved for examples, so it takes the default route
        except OSError:
            message = (
                "This machine's network address is unknown. Give it with --host or ORBGAME_URL."
            )
            raise ImproperlyConfigured(message) from None
        return str(probe.getsockname()[0])


def _announce(port: int, *, with_qr_code: bool) -> None:
    """Runs on a thread, once the server is listening."""
    url = settings.ORBGAME_URL or f"http://localhost:{port}"
    if not get_user_model().objects.filter(is_superuser=True).exists():
        print(f"To become the admin of {url}/admin/, run: {command_line('createsuperuser')}")
    connection.close()
    if with_qr_code:
        segno.make_qr(url).terminal(compact=True)
    print(f"Play at {url}", flush=True)


def command_line(name: str) -> str:
    """Another of our commands, as the user would have to type it to reach the same data."""
    program = [sys.executable, sys.argv[0]] if Path(sys.argv[0]).suffix == ".py" else sys.argv[:1]
    folder = settings.ORBGAME_ENVIRONMENT.read("ORBGAME_DATA_DIR", str, "")
    return shlex.join([*program, name, *(["--data-dir", folder] if folder else [])])
