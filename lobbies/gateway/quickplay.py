"""Quick play. It needs no lock: the engine's rule ranks the lobbies, and runners refuse the excess.

The directory lags a little, so a crowd that arrives at once would all try the same lobby. Counting
this process's joins under way, and what runners have just said, spreads the crowd out.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any, TypeVar

from engine.lobby import MatchConfig, Membership
from engine.lobby.matchmaking import Listing, quick_play_order
from engine.refusals import CANNOT_OPEN, Refusal
from lobbies import directory, presets, switches
from lobbies.models import Lobby

T = TypeVar("T")

RECENT_SECONDS = 0.5  # for which a runner's count beats the directory's
SEARCH_SECONDS = 8.0
LISTING_GAP_SECONDS = 0.025  # between two readings of the directory, so that a crowd shares them
# A new lobby that has closed is almost surely its game's fault, but someone may have been and gone.
MAX_CLOSED_AT_ONCE = 2
_TRY_ANOTHER = {"GAME_NOT_ACTIVE", "KICKED", "LOBBY_FULL", "SERVER_FULL", "USERNAME_TAKEN"}


class QuickPlay:
    def __init__(
        self,
        query: Callable[[Callable[[], Any]], Awaitable[Any]],
        open_lobby: Callable[[Callable[[], Lobby]], Awaitable[Lobby]],
    ) -> None:
        self._query = query
        self._open_lobby = open_lobby
        self._shared: dict[object, asyncio.Future[Any]] = {}
        self._next_listing_at = 0.0
        self._joining: Counter[int] = Counter()
        self._counts: dict[int, tuple[float, Membership]] = {}

    async def join(
        self,
        mode: str | None,
        preset: str | None,
        enter: Callable[[int], Awaitable[Membership]],
        create: Callable[[MatchConfig, int], Lobby],
    ) -> None:
        tried: set[int] = set()
        opened, closed = None, 0
        deadline = monotonic() + SEARCH_SECONDS
        while monotonic() < deadline:
            query = partial(self._list, mode, preset)
            config, listings, sequence = await self._share((mode, preset), query)
            order = quick_play_order(
                self._with_recent_counts(each) for each in listings if each.id not in tried
            )
            if order:
                lobby = order[0].id
            elif opened and opened.id not in tried:
                lobby = opened.id  # full or closed already: its refusal says which
            else:
                key = (config.preset, sequence)
                opened = await self._open(key, partial(create, config, sequence))
                continue
            tried.add(lobby)
            self._joining[lobby] += 1
            try:
                self._note_counts(lobby, await enter(lobby))
                return
            except Refusal as refusal:
                if refusal.reason not in _TRY_ANOTHER:
                    raise
                closed += opened is not None and refusal.reason == "GAME_NOT_ACTIVE"
                if closed == MAX_CLOSED_AT_ONCE:
                    raise Refusal("GAME_NOT_ACTIVE", CANNOT_OPEN) from None
            finally:
                self._joining -= Counter([lobby])
        raise Refusal("TRY_AGAIN")

    async def _list(self, mode: str | None, preset: str | None) -> Any:
        if (early := self._next_listing_at - monotonic()) > 0:
            await asyncio.sleep(early)
        self._next_listing_at = monotonic() + LISTING_GAP_SECONDS
        return await self._query(partial(_list_lobbies, mode, preset))

    async def _open(self, key: object, create: Callable[[], Lobby]) -> Lobby | None:
        is_ours = key not in self._shared
        try:
            return await self._share(key, partial(self._open_lobby, create))
        except Refusal as refusal:
            if is_ours or refusal.reason != "RATE_LIMITED":  # else the limit was someone else's
                raise
        return None

    async def _share(self, key: object, work: Callable[[], Awaitable[T]]) -> T:
        """Those who ask for the same thing at the same time get one answer."""
        if key not in self._shared:
            self._shared[key] = future = asyncio.ensure_future(work())
            future.add_done_callback(partial(self._unshare, key))
        result: T = await asyncio.shield(self._shared[key])
        return result

    def _unshare(self, key: object, done: asyncio.Future[Any]) -> None:
        del self._shared[key]
        if not done.cancelled():
            done.exception()  # so that a refusal whose askers have all gone is not logged

    def _note_counts(self, lobby: int, membership: Membership) -> None:
        now = monotonic()
        self._counts = {key: each for key, each in self._counts.items() if each[0] > now}
        self._counts[lobby] = now + RECENT_SECONDS, membership

    def _with_recent_counts(self, listing: Listing) -> Listing:
        until, membership = self._counts.get(listing.id, (0.0, None))
        counts = membership if membership and until > monotonic() else listing
        joining = self._joining[listing.id]
        return replace(
            listing, players=counts.players + joining, connected=counts.connected + joining
        )


def _list_lobbies(mode: str | None, preset: str | None) -> tuple[MatchConfig, list[Listing], int]:
    switches.check_new_matches()
    config = presets.player_config(mode, preset, {})
    listings, sequence = directory.quick_play_listings(config)
    return config, [each for each in listings if each.players < each.max_players], sequence
