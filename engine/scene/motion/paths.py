"""Lays the grid on which bots find their way, and keeps what the search has learnt."""

import math
from typing import Any

from engine.scene.motion.kernels.tables import Routes, new_routes
from engine.scene.motion.sets import NodeSet
from engine.scene.motion.shapes import Outline
from engine.scene.squish.wire import Point

_MAX_POINTS = 65_536  # a larger world gets a coarser grid
_KEPT_GRIDS = 8


class Paths:
    def __init__(self) -> None:
        self._routes: dict[tuple[object, ...], Routes] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Paths, ()

    def routes(self, solids: NodeSet, shape: Outline, world: Point) -> Routes:
        key = solids, shape, *world, *solids.maps
        if not (routes := self._routes.get(key)):
            if len(self._routes) == _KEPT_GRIDS:
                del self._routes[next(iter(self._routes))]
            routes = self._routes[key] = _lay_grid(solids, shape, world)
        return routes


def _lay_grid(solids: NodeSet, shape: Outline, world: Point) -> Routes:
    """Through the middles of tiles, if there are any: a corridor may be no wider than the body."""
    extent = max(shape[:2]) + shape[2]
    x = y = spacing = max(extent, 1.0)
    if solids.maps:
        tiles = solids.maps[min(solids.maps)]
        spacing = tiles.tile_size
        x, y = tiles.x + spacing / 2, tiles.y + spacing / 2
        if 2 * extent > spacing or solids.roots != (tiles,):
            spacing /= 2
    while world[0] * world[1] > _MAX_POINTS * spacing**2:
        spacing *= 2
    # No point is where the world's edge keeps the body from going.
    x, y = (extent + (each - extent) % spacing for each in (x, y))
    columns = max(math.floor((world[0] - extent - x) / spacing) + 1, 1)
    rows = max(math.floor((world[1] - extent - y) / spacing) + 1, 1)
    routes = new_routes(columns * rows)
    routes.grid[0] = x, y, spacing, *shape, math.nan, math.nan, columns, rows, solids.number, 0
    return routes
