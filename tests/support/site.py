"""A real Orbgame: its processes, its data folder and its database."""

import asyncio
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import closing, suppress
from itertools import count

import psycopg
from django.utils.crypto import salted_hmac

from tests.support.tools import KERNEL_CACHE, ROOT, free_port, wait_for

_OURS = ("ORBGAME_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "PORT")
_DATABASE = "orbgame.sqlite3"
_PREPARE = """
from django.templatetags.static import static
from orbgame.server.preparation import migrate
migrate()
static("main.js")
"""


class Process:
    def __init__(self, site, command, env, port=None):
        self.site, self.port, self._command, self._env = site, port, command, env
        self.url = f"http://localhost:{port}"
        self._log = site.folder / f"process-{next(site.numbers)}.log"

    def start(self, ready=None):
        """Start, or start again on the same port, and wait for a line in the log."""
        self._ready = ready = ready or self._ready
        with self._log.open("ab") as log:
            before = self.log.count(ready)
            self.popen = subprocess.Popen(
                self._command, env=self._env, cwd=self.site.folder, stdout=log, stderr=log
            )
        # A start may have to compile the kernels, while other tests do the same.
        wait_for(lambda: self.log.count(ready) > before or not self.running, repr(ready), 200)
        assert self.running, self.log
        return self

    @property
    def log(self):
        return self._log.read_text()

    @property
    def id(self):
        """Of the worker in this process, since it last started."""
        return self.log.rsplit(" is taking lobbies", 1)[0].split()[-1]

    @property
    def running(self):
        return self.popen.poll() is None

    def send(self, number):
        self.popen.send_signal(number)

    def stop(self, how=signal.SIGTERM):
        self.send(how)
        return self.popen.wait(60)

    def kill(self):
        self.stop(signal.SIGKILL)

    def fetch(self, path, **headers):
        """(status, body). It blocks: beside playing clients, await `get` instead."""
        request = urllib.request.Request(self.url + path, headers=headers)
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(request, timeout=60) as response:
                return response.status, response.read()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read()

    async def get(self, path, **headers):
        return await asyncio.to_thread(self.fetch, path, **headers)

    async def health(self):
        return json.loads((await self.get("/health"))[1])


class Site:
    """`Site(folder, ORBGAME_URL=...)`: keywords are the environment of all its processes.

    With a `template`, a site that has been `prepare`d, `serve` and `worker` copy what their first
    start would make, which is half of its time.
    """

    def __init__(self, folder, template=None, **env):
        self.folder, self.processes, self.numbers = folder, [], count(1)
        self.template = template
        self.data = folder / "data"
        self.orbgame = [sys.executable, str(ROOT / "manage.py")]
        self.env = {name: v for name, v in os.environ.items() if not name.startswith(_OURS)} | {
            "NUMBA_CACHE_DIR": str(KERNEL_CACHE),
            "ORBGAME_DATA_DIR": str(self.data),
            "PYTHONDONTWRITEBYTECODE": "",  # each process would compile the project again
            "PYTHONPATH": str(ROOT),
            "PYTHONUNBUFFERED": "1",
            **{name: str(value) for name, value in env.items()},
        }

    def prepare(self):
        """Migrate the database and collect the static files."""
        self.python(_PREPARE)
        return self

    def copy_template(self):
        """Whatever this site has made already stays."""
        if not self.template:
            return
        for source in self.template.data.glob("cache/static/*"):
            copy = self.data / source.relative_to(self.template.data)
            copy.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                copy.symlink_to(source)
        if "DATABASE_URL" not in self.env and not (self.data / _DATABASE).exists():
            shutil.copy(self.template.data / _DATABASE, self.data)

    def serve(self, *arguments, port=None, **env):
        self.copy_template()
        port = port or free_port()
        command = [*self.orbgame, "serve", "--port", str(port), *map(str, arguments)]
        return self.launch(command, "Play at", port, **env)

    def worker(self, **env):
        self.copy_template()
        return self.launch([*self.orbgame, "runlobbies"], "is taking lobbies", **env)

    def launch(self, command, ready, port=None, **env):
        process = Process(self, command, self.env | {k: str(v) for k, v in env.items()}, port)
        self.processes.append(process)
        return process.start(ready)

    def cookie(self, kind):
        """The name of this site's "session" or "csrf" cookie."""
        key = self.env.get("ORBGAME_SECRET_KEY") or (self.data / "secret-key").read_text().strip()
        site = salted_hmac("cookie names", "", key, algorithm="sha256").hexdigest()[:8]
        return f"orbgame_{kind}_{site}"

    def run(self, *arguments, **env):
        """Run a command to its end."""
        return subprocess.run(
            [*self.orbgame, *map(str, arguments)],
            env=self.env | {name: str(value) for name, value in env.items()},
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=180,
        )

    def python(self, code):
        """Run code in `orbgame shell`, and return what it prints."""
        done = self.run("shell", "--no-imports", "-c", code)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def sql(self, statement):
        if url := self.env.get("DATABASE_URL"):
            connection = psycopg.connect(url, autocommit=True)
        else:
            file = self.data / _DATABASE
            connection = sqlite3.connect(file, timeout=30, isolation_level=None)
        with closing(connection):
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    @property
    def log(self):
        return "\n".join(process.log for process in self.processes)

    def close(self):
        for process in self.processes:
            process.kill()
