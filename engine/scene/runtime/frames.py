"""Builds each viewer's frames from a scene graph.

A node is sent only to viewers whom it admits and on whose screen it falls. Python does the work for
each node that has changed, and the kernels do all that is for each viewer.
"""

from itertools import repeat

import msgspec

from engine.game import OwnFrames
from engine.scene.graph import SceneGraph
from engine.scene.names import Names
from engine.scene.runtime.kernels.buffers import EFFECT_FORMAT, UNFINISHED_FORMAT
from engine.scene.runtime.kernels.compiled import pack
from engine.scene.runtime.kernels.workspace import Workspace
from engine.scene.runtime.node_rows import NodeRows
from engine.scene.runtime.packing import HAS_CONTROL, HAS_FOLLOWING
from engine.scene.runtime.viewer_rows import ViewerRows
from engine.scene.runtime.viewer_state import ViewerState
from engine.scene.runtime.visibility import CAMERA_MARGIN
from engine.scene.squish.wire import Version

_split = msgspec.msgpack.Decoder().decode


class FrameBuilder:
    def __init__(self, graph: SceneGraph, version: Version, names: Names, source: str) -> None:
        self._graph, self._space = graph, Workspace(graph.poses)
        self._viewers = ViewerRows(self._space, graph.repointed)
        self._nodes = NodeRows(graph, self._space, self._viewers, version, names, source)
        state = self._space.buffers.state
        state["stretch"], state["margin"] = graph.aspect, CAMERA_MARGIN
        graph.resend()

    def refresh(self, viewer: ViewerState) -> None:
        self._viewers.changed.add(viewer)

    def flush(self, viewers: dict[int, ViewerState]) -> OwnFrames:
        """A frame for each viewer for whom anything has changed, addressed to that one's key."""
        space, table, rows = self._space, self._graph.poses, self._viewers
        if viewers != rows.seated:
            rows.seat(viewers)
        rows.update(self._nodes.update())
        effects = self._take_effects() if self._graph.effects.unsent else 0
        keys: list[int] = []
        frames: list[bytes] = []
        first = 0
        while first < space.sizes.viewers:
            first = pack(space.buffers, first, table.count, table.tick, effects, False)
            if count := space.state[0]:
                keys += space.keys[:count].tolist()
                frames += self._take_frames()
        return OwnFrames(keys, frames, ())

    def keyframe(self, viewer: ViewerState) -> bytes:
        """All that a viewer had at the last flush. Nothing may have changed since."""
        row, space, table = self._viewers.by_viewer[viewer], self._space, self._graph.poses
        pack(space.buffers, row.number, table.count, table.tick, 0, True)
        sections = HAS_FOLLOWING * bool(row.following) | HAS_CONTROL * bool(row.control)
        space.buffers.unfinished[0]["sections"] = sections
        return self._take_frames()[0]

    def _take_frames(self) -> list[bytes]:
        """Those that the kernel has just written, with what it left for Python to add."""
        space, part = self._space, self._nodes.part
        frames: list[bytes] = _split(space.out[: space.state[1]])
        unfinished = space.unfinished[: space.state[2] * UNFINISHED_FORMAT.size]
        for index, number, sections, first, end in UNFINISHED_FORMAT.iter_unpack(unfinished):
            frame, row = frames[index], self._viewers.by_number[number]
            if sections:
                frame = b"%c%b%b" % (frame[0] | sections, row.sections(sections), frame[1:])
            if first < end:
                is_recorder = repeat(row.viewer.is_recorder)
                frame += b"".join(map(part, space.parts[first:end], is_recorder))
            frames[index] = frame
        return frames

    def _take_effects(self) -> int:
        unsent = self._graph.effects.unsent
        for index, (data, reach, place, camera) in enumerate(unsent):
            audience = self._viewers.number_of((reach, False, camera))
            fields = *(place or (0, 0)), audience, place is not None, len(data), data
            EFFECT_FORMAT.pack_into(self._space.effects, index * EFFECT_FORMAT.size, *fields)
        count = len(unsent)
        unsent.clear()
        return count
