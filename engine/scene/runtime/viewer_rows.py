"""Tells the kernels who the viewers are, where they look, and which audiences they are in."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec

from engine.scene.camera import Camera
from engine.scene.roles import Reach, admits
from engine.scene.runtime.frame_format import Following, sized
from engine.scene.runtime.kernels.buffers import CAMERA_FORMAT, VIEWER
from engine.scene.runtime.kernels.workspace import Workspace
from engine.scene.runtime.packing import HAS_CONTROL, HAS_FOLLOWING
from engine.scene.runtime.viewer_state import ViewerState
from engine.scene.squish.wire import Point

# A reach; whether it is for a sound; and the one camera that it is for, if any.
Audience = tuple[Reach, bool, object]

_DUE = VIEWER.fields["due"][1]


@dataclass(slots=True)
class ViewerRow:
    viewer: ViewerState
    number: int
    place: int  # in the list of viewers
    muted: bool
    aim: tuple[Any, ...] = ()  # all that its camera's numbers came from
    following: Following | None = None
    control: bytes = b""
    unsent: int = 0  # the flags of the sections that have changed

    def sections(self, flags: int) -> bytes:
        following = sized(msgspec.json.encode(self.following)) if flags & HAS_FOLLOWING else b""
        return following + sized(self.control) if flags & HAS_CONTROL else following


class ViewerRows:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._listed: list[ViewerState] = []
        self.by_viewer: dict[ViewerState, ViewerRow] = {}
        self.by_number: dict[int, ViewerRow] = {}
        self._by_player: dict[int, list[ViewerRow]] = {}
        self.audiences: dict[Audience, int] = {}

    def update(self, viewers: list[ViewerState]) -> None:
        if viewers != self._listed:
            self._seat(viewers)
        world = viewers[0].camera._world() if viewers else (0, 0)
        for viewer, row in self.by_viewer.items():
            camera = viewer.camera
            target = camera._target
            if (aim := (camera, camera._revision, target and target.pose_row, world)) != row.aim:
                if row.aim and row.aim[0] is not camera:
                    self._admit(row)
                row.aim = aim
                self._aim(row, camera, world)
            if viewer.control != row.control:
                row.control = viewer.control
                self._send(row, HAS_CONTROL)
            if viewer.muted != row.muted:
                row.muted = viewer.muted
                self._admit(row)

    def number_of(self, audience: Audience) -> int:
        if (number := self.audiences.get(audience)) is None:
            number = self.audiences[audience] = len(self.audiences)
            if number == self._space.sizes.audiences:
                self._space.reserve(audiences=number + 1)
            (only, never), is_sound, camera = audience
            is_open = only is None and not is_sound and camera is None
            rows: Iterable[ViewerRow] = self.by_viewer.values()
            # Only those whom it names are asked, so that private nodes do not cost viewers × nodes.
            if (named := never if is_open else only) is not None:
                rows = (row for player in named for row in self._by_player.get(player, ()))
            admitted = self._space.buffers.admitted[:, number]
            admitted[:] = is_open
            for row in rows:
                admitted[row.number] = _is_in(row.viewer, audience)
        return number

    def _seat(self, viewers: list[ViewerState]) -> None:
        self._listed = list(viewers)
        for viewer in self.by_viewer.keys() - set(viewers):
            number = self.by_viewer.pop(viewer).number
            del self.by_number[number]
            buffers = self._space.buffers
            for rows in buffers.viewers, buffers.handle_of, buffers.handles, buffers.memory:
                rows[number] = 0
        if len(viewers) > self._space.sizes.viewers:
            self._space.reserve(viewers=len(viewers))
        free = (each for each in range(len(viewers)) if each not in self.by_number)
        self._by_player = defaultdict(list)
        for place, viewer in enumerate(viewers):
            if not (row := self.by_viewer.get(viewer)):
                row = ViewerRow(viewer, next(free), place, viewer.muted)
                self.by_viewer[viewer] = self.by_number[row.number] = row
                seat = self._space.buffers.viewers[row.number]
                seat["seated"] = seat["reset"] = seat["due"] = True
                self._admit(row)
            row.place = place
            self._by_player[viewer.player].append(row)

    def _admit(self, row: ViewerRow) -> None:
        buffers = self._space.buffers
        admitted = [_is_in(row.viewer, each) for each in self.audiences]
        buffers.admitted[row.number, : len(admitted)] = admitted
        buffers.viewers[row.number]["stale"] = True

    def _aim(self, row: ViewerRow, camera: Camera, world: Point) -> None:
        target, box = camera._target, camera.box
        described = camera._described() if camera._fills else box[:3]
        numbers = *box, *described, *world, target.pose_row if target else -1
        at = row.number * VIEWER.itemsize
        CAMERA_FORMAT.pack_into(self._space.viewers, at, *numbers, camera._fills)
        following = None
        if target or camera._fills or row.following:
            size = None if camera._fills else box[2:]
            following = Following(target.id if target else 0, world, size)
        if following != row.following:
            row.following = following
            self._send(row, HAS_FOLLOWING)

    def _send(self, row: ViewerRow, section: int) -> None:
        row.unsent |= section
        self._space.viewers[row.number * VIEWER.itemsize + _DUE] = True


def _is_in(viewer: ViewerState, audience: Audience) -> bool:
    reach, is_sound, camera = audience
    hears = not (is_sound and viewer.muted)
    return admits(reach, viewer.player) and hears and camera in (None, viewer.camera)
