"""What one socket, one browser and one address may do, counted in this process's memory.

Limits for an address scale with `ORBGAME_CLIENTS_PER_ADDRESS`. A browser gets a small share of
each, so that one pupil's tabs or script cannot use up the school's.
"""

from dataclasses import dataclass
from hashlib import sha256
from ipaddress import ip_address, ip_network
from time import monotonic
from typing import Protocol

from django.conf import settings

from accounts.moderation.addresses import IPV6_HOUSEHOLD_BITS
from engine.phrases import Phrase, phrase
from engine.refusals import Refusal

SOCKETS_PER_BROWSER = 20
_RAISE = phrase("The admin can raise {variable}.", variable="ORBGAME_CLIENTS_PER_ADDRESS")
_NETWORK_FULL = phrase("Too many are playing from your network. {advice}", advice=_RAISE)
_TABS_FULL = phrase("This browser has too many games open. Close a tab.")


@dataclass(frozen=True)
class Rate:
    """For each client that an address may have."""

    burst: float
    per_second: float
    message: Phrase


# Everyone can change lobby four times at once, then every 5 s.
JOINS = Rate(4, 0.2, phrase("Too many joins at once; wait a moment. {advice}", advice=_RAISE))
CREATIONS = Rate(
    1, 0.01, phrase("Too many new lobbies at once; wait a moment. {advice}", advice=_RAISE)
)
# By default, a billion codes would take 50 years.
WRONG_CODES = Rate(
    0.5, 0.002, phrase("Too many wrong codes at once; wait a moment. {advice}", advice=_RAISE)
)
# A browser can send ten at once, and then about one a minute.
REPORTS = Rate(0.5, 0.001, phrase("You have sent many reports. Wait a minute, and try again."))
# For the open private lobbies that an address made, and as many again for its public ones.
SEATS_PER_CLIENT = 10
BROWSER_SHARE_OF_SEATS = 0.25
SMALLEST_LOBBY_SEATS = 20  # what a smaller one counts as


class Bucket:
    __slots__ = ("_at", "_burst", "_left", "_per_second")

    def __init__(self, burst: float, per_second: float) -> None:
        self._left = self._burst = max(burst, 1)
        self._per_second = per_second
        self._at = monotonic()

    def left(self) -> float:
        now = monotonic()
        self._left = min(self._left + (now - self._at) * self._per_second, self._burst)
        self._at = now
        return self._left

    def take(self, most: int = 1) -> int:
        """How many it had to give."""
        taken = min(int(self.left()), most)
        self._left -= taken
        return taken

    @property
    def full(self) -> bool:
        return self.left() >= self._burst


def network_of(address: str) -> str:
    if not address:
        return ""
    ip = ip_address(address)
    return str(ip if ip.version == 4 else ip_network((int(ip), IPV6_HOUSEHOLD_BITS), strict=False))


@dataclass(frozen=True)
class RateLimitKey:
    network: str
    session: str | None  # a browser's cookie

    @property
    def session_hash(self) -> str:
        return sha256(self.session.encode()).hexdigest()[:16] if self.session else ""


class CountedSocket(Protocol):
    def give_way(self, token: str) -> bool:
        """Close, if a new socket that resumes with this token leaves no use for this one."""


class Limits:
    def __init__(self) -> None:
        self.clients: int = settings.ORBGAME_CLIENTS_PER_ADDRESS
        self._sockets: dict[str, set[CountedSocket]] = {}
        self._buckets: dict[tuple[Rate, str], Bucket] = {}

    def open_socket(self, key: RateLimitKey, socket: CountedSocket, token: str) -> None:
        """At the limit, another socket must give way: a dead one is not noticed for seconds."""
        for share, allowed in reversed(self._shares(key)):
            others = self._sockets.get(share, set())
            if len(others) >= allowed and not any(each.give_way(token) for each in list(others)):
                raise Refusal("RATE_LIMITED", _NETWORK_FULL if share == key.network else _TABS_FULL)
        self.close_socket(key, socket)  # it may have been waiting
        for share, _ in self._shares(key):
            self._sockets.setdefault(share, set()).add(socket)

    def let_wait(self, key: RateLimitKey, socket: CountedSocket) -> bool:
        """Whether a socket past the limit may stay for long enough to send a resume."""
        waiting = self._sockets.setdefault(f"{key.network} waiting", set())
        waiting.add(socket)
        return len(waiting) <= self.clients

    def close_socket(self, key: RateLimitKey, socket: CountedSocket) -> None:
        for share in (f"{key.network} waiting", *(share for share, _ in self._shares(key))):
            if sockets := self._sockets.get(share):
                sockets.discard(socket)
                if not sockets:
                    del self._sockets[share]

    def check(self, rate: Rate, key: RateLimitKey) -> None:
        if any(bucket.left() < 1 for bucket in self._buckets_of(rate, key)):
            raise Refusal("RATE_LIMITED", rate.message)

    def spend(self, rate: Rate, key: RateLimitKey) -> None:
        self.check(rate, key)
        for bucket in self._buckets_of(rate, key):
            bucket.take()

    def check_seats(self, key: RateLimitKey, seats: int, made: list[tuple[str, int]]) -> None:
        """Before one more lobby. `made` has the session and seats of the address's others."""
        allowed = self.clients * SEATS_PER_CLIENT
        own = [size for session, size in made if session and session == key.session_hash]
        if own and _counted([*own, seats]) > allowed * BROWSER_SHARE_OF_SEATS:
            raise Refusal("RATE_LIMITED", "You have too many lobbies open. Leave one, or wait.")
        if made and _counted([*(size for _, size in made), seats]) > allowed:
            raise Refusal(
                "RATE_LIMITED",
                phrase("Your network has too many lobbies open. {advice}", advice=_RAISE),
            )

    def forget_unused(self) -> None:
        self._buckets = {key: bucket for key, bucket in self._buckets.items() if not bucket.full}

    def _shares(self, key: RateLimitKey) -> list[tuple[str, int]]:
        """The address and the browser, each with how many clients' worth it is allowed."""
        browser = [(f"@{key.session}", SOCKETS_PER_BROWSER)] if key.session else []
        return [(key.network, self.clients), *browser]

    def _buckets_of(self, rate: Rate, key: RateLimitKey) -> list[Bucket]:
        return [
            self._buckets.setdefault((rate, share), Bucket(rate.burst * n, rate.per_second * n))
            for share, n in self._shares(key)
        ]


def _counted(lobbies: list[int]) -> int:
    return sum(max(seats, SMALLEST_LOBBY_SEATS) for seats in lobbies)
