"""Who sees what. A player has a camera to themselves, and spectators share streams.

Where streams are delayed, a spectator who picks a new player stays on their old stream until the
new one has something old enough to show. No switch, however quick, shows the present.
"""

from collections import defaultdict

import msgspec
import numpy as np

from engine.arena.delayed_stream import DelayedStream
from engine.arena.kernels import compiled
from engine.arena.kernels.buffers import allocate_buffers
from engine.arena.kernels.world import Rows, World
from engine.arena.settings import STEP_RATE
from engine.game import Frame, OwnFrames

_LEADER_KEPT = 4 * STEP_RATE  # steps, so that a close contest does not keep switching the view
_BAND = 4000  # pixels, about the height of a large player's view


class Viewers:
    """Cameras are numbered by seat for players, then by seat for streams, then the leader's."""

    def __init__(self, world: World, seat_of: dict[int, int], delay: int) -> None:
        self._world, self._seat_of, self._delay = world, seat_of, delay
        seats = len(world.seats)
        self._buffers = allocate_buffers(world, 2 * seats + 1)
        self._buffers.cameras["seat"] = np.arange(2 * seats + 1) % seats
        self._board: list[int] = []
        self._leader = DelayedStream(2 * seats)
        self._leader_until = 0
        self._playing: dict[int, int] = {}  # viewer → seat
        self._targets: dict[int, int | None] = {}  # spectator → whom they want to follow
        self._stream_of: dict[int, DelayedStream] = {}  # spectator → what they are getting
        self._streams: dict[int | None, DelayedStream] = {None: self._leader}
        self._cameras: Rows | None = None  # of the players and then the streams; None if stale
        self._recipients: list[int] = []  # the players, in the order that they came
        self._places: list[int] = []  # of each one's camera in `_cameras`
        self._must_assign = False

    def is_spectating(self, viewer: int) -> bool:
        return viewer in self._targets

    def show_own_view(self, player: int) -> None:
        if player not in self._playing:
            self.remove(player)
            self._playing[player] = self._seat_of[player]

    def follow(self, viewer: int, target: int | None) -> None:
        self._playing.pop(viewer, None)
        self._targets[viewer] = target
        self._must_assign = True

    def remove(self, viewer: int) -> None:
        """Bots are removed only when a person joins or leaves, so this closes their streams too."""
        if viewer in self._playing:
            self._buffers.cameras["frame"][self._playing.pop(viewer)] = 0
        self._targets.pop(viewer, None)
        self._stream_of.pop(viewer, None)
        self._must_assign = True

    def set_board(self, board: list[int], kills: list[int], leader: int) -> None:
        """Put the board and the kills in every camera's next snapshot, and follow the leader."""
        buffers, step = self._buffers, self._world.state["step"]
        self._cameras = None  # the players have moved
        if board != self._board:
            self._board = board
            buffers.board[: len(board)] = board
            buffers.encoder["board"], buffers.encoder["board_is_new"] = len(board), True
        buffers.kills[: len(kills)] = kills
        buffers.encoder["kills"] = len(kills)
        camera = buffers.cameras[self._leader.camera]
        free = step >= self._leader_until or not self._world.seats["mass"][camera["seat"]]
        if free and camera["seat"] != leader:
            camera["seat"], self._leader_until = leader, step + _LEADER_KEPT

    def frames(self) -> OwnFrames:
        compiled.close_frame(self._world, self._buffers)
        switched = self._assign_streams() if self._must_assign else {}
        cameras = self._order_cameras() if self._cameras is None else self._cameras
        snapshots = self._encode(cameras, keyframe=False)
        frames: list[Frame] = []

        streams, step = self._streams.values(), int(self._world.state["step"])
        due = [stream.camera for stream in streams if stream.wants_keyframe]
        encoded = self._encode(np.array(due, np.int64), keyframe=True) if due else []
        keyframes = dict(zip(due, encoded, strict=True))
        for stream, snapshot in zip(streams, snapshots[len(self._places) :], strict=True):
            stream.push(step, snapshot, keyframes.get(stream.camera))
            was_ready = stream.is_ready
            payload = stream.release(step - self._delay)
            self._must_assign |= stream.is_ready != was_ready
            if newcomers := switched.get(stream):
                frames.append((stream.catch_up(), newcomers))
            if payload and stream.viewers:
                frames.append((payload, stream.viewers))
            if newcomers:
                stream.viewers += tuple(newcomers)
        self._buffers.encoder["board_is_new"] = self._buffers.encoder["kills"] = 0
        return OwnFrames(self._recipients, [*map(snapshots.__getitem__, self._places)], frames)

    def keyframe(self, viewer: int) -> bytes:
        if viewer in self._targets or viewer not in self._seat_of:
            return self._stream_of.get(viewer, self._leader).catch_up()
        return self._encode(np.array([self._seat_of[viewer]], np.int64), keyframe=True)[0]

    def _order_cameras(self) -> Rows:
        """Neighbours are encoded together, while what they all see is in the processor's cache.

        Sending is quicker in the order that players came, which is that of their sockets in memory.
        """
        rows, seats = self._world.seats, np.fromiter(self._playing.values(), np.int64)
        order = np.lexsort((rows["x"][seats], rows["y"][seats] // _BAND))
        self._recipients, self._places = list(self._playing), order.argsort().tolist()
        self._cameras = np.append(seats[order], [each.camera for each in self._streams.values()])
        return self._cameras

    def _encode(self, cameras: Rows, *, keyframe: bool) -> list[bytes]:
        snapshots: list[bytes] = []
        while (done := len(snapshots)) < len(cameras):
            end = compiled.encode(self._world, self._buffers, cameras[done:], keyframe)
            snapshots += msgspec.msgpack.decode(self._buffers.out.data[:end])
        return snapshots

    def _assign_streams(self) -> dict[DelayedStream, list[int]]:
        """Open and close streams, and return the spectators who have changed to each."""
        self._cameras, self._must_assign = None, False
        streams = self._streams = {
            target: stream
            for target, stream in self._streams.items()
            if target is None or target in self._seat_of
        }
        running, wanted = set(streams.values()), {self._leader}
        stayed: dict[DelayedStream, list[int]] = defaultdict(list)
        switched: dict[DelayedStream, list[int]] = defaultdict(list)
        for viewer, target in self._targets.items():
            if target in self._seat_of and target not in streams:
                streams[target] = DelayedStream(len(self._world.seats) + self._seat_of[target])
                self._buffers.cameras["frame"][streams[target].camera] = 0
            old, stream = self._stream_of.get(viewer), streams.get(target, self._leader)
            wanted.add(stream)
            if self._delay and not stream.is_ready:
                stream = old if old and old in running else self._leader
                wanted.add(stream)
            self._stream_of[viewer] = stream
            (stayed if stream is old else switched)[stream].append(viewer)
        self._streams = {target: each for target, each in streams.items() if each in wanted}
        for stream in wanted:
            stream.viewers = tuple(stayed[stream])
        return switched
