"""One run of an author's game, and the log of commands that can repeat it.

Everything that reaches the game goes through `do` or `step`. A command is logged once it has been
checked, so repeating a run needs no lobby, viewer or frame.
"""

from enum import IntEnum
from typing import Any
from zlib import crc32

import msgspec

from engine.scene.game import SceneGame
from engine.scene.inputs import POINTER
from engine.scene.nodes import Drawn
from engine.scene.players import Player
from engine.settings import Settings
from engine.steering import decode_direction

# A checkpoint is written every second and played through on one core to restore it.
MAX_LOG_BYTES = 1 << 20
MAX_LOG_TICKS = 72_000  # an hour at the default rate
_WARM_UP_IDS = 1 << 31  # apart from the match's, so that a late click cannot hit one of its nodes
_PACKER = msgspec.msgpack.Encoder()
_PLAIN = (int, float, str)


class Command(IntEnum):
    JOIN = 0
    START = 1
    LEAVE = 2
    RENAME = 3
    AWAY = 4
    STEER = 5
    POINT = 6
    PRESS = 7
    RELEASE = 8
    HOVER = 9
    CLICK = 10
    TYPE = 11


class NotRepeatable(Exception):
    """A run could not be played again to the same state."""


class Record(msgspec.Struct, array_like=True):
    """All that it takes to repeat a run."""

    seed: int
    started: bool
    ticks: int
    commands: int
    log: bytes | None  # msgpack arrays end to end; None once the run has outgrown its limits
    digest: int


class Run:
    def __init__(self, kind: type[SceneGame], settings: Settings, seed: int, started: bool) -> None:
        self.game = game = kind()
        game._open(settings, seed, started, 0 if started else _WARM_UP_IDS)
        self.stage, self.clock = game._stage, game._clock
        self.players: dict[int, Player] = {}  # leavers too
        self.stays: dict[int, list[int]] = {}  # the ticks at which each came and, if so, left
        self.hovered: dict[int, int] = {}
        self._seed, self._started = seed, started
        self._log: bytearray | None = bytearray()
        self._commands = self._logged_at = 0
        game.setup()

    @classmethod
    def repeat(cls, kind: type[SceneGame], settings: Settings, record: Record) -> "Run":
        if record.log is None:
            raise NotRepeatable(
                f"{kind.name} ran past {MAX_LOG_TICKS:,} ticks or {MAX_LOG_BYTES:,} bytes of input."
            )
        run = cls(kind, settings, record.seed, record.started)
        array_header = b"\xdd" + record.commands.to_bytes(4)
        for wait, command, player, *details in msgspec.msgpack.decode(array_header + record.log):
            for _ in range(wait):
                run.step()
            run.do(command, player, *details)
        while run.clock.tick < record.ticks and not run.game.finished:
            run.step()
        if run.digest() != record.digest:
            raise NotRepeatable(
                f"{kind.name} did not reach the same state when its commands were played again. "
                "It must use self.random and self.time, and keep nothing outside self."
            )
        return run

    def record(self) -> Record:
        log = None if self._log is None or self.clock.tick > MAX_LOG_TICKS else bytes(self._log)
        return Record(
            self._seed, self._started, self.clock.tick, self._commands, log, self.digest()
        )

    def digest(self) -> int:
        """Covers the nodes, generator, timers, players, and the game's own plain attributes."""
        game = self.game
        state = (
            self.stage.digest(),
            hash(game.random.getstate()[1]),  # of whole numbers, so the same in every process
            self.clock.tick,
            self.clock.due(),
            [(each.id, str(each.score), tuple(each.camera.box)) for each in self.players.values()],
            [repr(each) for each in vars(game).values() if isinstance(each, _PLAIN)],
        )
        return crc32(_PACKER.encode(state))

    def step(self) -> None:
        game = self.game
        if game.finished:
            return
        self.clock.advance()
        if not game.finished:
            game.on_tick()
        if changed := self.stage.take_unheard():
            for listener in tuple(game._listeners):
                listener([changed[number] for number in sorted(changed)])

    def do(self, command: int, player: int, *details: Any) -> None:
        if self._log is not None:
            wait, self._logged_at = self.clock.tick - self._logged_at, self.clock.tick
            _PACKER.encode_into((wait, command, player, *details), self._log, -1)
            self._commands += 1
            if len(self._log) > MAX_LOG_BYTES:
                self._log = None
        if command == Command.JOIN:
            self._join(player, *details)
        elif command == Command.LEAVE:
            self._leave(self.players[player])
        elif command == Command.START:
            self.game.on_start()
        elif not self.game.finished:
            self._input(command, self.players[player], *details)

    def _join(self, number: int, name: str, look: int) -> None:
        player = self.players[number] = Player(number, name, look, self.game._new_camera())
        self.stays[number] = [self.clock.tick]
        self.game.players += (player,)
        if not self.game.finished:
            self.game.on_join(player)

    def _leave(self, player: Player) -> None:
        self.stays[player.id].append(self.clock.tick)
        self.game.players = tuple(each for each in self.game.players if each is not player)
        if not self.game.finished:
            self.game.on_leave(player)

    def _input(self, command: int, player: Player, first: Any, *rest: Any) -> None:
        game = self.game
        match command:
            case Command.STEER:
                player.direction = decode_direction(first)
            case Command.POINT:
                player.pointer = first / 100, rest[0] / 100
                game.on_pointer_move(player, *player.pointer)
            case Command.PRESS:
                player.keys.append(first)
                if first == POINTER:
                    game.on_pointer_down(player, *player.pointer)
                else:
                    game.on_key_down(player, first)
            case Command.RELEASE:
                player.keys.remove(first)
                if first == POINTER:
                    game.on_pointer_up(player, *player.pointer)
                else:
                    game.on_key_up(player, first)
            case Command.HOVER:
                left, self.hovered[player.id] = self.hovered.get(player.id, 0), first
                for number, over in (left, False), (first, True):
                    if (node := self.node(number)) and node.on_hover:
                        node.on_hover(player, over)
            case Command.CLICK if (node := self.node(first)) and node.on_click:
                node.on_click(player, *rest)
            case Command.TYPE if (node := self.node(first)) and node.on_input:
                node.on_input(player, *rest)
            case Command.AWAY:
                player.away = first
            case Command.RENAME:
                player.name = first
                game.on_rename(player)

    def node(self, number: int) -> Drawn | None:
        node = self.stage.nodes.get(number)
        return node if isinstance(node, Drawn) else None
