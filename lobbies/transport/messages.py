"""What crosses the channel layer between relays and workers.

The layer may lose any message. Requests are retried and apply once, updates are numbered so that a
relay notices a gap, and a heartbeat each second repairs the rest. A *connection id* names one
socket's time in one lobby, and its relay never uses it again. A token here is always a hash.
"""

from typing import TYPE_CHECKING, Union

import msgspec

from engine.lobby import Membership, RosterRow, commands
from engine.phrases import Phrase

# Raise it with any change that an older process would misread. Groups are named after it, so
# processes that differ never hear each other, and `directory.version_mismatch` says why.
VERSION = 3
SLEEP_SECONDS = 5  # between the heartbeats of a lobby that is asleep, and between its steps
EVERY_LOBBY = 0  # as the lobby of a `RequestBatch` that is sent to a worker's group

if TYPE_CHECKING:
    AnyCommand = commands.Command
else:
    AnyCommand = Union[*commands.declared()]

# Connection id, count and bytes. The count is the client's steering number with its wrap-arounds
# added, so that a late heartbeat cannot bring back older steering.
Steering = tuple[int, int, bytes]
Addressed = tuple[bytes, list[int] | None]  # for these connection ids, or for all in the lobby


def lobby_group(lobby: int) -> str:
    return f"v{VERSION}.lobby.{lobby}"


def worker_group(worker: str) -> str:
    return f"v{VERSION}.worker.{worker}"


def relay_group(relay: str) -> str:
    return f"v{VERSION}.relay.{relay}"


# To a worker.


class Request(msgspec.Struct, array_like=True):
    actor: str
    command: AnyCommand
    connection: int = 0
    # Of two sockets with one token, the later generation keeps the seat. A person's own join or
    # resume gives 0, and always wins. A relay that repeats it gives the one that it was granted.
    generation: int = 0
    number: int = 0  # given by the `RequestQueue`


class _Tagged(msgspec.Struct, tag=True, array_like=True):
    pass


class RequestBatch(_Tagged):
    lobby: int
    relay: str
    requests: list[Request]


class Heartbeat(_Tagged):
    """Every connection that a relay has in a lobby, with its newest steering."""

    lobby: int
    relay: str
    connections: list[Steering]
    need_keyframes: list[int]


class SteeringBatch(_Tagged):
    relay: str
    lobbies: dict[int, list[Steering]]


class Wake(_Tagged):
    """The directory has given this worker a lobby."""


ToWorker = RequestBatch | Heartbeat | SteeringBatch | Wake


# To a relay.


class Reply(msgspec.Struct, array_like=True):
    number: int
    refusal: tuple[str, Phrase] | None = None  # reason, message
    membership: Membership | None = None
    code: str = ""  # the lobby's, with a membership
    generation: int = 0  # the connection's, with a membership
    roster: list[RosterRow] = []


class Control(msgspec.Struct, array_like=True):
    """The rare parts of an update: replies, removals and keyframes."""

    replies: list[Reply] = []
    removed: list[tuple[int, str, Phrase]] = []  # connection id, reason, message
    unknown_connections: list[int] = []  # in the heartbeat, but subscribed to no member
    state: bytes = b""
    keyframes: list[tuple[int, bytes, list[bytes]]] = []  # connection id, payload, recap
    memberships: dict[int, Membership] = {}  # by connection id, for some of those keyframes
    asleep: bool = False  # in answer to a heartbeat: the next may wait for `SLEEP_SECONDS`


class LobbyUpdate(msgspec.Struct, array_like=True):
    """One lobby's output for one relay."""

    lobby: int
    epoch: int
    number: int
    step: int | None = None  # None: it holds no snapshot
    applied: dict[int, int] = {}  # connection id → number of the steering now in force
    events: list[Addressed] = []
    frames: list[Addressed] = []  # that several share
    own_frames: tuple[list[int], list[bytes]] | None = None  # connection ids, and one for each
    control: Control | None = None


class UpdateBatch(msgspec.Struct, array_like=True):
    worker: str
    updates: list[LobbyUpdate]
