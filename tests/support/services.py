"""Real PostgreSQL and Redis servers on loopback, which a test can stop and start again."""

import os
import shutil
import signal
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg
import redis

from tests.support.tools import free_port, need, wait_for


class Service:
    process = None

    def run(self, *command, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, **quiet, **options)
        wait_for(self.answers, f"{command[0]} to start")

    def stop(self, how=signal.SIGKILL):
        if self.process and self.process.poll() is None:
            self.process.send_signal(how)
            self.process.wait()


class Redis(Service):
    def __init__(self):
        self.program, self.port = need("redis-server", "redis-server"), free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        self.run(self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", "")

    def client(self):
        return redis.Redis(port=self.port, retry=None)

    def answers(self):
        try:
            with self.client() as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class Postgres(Service):
    def __init__(self):
        versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.programs = Path(need("initdb", "postgresql", *versions)).resolve().parent
        self.port, self._names = free_port(), count()
        self.folder = tempfile.mkdtemp(prefix="orbgame-postgres-")
        self._as = {"cwd": self.folder}
        if os.geteuid() == 0:  # which PostgreSQL refuses to be
            self._as["user"] = "postgres"
            shutil.chown(self.folder, "postgres")
        initdb = [self.programs / "initdb", "-U", "orbgame", "-A", "trust", "-E", "UTF8", "-N", "."]
        subprocess.run(initdb, check=True, capture_output=True, **self._as)
        self.start()

    def start(self):
        options = ["-D", ".", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]
        self.run(self.programs / "postgres", *options, **self._as)

    def stop(self, how=signal.SIGINT):
        super().stop(how)

    def remove(self):
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)

    def url(self, database="postgres"):
        return f"postgres://orbgame@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty database."""
        name = f"orbgame{next(self._names)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True
