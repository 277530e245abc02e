"""A reader who has done `make run` types the manual's commands, as they are printed."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.manual import blocks
from tests.support.tools import ROOT, free_port, process_group


class Terminal:
    """In a clone whose own .venv borrows this one's packages, so that nothing is downloaded."""

    def __init__(self, site):
        self.site, self.folder, self.port = site, site.folder / "orbgame", free_port()
        venv.create(environment := self.folder / ".venv", symlinks=True)
        borrow = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
        (next(environment.glob("lib/*/site-packages")) / "borrowed.pth").write_text(borrow)
        script = Path(shutil.copy(Path(sys.executable).with_name("orbgame"), environment / "bin"))
        script.write_text(f"#!{environment}/bin/python\n{script.read_text()}")
        for name in "Makefile", "manage.py", "pyproject.toml":
            shutil.copy(ROOT / name, self.folder)
        (environment / "installed").touch()
        offline = {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}  # to pip, 0 means yes
        self.env = site.env | offline | {"PATH": os.defpath, "PORT": str(self.port)}
        self.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # the reader has none

    def run(self, command):
        """The folder and the variables that it leaves last, as in a shell."""
        done = subprocess.run(
            ["bash", "-ec", f"{command}\nprintf '\\0'; env -0"],
            cwd=self.folder, env=self.env, capture_output=True, text=True,
        )  # fmt: skip
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        printed, *variables, _ = done.stdout.split("\0")
        self.env = dict(each.split("=", 1) for each in variables)
        self.folder = Path(self.env["PWD"])
        return printed

    def start(self, command):
        """A program that goes on. Its group is stopped, since make passes no signal on."""
        command = command.replace(":8000", f":{self.port}")
        options = {"cwd": self.folder, "env": self.env, "stdout": subprocess.PIPE, "text": True}
        return process_group(["bash", "-ec", command], **options)


class Served:
    def __init__(self, process):
        self.url = next(line for line in process.stdout if line.startswith("Play at")).split()[-1]


@pytest.fixture
def terminal(site):
    return Terminal(site)


async def test_the_readmes_new_game_is_served_and_passes_the_test_that_it_names(terminal, connect):
    (block,) = blocks("README.md", "Write a game")
    write, serve = block.text.splitlines()
    for command in write, f"{write.rpartition(' ')[0]} games/elsewhere":
        said = terminal.run(command)
        assert "1 passed" in terminal.run(re.search("Test it: (.*)", said)[1])
    terminal.run(re.search("Play it: (.*)", said)[1] + " --help")
    with terminal.start(serve) as process:
        await (ann := await connect(Served(process))).create("Ann", mode="tag")
        ann.click("Target")
        await ann.until(lambda: ann.rows == [("Ann", 1)])


async def test_the_tutorial_works_from_top_to_bottom(terminal, connect):
    steps = iter(blocks("docs/tutorial.md"))

    def until(words):
        """Do all that comes before the next command that has these words."""
        for file, language, text in steps:
            if file:
                (terminal.folder / file).parent.mkdir(exist_ok=True)
                (terminal.folder / file).write_text(text)
            elif words in text:
                return text
            else:
                assert language == "sh"
                terminal.run(text)
        raise AssertionError(f"The tutorial has no more {words!r}.")

    with terminal.start(until("orbgame serve")) as process:
        assert len((terminal.folder / "lowest.py").read_text().splitlines()) < 80
        spectator = await connect(Served(process))
        with terminal.start(until("python bot.py")) as bot:
            await spectator.watch(bot.stdout.readline().split()[-1])
            await spectator.until(lambda: spectator.sees("Robo picked"))
    with terminal.start(until("orbgame serve")) as process:
        await (ann := await connect(Served(process))).create("Ann", mode="snowballs")
        await ann.until(lambda: any(score for _, score in ann.rows))  # a bot has hit someone
    for _ in "folder", "package":
        with terminal.start(until("orbgame serve")) as process:
            await (ann := await connect(Served(process))).create("Ann", mode="oracle")
            ann.click("Ask me")
            await ann.until(lambda ann=ann: ann.texts in (["Yes"], ["Ask again later"]))
    assert list(steps) == []
