"""Writes a small working scene game and its test. It never overwrites a file."""

import keyword
import re
import shlex
import sys
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.apps import site_catalog
from engine import scene
from engine.scene.declarations import NAME
from orbgame.server.command import command_line

STARTERS = {
    "click": "click a target",
    "top-down": "run about a map among bots",
    "platform": "run and jump against the clock",
}


class Command(BaseCommand):
    help = "Write a small working scene game and its test into the current folder."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="such as star-catcher, or games/star-catcher")
        listed = "; ".join(f"{starter}: {about}" for starter, about in STARTERS.items())
        parser.add_argument(
            "--starter", choices=STARTERS, default="click", help=f"{listed} (default: click)"
        )

    def handle(self, *args: Any, name: str, starter: str, **options: Any) -> None:
        typed = Path(name.strip().removesuffix(".py"))
        words = re.split(r"[\s_-]+", typed.name.lower().strip(" _-"))
        mode, module = "-".join(words), "_".join(words)
        if not NAME.fullmatch(mode):
            raise CommandError("A name is up to 32 letters, digits and hyphens, from a letter on.")
        taken = site_catalog().modes
        # A file named like a module that Python has loaded could not be imported by its test.
        if (
            mode in taken
            or keyword.iskeyword(module)
            or module in {*sys.stdlib_module_names, *sys.modules}
        ):
            raise CommandError(f"The name {mode} is taken. Try {mode}-game.")
        class_name = "".join(word.capitalize() for word in words)
        if class_name in scene.__all__ or keyword.iskeyword(class_name):
            class_name += "Game"
        game, test = typed.parent / f"{module}.py", typed.parent / f"test_{module}.py"
        for path in game, test:
            if path.exists():
                raise CommandError(f"{path} already exists, so nothing was written.")
        fields = {
            "name": mode,
            "module": module,
            "class_name": class_name,
            "title": " ".join(words).capitalize(),
        }
        templates = files("orbgame.management") / "newgame" / starter
        try:
            typed.parent.mkdir(parents=True, exist_ok=True)
            for path, template in (game, "game.py-tpl"), (test, "test.py-tpl"):
                text = (templates / template).read_text("utf-8")
                path.write_text(Template(text).substitute(fields), "utf-8")
        except OSError as error:
            raise CommandError(f"{error.filename} cannot be written: {error.strerror}.") from None
        # pytest must put the test's folder on the path, which a clone's own options stop it doing.
        pytest = shlex.join([sys.executable, "-m", "pytest", "--import-mode=prepend", str(test)])
        self.stdout.write(f"Wrote {game} and {test}.")
        self.stdout.write(f"Play it:  {command_line('serve')} --game {shlex.quote(str(game))}")
        if not find_spec("pytest"):
            self.stdout.write(f"Install:  {shlex.quote(sys.executable)} -m pip install pytest")
        self.stdout.write(f"Test it:  {pytest}")
        if starter == "click":
            self.stdout.write("For an action game, add --starter top-down or --starter platform.")
