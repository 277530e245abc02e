"""Real PostgreSQL, PgBouncer and Redis servers on loopback, which a test can stop and restart."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Thread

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
    def __init__(self, *options):
        self.program, self.port = need("redis-server", "redis-server"), free_port()
        self.url, self._options = f"redis://127.0.0.1:{self.port}", ["--save", "", *options]
        self.start()

    def start(self):
        self.run(self.program, "--bind", "127.0.0.1", "--port", str(self.port), *self._options)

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
        self.run_as = {"cwd": self.folder}
        if os.geteuid() == 0:  # which PostgreSQL refuses to be
            self.run_as["user"] = "postgres"
            shutil.chown(self.folder, "postgres")
        initdb = [self.programs / "initdb", "-U", "orbgame", "-A", "trust", "-E", "UTF8", "-N", "."]
        subprocess.run(initdb, check=True, capture_output=True, **self.run_as)
        self.start()

    def start(self):
        options = ["-D", ".", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]
        self.run(self.programs / "postgres", *options, **self.run_as)

    def stop(self, how=signal.SIGINT):
        super().stop(how)

    def remove(self):
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)

    def url(self, database="postgres"):
        return f"postgres://orbgame@127.0.0.1:{self.port}/{database}"

    def new_database(self, copy_of="template1"):
        """The URL of an empty database, or of a copy of the one at another URL."""
        name, template = f"orbgame{next(self._names)}", copy_of.rpartition("/")[2]
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True


class PgBouncer(Service):
    """In transaction mode, and with the smallest pool that the manual allows.

    Each transaction gets the other server connection, so that session state is soon missed.
    """

    def __init__(self, postgres):
        program, self.port = need("pgbouncer", "pgbouncer", "/usr/sbin"), free_port()
        self._postgres = postgres
        config = Path(postgres.folder, f"pgbouncer-{self.port}.ini")
        config.write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=orbgame\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 2\n"
            "server_round_robin = 1\n"
        )
        self.run(program, config, **postgres.run_as)

    def url(self, direct_url):
        return direct_url.replace(f":{self._postgres.port}/", f":{self.port}/")

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class SilentRelay:
    """Forwards TCP to a Redis, until told to drop a connection's bytes without closing it."""

    def __init__(self, redis):
        self._target = ("127.0.0.1", redis.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"redis://127.0.0.1:{self._listener.getsockname()[1]}"
        self.clients, self.subscribers, self.silenced = set(), set(), set()
        self.silence_new = False
        self._sockets = [self._listener]
        Thread(target=self._accept, daemon=True).start()

    def close(self):
        for each in self._sockets:
            with suppress(OSError), each:
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = socket.create_connection(self._target)
                self._sockets += [client, server]
                self.clients.add(client)
                if self.silence_new:
                    self.silenced.add(client)
                for ends in ((client, server), (server, client)):
                    Thread(target=self._forward, args=(client, *ends), daemon=True).start()

    def _forward(self, client, source, target):
        with suppress(OSError):
            while (data := source.recv(65536)) and client not in self.silenced:
                if b"SUBSCRIBE" in data:
                    self.subscribers.add(client)
                target.sendall(data)
            if client not in self.silenced:
                target.shutdown(socket.SHUT_WR)
