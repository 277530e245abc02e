"""Starts and stops what runs beside the ASGI application: the gateway, and perhaps a worker."""

import asyncio
import gc
import logging
import sys
from functools import partial
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from filelock import BaseFileLock

from lobbies import tasks
from lobbies.apps import scene_loader, watchdog
from lobbies.gateway.services import Gateway
from lobbies.kernel_cache import fill_kernel_cache
from orbgame.server import preparation, process

if TYPE_CHECKING:
    from lobbies.worker.supervisor import Worker

# How long a busy thread keeps the GIL from the event loop, each time that the loop lets go of it.
GIL_SWITCH_SECONDS = 0.0005
# A tick makes and frees thousands of objects. Python's own 700 would collect during each one.
# The middle generation is collected often, since at 100,000 objects that takes a whole tick.
GC_THRESHOLDS = (10_000, 1, 30)
SLOW_STOP_SECONDS = 2

logger = logging.getLogger(__name__)


class Runtime:
    def __init__(self, *, with_worker: bool) -> None:
        if unknown := settings.ORBGAME_ENVIRONMENT.unknown_names():
            raise ImproperlyConfigured("\n".join(unknown))
        self.gateway: Gateway | None = None
        self._with_worker = with_worker
        self._worker: Worker | None = None
        self._lock: BaseFileLock | None = None
        self._reloading: asyncio.Task[None] | None = None
        self._starting = asyncio.Lock()

    async def start(self) -> Gateway:
        """Daphne sends no lifespan events, so the first request may be the one that calls this."""
        async with self._starting:
            if self.gateway is None:
                await self.start_without_gateway()
                self.gateway = Gateway()
            return self.gateway

    async def start_without_gateway(self) -> None:
        """All that `runlobbies` needs, since it holds no sockets."""
        sys.setswitchinterval(GIL_SWITCH_SECONDS)
        embedded = not settings.ORBGAME_REDIS_URLS
        if embedded and self._lock is None:
            self._lock = await asyncio.to_thread(preparation.claim_data_folder)
        await asyncio.to_thread(preparation.check_redis)
        await asyncio.to_thread(preparation.migrate)
        watchdog().start()
        if self._with_worker:
            await asyncio.to_thread(fill_kernel_cache)
            from lobbies.worker.supervisor import Worker

            set_up = partial(process.set_up_child, settings.ORBGAME_ENVIRONMENT)
            self._worker = Worker(sole=embedded, set_up_process=set_up)
            with preparation.explaining_database_errors():
                await self._worker.start()
        if settings.ORBGAME_GAMES:
            reload = partial(scene_loader().reload_on_save, watchdog())
            self._reloading = tasks.supervise("reload games", reload)
        # Objects that exist by now are never freed, and scanning them takes longer than a tick.
        gc.freeze()
        gc.set_threshold(*GC_THRESHOLDS)

    async def stop(self) -> None:
        """Checkpoint and release every lobby. Do this before the server closes its sockets."""
        worker, self._worker = self._worker, None
        if self._reloading:
            self._reloading.cancel()
        if worker:
            from lobbies.worker.supervisor import STOP_SECONDS

            why = "Waiting up to %s s for the database to save the lobbies, before stopping"
            loop = asyncio.get_running_loop()
            notice = loop.call_later(SLOW_STOP_SECONDS, logger.warning, why, STOP_SECONDS)
            await worker.stop()
            notice.cancel()
        if self.gateway:
            await self.gateway.close()
        watchdog().stop()
