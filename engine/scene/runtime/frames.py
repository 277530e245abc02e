"""Builds each viewer's frames from a scene graph.

A node is sent only to viewers whom it admits and on whose screen it falls. Python does the work for
each node that has changed, and the kernels do all that is for each viewer.
"""

from engine.game import Frame
from engine.scene.graph import SceneGraph
from engine.scene.names import Names
from engine.scene.runtime.kernels.buffers import EFFECT_FORMAT
from engine.scene.runtime.kernels.compiled import pack
from engine.scene.runtime.kernels.workspace import Workspace
from engine.scene.runtime.node_rows import NodeRows
from engine.scene.runtime.packing import HAS_CONTROL, HAS_FOLLOWING
from engine.scene.runtime.viewer_rows import ViewerRow, ViewerRows
from engine.scene.runtime.viewer_state import ViewerState
from engine.scene.runtime.visibility import CAMERA_MARGIN
from engine.scene.squish.wire import Version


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

    def flush(self, viewers: dict[int, ViewerState]) -> list[Frame]:
        """A frame for each viewer for whom anything has changed, addressed to that one's key."""
        space, table, rows = self._space, self._graph.poses, self._viewers
        if viewers != rows.seated:
            rows.seat(viewers)
        rows.update(self._nodes.update())
        effects = self._take_effects() if self._graph.effects.unsent else 0
        frames: list[Frame] = []
        first, by_number = 0, rows.by_number
        while first < space.sizes.viewers:
            first = pack(space.buffers, first, table.count, table.tick, effects, False)
            if not (fields := space.frames[: 4 * space.state[0]].tolist()):
                break
            out, listed = space.out[: fields[-3]].tobytes(), iter(fields)
            start = first_part = 0
            for number, end, parts, sections in zip(listed, listed, listed, listed):  # noqa: B905
                frame, row, start = out[start:end], by_number[number], end
                if parts or sections:
                    frame = self._completed(frame, row, sections, first_part, parts)
                    first_part += parts
                frames.append((frame, row.to))
        return frames

    def keyframe(self, viewer: ViewerState) -> bytes:
        """All that a viewer had at the last flush. Nothing may have changed since."""
        row, space, table = self._viewers.by_viewer[viewer], self._space, self._graph.poses
        pack(space.buffers, row.number, table.count, table.tick, 0, True)
        _, end, parts = space.frames[:3]
        sections = HAS_FOLLOWING * bool(row.following) | HAS_CONTROL * bool(row.control)
        return self._completed(space.out[:end].tobytes(), row, sections, 0, parts)

    def _completed(
        self, frame: bytes, row: ViewerRow, sections: int, first: int, parts: int
    ) -> bytes:
        if sections:
            frame = b"%c%b%b" % (frame[0] | sections, row.sections(sections), frame[1:])
        if not parts:
            return frame
        part, is_recorder = self._nodes.part, row.viewer.is_recorder
        listed = self._space.parts[first : first + parts]
        return frame + b"".join([part(each, is_recorder) for each in listed])

    def _take_effects(self) -> int:
        unsent = self._graph.effects.unsent
        for index, (data, reach, place, camera) in enumerate(unsent):
            audience = self._viewers.number_of((reach, False, camera))
            fields = *(place or (0, 0)), audience, place is not None, len(data), data
            EFFECT_FORMAT.pack_into(self._space.effects, index * EFFECT_FORMAT.size, *fields)
        count = len(unsent)
        unsent.clear()
        return count
