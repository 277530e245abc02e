"""Who sees what. A player has a camera to themselves, and spectators share channels.

Where channels run late, a spectator who picks a new player stays on their old channel until the new
one has something old enough to show. No switch, however quick, shows the present.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.arena.channel import Channel
from engine.arena.kernels import entries
from engine.arena.kernels.studio import allocate_studio
from engine.arena.kernels.world import Rows, World
from engine.arena.settings import STEP_RATE
from engine.game import Frame

_LEADER_KEPT = 4 * STEP_RATE  # steps, so that a close contest does not flick the picture about
_BAND = 4000  # pixels, about the height of a large player's view


class Audience:
    """Cameras are numbered by seat for players, then by seat for channels, then the leader's."""

    def __init__(self, world: World, seat_of: dict[int, int], delay: int) -> None:
        self._world, self._seat_of, self._delay = world, seat_of, delay
        seats = len(world.seats)
        self._studio = allocate_studio(world, 2 * seats + 1)
        self._studio.cameras["seat"] = np.arange(2 * seats + 1) % seats
        self._board: list[int] = []
        self._leader = Channel(2 * seats)
        self._leader_until = 0
        self._playing: dict[int, int] = {}  # viewer → seat
        self._targets: dict[int, int | None] = {}  # spectator → whom they want to follow
        self._tuned: dict[int, Channel] = {}  # spectator → what they are getting
        self._channels: dict[int | None, Channel] = {None: self._leader}
        self._cameras: Rows | None = None  # of the players and then the channels; None if stale
        self._filmed: list[tuple[int]] = []  # the viewers of those players' cameras
        self._must_tune = False

    def is_spectating(self, viewer: int) -> bool:
        return viewer in self._targets

    def show_own_view(self, player: int) -> None:
        if player not in self._playing:
            self.remove(player)
            self._playing[player] = self._seat_of[player]

    def follow(self, viewer: int, target: int | None) -> None:
        self._playing.pop(viewer, None)
        self._targets[viewer] = target
        self._must_tune = True

    def remove(self, viewer: int) -> None:
        """Also notices bots that have gone, since one goes only as a person comes or goes."""
        if viewer in self._playing:
            self._studio.cameras["frame"][self._playing.pop(viewer)] = 0
        self._targets.pop(viewer, None)
        self._tuned.pop(viewer, None)
        self._must_tune = True

    def post(self, board: list[int], kills: list[int], leader: int) -> None:
        """Put news in every camera's next snapshot."""
        studio, step = self._studio, self._world.state["step"]
        self._cameras = None  # the players have moved
        if board != self._board:
            self._board = board
            studio.board[: len(board)] = board
            studio.log["board"], studio.log["board_is_new"] = len(board), True
        studio.kills[: len(kills)] = kills
        studio.log["kills"] = len(kills)
        camera = studio.cameras[self._leader.camera]
        free = step >= self._leader_until or not self._world.seats["mass"][camera["seat"]]
        if free and camera["seat"] != leader:
            camera["seat"], self._leader_until = leader, step + _LEADER_KEPT

    def frames(self) -> Sequence[Frame]:
        entries.publish(self._world, self._studio)
        switched = self._tune() if self._must_tune else {}
        cameras = self._line_up() if self._cameras is None else self._cameras
        snapshots = self._film(cameras, afresh=False)
        frames: list[Frame] = list(zip(snapshots, self._filmed, strict=False))

        channels, step = self._channels.values(), int(self._world.state["step"])
        due = [channel.camera for channel in channels if channel.wants_whole]
        wholes = (
            dict(zip(due, self._film(np.array(due, np.int64), afresh=True), strict=True))
            if due
            else {}
        )
        for channel, snapshot in zip(channels, snapshots[len(frames) :], strict=True):
            channel.hold(step, snapshot, wholes.get(channel.camera))
            was_on_air = channel.on_air
            payload = channel.release(step - self._delay)
            self._must_tune |= channel.on_air != was_on_air
            if newcomers := switched.get(channel):
                frames.append((channel.catch_up(), newcomers))
            if payload and channel.viewers:
                frames.append((payload, channel.viewers))
            if newcomers:
                channel.viewers += tuple(newcomers)
        self._studio.log["board_is_new"] = self._studio.log["kills"] = 0
        return frames

    def keyframe(self, viewer: int) -> bytes:
        if viewer in self._targets or viewer not in self._seat_of:
            return self._tuned.get(viewer, self._leader).catch_up()
        return self._film(np.array([self._seat_of[viewer]], np.int64), afresh=True)[0]

    def _line_up(self) -> Rows:
        """Neighbours are filmed together, while what they all see is in the processor's cache."""
        rows, seats = self._world.seats, np.fromiter(self._playing.values(), np.int64)
        seats = seats[np.lexsort((rows["x"][seats], rows["y"][seats] // _BAND))]
        self._filmed = list(zip(rows["player"][seats].tolist()))
        self._cameras = np.append(seats, [each.camera for each in self._channels.values()])
        return self._cameras

    def _film(self, cameras: Rows, *, afresh: bool) -> list[bytes]:
        studio, snapshots = self._studio, []
        while len(cameras):
            done = entries.film(self._world, studio, cameras, afresh)
            ends = [0, *studio.ends[:done].tolist()]
            data = studio.out[: ends[-1]].tobytes()
            snapshots += [data[start:end] for start, end in pairwise(ends)]
            cameras = cameras[done:]
        return snapshots

    def _tune(self) -> dict[Channel, list[int]]:
        """Open and close channels, and return the spectators who have changed to each."""
        self._cameras, self._must_tune = None, False
        channels = self._channels = {
            target: channel
            for target, channel in self._channels.items()
            if target is None or target in self._seat_of
        }
        running, wanted = set(channels.values()), {self._leader}
        stayed: dict[Channel, list[int]] = defaultdict(list)
        switched: dict[Channel, list[int]] = defaultdict(list)
        for viewer, target in self._targets.items():
            if target in self._seat_of and target not in channels:
                channels[target] = Channel(len(self._world.seats) + self._seat_of[target])
                self._studio.cameras["frame"][channels[target].camera] = 0
            old, channel = self._tuned.get(viewer), channels.get(target, self._leader)
            wanted.add(channel)
            if self._delay and not channel.on_air:
                channel = old if old and old in running else self._leader
                wanted.add(channel)
            self._tuned[viewer] = channel
            (stayed if channel is old else switched)[channel].append(viewer)
        self._channels = {target: each for target, each in channels.items() if each in wanted}
        for channel in wanted:
            channel.viewers = tuple(stayed[channel])
        return switched
