"""One player's side of the protocol: getting in, the decoded world, steering and resuming."""

import asyncio
import struct
from collections import deque
from collections.abc import Callable, Mapping
from time import monotonic
from typing import Any, Self, TypeVar
from urllib.parse import quote, urljoin

import requests
from msgspec import json

from engine.catalog import Catalog
from engine.game import Event
from engine.refusals import Refusal
from engine.scene.ink import Mark
from engine.scene.nodes import Node
from engine.scene.runtime.controls import Controls, Target
from engine.scene.runtime.frame_format import CustomNode
from engine.scene.runtime.view import Pose, SceneView
from engine.scene.squish.wire import WireNode
from lobbies.gateway.connection import HEADER, KEYFRAME
from orbgame.client.socket import CONNECT_SECONDS, Socket

T = TypeVar("T")

KEPT_EVENTS = 1000  # unread ones; beyond that, the oldest are dropped
ECHO_SECONDS = 0.1  # how long a new stamp waits to go with a steering, before it is echoed alone
RETRY_SECONDS = 0.25

_STEERING_HEADER = struct.Struct("<HB")  # the stamp and the steering's number
_NUMBER = 0x7F  # the bits of a frame's first byte that number it


class Client(Controls):
    """`async with Client("http://localhost:8000") as client: await client.join("Robo")`."""

    def __init__(self, url: str, *, headers: Mapping[str, str] | None = None) -> None:
        self.url = url
        self.code = self.link = self.token = self.name = ""
        self.player_id = 0
        self.lobby: Event = {}
        self.rules: Event = {}
        self.players: dict[int, Event] = {}
        self.world: Any = None  # the game's own view: see docs/client.md
        self.events: deque[Event] = deque(maxlen=KEPT_EVENTS)
        self.chat: deque[Event] = deque(maxlen=KEPT_EVENTS)  # its lines, oldest first
        self.frames = 0  # how many have arrived
        self.step = 0  # the lobby's, in the latest frame; it wraps at 65,536
        self.seated = False  # in a lobby, as a player or a spectator
        self.watching = False  # with no seat: a spectator, or someone who sits out
        self._has_asked = False
        self._headers = headers or {}
        self._changed = asyncio.Event()  # set by each message, and when the socket closes
        self._socket = Socket(self.on_text, self.on_binary, self._changed.set)
        self._number: int | None = None  # of the last frame; None until a keyframe
        self._stamp = 0
        self._echo: asyncio.TimerHandle | None = None
        self._steering = b""
        self.steering_number = self.heard_number = 0  # sent, and in force on the server

    async def __aenter__(self) -> Self:
        return await self.connect()

    async def __aexit__(self, *_: object) -> None:
        if self.seated:
            self.send("leave")
        await self.close()

    async def connect(self) -> Self:
        self._changed = asyncio.Event()  # the last one may belong to another event loop
        self._socket = Socket(self.on_text, self.on_binary, self._changed.set)
        self.seated = self._has_asked = False
        self.events.clear()
        await self._socket.connect(self.url, self._headers)
        return self

    async def close(self) -> None:
        """Close the socket. The seat is held for its grace period."""
        await self._socket.close()

    @property
    def connected(self) -> bool:
        return self._socket.open

    @property
    def in_sync(self) -> bool:
        """Whether `world` is up to date; it is not, briefly, while a keyframe is on its way."""
        return self._number is not None

    @property
    def place_in_line(self) -> int | None:
        """From 1, while waiting for a seat."""
        line = enumerate(self.lobby.get("line", ()), 1)
        return next((place for place, each in line if each["id"] == self.player_id), None)

    async def join(self, name: str, **where: str | bool) -> None:
        """Quick play with `mode=` or `preset=`, or join by `code=`, which may have `wait=True`."""
        await self._enter("join", name=name, **where)

    async def create(self, name: str, **what: Any) -> None:
        """Host a private lobby, with any of `mode=`, `preset=`, `settings=` and `watch=True`."""
        await self._enter("create", name=name, **what)

    async def watch(self, code: str, *, screen: bool = False) -> None:
        """Spectate, or with `screen=True` be one more big screen of a private lobby."""
        await self._enter("watch", code=code)
        if screen:
            self.send("screen")
            await self.until(lambda: self.player_id in self.lobby.get("screens", [self.player_id]))

    async def resume(self, token: str | None = None, seconds: float = 30) -> None:
        """Take the seat back on a new socket, and keep trying while the server is away."""
        deadline = monotonic() + seconds
        while True:
            try:
                await self.close()
                await self.connect()
                return await self._enter("resume", token=token or self.token)
            except (ConnectionError, Refusal) as error:
                is_final = isinstance(error, Refusal) and error.reason != "TRY_AGAIN"
                if is_final or monotonic() > deadline:
                    raise
            await asyncio.sleep(RETRY_SECONDS)

    async def leave(self) -> None:
        self.send("leave")
        await self.until(lambda: not self.seated)

    def send(self, kind: str, **fields: Any) -> None:
        """Any text frame, such as `send("start")` or `send("kick", playerId=3)`."""
        self._socket.send_text(json.encode({"type": kind, **fields}))

    def act(self, **action: Any) -> None:
        self.send("act", action=action)

    def say(self, text: str, *, team: bool = False) -> None:
        """Write in the chat. A refusal comes as an `error` that has this `text`."""
        self.send("say", text=text, team=team)

    async def upload(self, data: bytes, name: str = "file", into: Target = "") -> None:
        """Send a file to a `FileButton`: the one in front, unless another is named."""
        address = urljoin(self.url, f"/uploads/{self._file_button(into)}")
        headers = {**self._headers, "X-Seat-Token": self.token, "X-File-Name": quote(name)}
        answer = await asyncio.to_thread(
            requests.post, address, data, headers=headers, timeout=CONNECT_SECONDS
        )
        if answer.status_code == 400:
            raise Refusal(answer.json()["reason"], answer.json()["message"])
        answer.raise_for_status()

    def steer(self, x: float, y: float) -> None:
        """Head in a direction until told otherwise. Longer than 1 is cut to 1."""
        if isinstance(self.world, SceneView):
            super().steer(x, y)
        elif self.world is not None:
            self._send_steering(self.world.steering(x, y))

    def sees(self, what: Target) -> bool:
        return self._screen().sees(what)

    def pose(self, node: Node | WireNode | CustomNode) -> Pose:
        return self._screen().pose(node)

    @property
    def rows(self) -> list[tuple[str, float]]:
        return self._screen().rows

    @property
    def texts(self) -> list[str]:
        return self._screen().texts

    @property
    def nodes(self) -> list[WireNode]:
        return self._screen().nodes

    @property
    def drawings(self) -> list[list[Mark]]:
        return self._screen().drawings

    def _seen(self) -> int:
        return self.step

    def _own_id(self) -> int:
        return self.player_id

    def _screen(self) -> SceneView:
        if not isinstance(self.world, SceneView):
            raise TypeError("That works only in the lobby of a scene game.")
        return self.world

    def _send_steering(self, steering: bytes) -> None:
        if steering != self._steering:
            self._steering, self.steering_number = steering, self.steering_number % 255 + 1
            header = _STEERING_HEADER.pack(self._stamp, self.steering_number)
            self._socket.send_binary(header + steering)
            if self._echo:
                self._echo.cancel()
                self._echo = None

    async def until(self, condition: Callable[[], T]) -> T:
        """Wait for something to be true. Raises `ConnectionError` if the socket closes first."""
        while not (outcome := condition()):
            if not self.connected:
                raise ConnectionError("The socket to Orbgame has closed.")
            self._changed.clear()
            await self._changed.wait()
        return outcome

    async def frame(self) -> None:
        """Wait for the next frame. Raises `Refusal` if the server has unseated this client."""
        seen = self.frames
        await self.until(lambda: self.frames > seen or not self.seated)
        if not self.seated:
            last = next((each for each in reversed(self.events) if each.get("unseated")), None)
            raise Refusal(last["reason"], last["message"]) if last else Refusal("PLAYER_GONE")

    async def event(self, *kinds: str) -> Event:
        """Take the oldest text frame of one of these types, waiting for it if need be."""
        found = await self.until(lambda: [each for each in self.events if each["type"] in kinds])
        self.events.remove(found[0])
        return found[0]

    async def _enter(self, kind: str, **fields: Any) -> None:
        if self._has_asked:  # the first time, keep any error with which the socket was refused
            self.events.clear()
        self._has_asked = True
        self.chat.clear()
        self.send(kind, **fields)
        answer = await self.event("joined", "error")
        if answer["type"] == "error":
            raise Refusal(answer["reason"], answer["message"])
        await self.until(lambda: self.in_sync or not self.seated)

    def on_text(self, data: bytes) -> None:
        event = json.decode(data)
        match event["type"]:
            case "joined":
                self.code, self.link, self.token = event["code"], event["link"], event["token"]
                self.player_id, self.name = event["playerId"], event["name"]
                self.watching = event["watching"]
                self.seated, self._number, self._steering = True, None, b""
                self._let_go()
            case "state":
                self.lobby, self.rules = event["lobby"], event["rules"]
                self.players = {player["id"]: player for player in event["players"]}
                self.world = Catalog().view(self.lobby["renderer"], self.rules)
                self._number, self._steering = None, b""  # a new match has forgotten the steering
                if isinstance(self.world, SceneView):
                    self._change(early=0)
            case "lobby":
                self.lobby = event
            case "votes" if vote := self.lobby["playlist"]["vote"]:
                vote["counts"] = event["counts"]
            case "roster":
                self.players |= {player["id"]: player for player in event["players"]}
                for gone in event["gone"]:
                    self.players.pop(gone["id"], None)
            case "chat":
                if event["replace"]:
                    self.chat.clear()
                self.chat += event["lines"]
            case "left" | "error":
                self.seated &= event["type"] == "error" and not event.get("unseated")
        if self.world is not None:
            self.world.hear(event)
        self.events.append(event)
        self._changed.set()

    def on_binary(self, data: bytes) -> None:
        first, self.step, self.heard_number, stamp = HEADER.unpack_from(data)
        if stamp != self._stamp:
            self._stamp = stamp
            loop = asyncio.get_running_loop()
            self._echo = self._echo or loop.call_later(ECHO_SECONDS, self._send_echo)
        if len(data) == HEADER.size and not first & KEYFRAME:
            return
        keyframe, number = bool(first & KEYFRAME), first & _NUMBER
        if keyframe or (self._number is not None and number == (self._number + 1) & _NUMBER):
            self._number = number
            self.frames += 1
            self.on_frame(data[HEADER.size :], keyframe)
            self._changed.set()
        elif self._number is not None:
            self._number = None
            self.send("resync")

    def on_frame(self, payload: bytes, keyframe: bool) -> None:
        self.world.apply(payload, keyframe)

    def _send_echo(self) -> None:
        self._echo = None
        self._socket.send_binary(self._stamp.to_bytes(2, "little"))
