"""One game's buffers, which grow with its scene and its viewers."""

from typing import Any

from engine.scene.pose_table import PoseTable
from engine.scene.runtime.kernels.buffers import Sizes, allocate


class Workspace:
    def __init__(self, table: PoseTable) -> None:
        self._table, self.sizes = table, Sizes(len(table.ids))
        self.buffers = allocate(table, self.sizes)
        self._view()

    def reserve(self, **wanted: int) -> None:
        """Make room for at least so many of each of `Sizes`. `buffers` is then a new object."""
        sizes = self.sizes._asdict()
        self.sizes = Sizes(**sizes | {key: max(it, 2 * sizes[key]) for key, it in wanted.items()})
        self.sizes = self.sizes._replace(rows=len(self._table.ids))
        self.buffers = allocate(self._table, self.sizes, self.buffers)
        self._view()

    def _view(self) -> None:
        """For a few numbers at a time, memory views are several times quicker than NumPy."""
        buffers = self.buffers
        self.marks: Any = buffers.marks.data
        self.anchors: Any = buffers.anchors.reshape(-1).data
        self.out: Any = buffers.out.data
        self.parts: Any = buffers.parts.data
        self.state: Any = buffers.state.base.view("i8").data  # for the lengths at its start
        self.keys: Any = buffers.keys.data
        self.nodes, self.orders, self.viewers, self.effects, self.unfinished = map(
            _as_bytes,
            (buffers.nodes, buffers.orders, buffers.viewers, buffers.effects, buffers.unfinished),
        )


def _as_bytes(rows: Any) -> Any:
    return rows.reshape(-1).view("u1").data
