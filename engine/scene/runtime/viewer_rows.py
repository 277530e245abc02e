"""Tells the kernels who the viewers are, where they look, and which audiences they are in."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from engine.scene.camera import Camera
from engine.scene.nodes import Node
from engine.scene.roles import Reach, admits
from engine.scene.runtime.frame_format import Following, sized
from engine.scene.runtime.kernels.buffers import BLOCK, CAMERA_FORMAT, VIEWER, Rows
from engine.scene.runtime.kernels.workspace import Workspace
from engine.scene.runtime.packing import HAS_CONTROL, HAS_FOLLOWING
from engine.scene.runtime.viewer_state import ViewerState
from engine.scene.squish.wire import Point

# A reach; whether it is for a sound; and the one camera that it is for, if any.
Audience = tuple[Reach, bool, object]

_SECTIONS = VIEWER.fields["sections"][1]
_EVERYONE = (1 << BLOCK) - 1


@dataclass(slots=True)
class ViewerRow:
    viewer: ViewerState
    number: int
    # The rest is as the kernels have it.
    camera: Camera
    muted: bool
    following: Following | None = None
    control: bytes = b""

    def sections(self, flags: int) -> bytes:
        following = sized(msgspec.json.encode(self.following)) if flags & HAS_FOLLOWING else b""
        return following + sized(self.control) if flags & HAS_CONTROL else following


class ViewerRows:
    def __init__(self, space: Workspace, repointed: set[Camera]) -> None:
        self._space, self._repointed = space, repointed
        self.seated: dict[int, ViewerState] = {}
        self.changed: set[ViewerState] = set()  # since the last update
        self.by_viewer: dict[ViewerState, ViewerRow] = {}
        self.by_number: dict[int, ViewerRow] = {}
        self._by_player: dict[int, list[ViewerRow]] = {}
        self.audiences: dict[Audience, int] = {}
        self._targets: set[object] = set()  # at least those that cameras follow
        self._world_size: Callable[[], Point] = lambda: (0, 0)
        self._world: Point = 0, 0

    def update(self, renewed: Sequence[Node]) -> None:
        """`renewed` has every node that has come, gone or changed its row."""
        repointed = self._repointed
        if self.changed:
            for viewer in self.changed:
                if row := self.by_viewer.get(viewer):
                    self._refresh(row)
            self.changed.clear()
        if (world := self._world_size()) != self._world:
            self._world = world
            repointed.update(row.camera for row in self.by_viewer.values())
        if renewed and not self._targets.isdisjoint(renewed):
            cameras, hit = [row.camera for row in self.by_viewer.values()], set[object](renewed)
            repointed.update(each for each in cameras if each._target in hit)
            self._targets = {each._target for each in cameras}
        if repointed:
            for row in self.by_viewer.values():
                if row.camera in repointed:
                    self._aim(row)
            repointed.clear()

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
            masks = [_EVERYONE * is_open] * len(self._space.buffers.admitted)
            for row in rows:
                if _is_in(row.viewer, audience) != is_open:
                    masks[row.number // BLOCK] ^= 1 << row.number % BLOCK
            self._space.buffers.admitted[:, number] = masks
        return number

    def seat(self, viewers: dict[int, ViewerState]) -> None:
        self.seated = dict(viewers)
        for viewer in self.by_viewer.keys() - viewers.values():
            number = self.by_viewer.pop(viewer).number
            del self.by_number[number]
            buffers = self._space.buffers
            for rows in buffers.viewers, buffers.handles, buffers.memory:
                rows[number] = 0
            _set_bits(buffers.held, number, [False] * self._space.sizes.rows)
        if len(viewers) > self._space.sizes.viewers:
            self._space.reserve(viewers=len(viewers))
        free = (each for each in range(len(viewers)) if each not in self.by_number)
        self._by_player = defaultdict(list)
        for key, viewer in viewers.items():
            if not (row := self.by_viewer.get(viewer)):
                row = ViewerRow(viewer, next(free), viewer.camera, viewer.muted)
                self.by_viewer[viewer] = self.by_number[row.number] = row
                seat = self._space.buffers.viewers[row.number]
                seat["seated"] = seat["reset"] = seat["due"] = True
                seat["key"] = key
                self._admit(row)
                self.changed.add(viewer)
                self._repointed.add(viewer.camera)
                self._world_size = viewer.camera._world
            self._by_player[viewer.player].append(row)

    def _refresh(self, row: ViewerRow) -> None:
        viewer = row.viewer
        if viewer.control != row.control:
            row.control = viewer.control
            self._send(row, HAS_CONTROL)
        if viewer.camera is not row.camera or viewer.muted != row.muted:
            row.camera, row.muted = viewer.camera, viewer.muted
            self._repointed.add(row.camera)
            self._admit(row)

    def _admit(self, row: ViewerRow) -> None:
        buffers = self._space.buffers
        _set_bits(buffers.admitted, row.number, [_is_in(row.viewer, it) for it in self.audiences])
        buffers.viewers[row.number]["stale"] = True

    def _aim(self, row: ViewerRow) -> None:
        camera, world = row.camera, self._world
        target, box, fills = camera._target, camera.box, camera._fills
        described = camera._described() if fills else box[:3]
        numbers = (*box, *described, *world, target.pose_row if target else -1, fills)
        CAMERA_FORMAT.pack_into(self._space.viewers, row.number * VIEWER.itemsize, *numbers)
        if target or fills or row.following:
            self._targets.add(target)
            following = Following(target.id if target else 0, world, None if fills else box[2:])
            if following != row.following:
                row.following = following
                self._send(row, HAS_FOLLOWING)

    def _send(self, row: ViewerRow, section: int) -> None:
        self._space.viewers[row.number * VIEWER.itemsize + _SECTIONS] |= section


def _set_bits(masks: Rows, number: int, values: list[bool]) -> None:
    """One viewer's, in the first masks of its block."""
    own, bit = masks[number // BLOCK, : len(values)], np.uint32(1 << number % BLOCK)
    own[:] = np.where(values, own | bit, own & ~bit)


def _is_in(viewer: ViewerState, audience: Audience) -> bool:
    reach, is_sound, camera = audience
    hears = not (is_sound and viewer.muted)
    return admits(reach, viewer.player) and hears and camera in (None, viewer.camera)
