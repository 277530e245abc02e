"""A real cluster on loopback, for the runs that need one."""

import asyncio
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.engine.scene import scribble
from tests.support.services import Postgres, Redis
from tests.support.site import Site

METRICS_TOKEN = "benchmark"


class Cluster:
    def __init__(self, webs: int, workers: int) -> None:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self.postgres = Postgres()
            stack.callback(self.postgres.remove)
            self.redis = Redis()
            stack.callback(self.redis.stop)
            self.site = Site(
                folder,
                DATABASE_URL=self.postgres.new_database(),
                REDIS_URL=self.redis.url,
                ORBGAME_SECRET_KEY="shared by the processes of one run",
                ORBGAME_CLIENTS_PER_ADDRESS=5000,
                ORBGAME_GAMES=scribble.__file__,
                ORBGAME_METRICS_TOKEN=METRICS_TOKEN,
            )
            stack.callback(self.site.close)
            self.webs = [self.site.serve("--no-worker", "--server", "uvicorn") for _ in range(webs)]
            self.workers = [self.site.worker() for _ in range(workers)]
            self.close = stack.pop_all().close

    async def sql(self, statement: str) -> list[tuple]:
        return await asyncio.to_thread(self.site.sql, statement)
