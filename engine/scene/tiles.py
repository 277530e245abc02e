"""A map of square tiles. static/games/scene/tiles.js draws it.

It travels as chunks, which are its children. So a viewer gets only the part that is near their
camera, and a changed tile costs one chunk.
"""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, NoReturn, Unpack

from engine.scene import properties as check
from engine.scene.colors import ColorLike, rgba
from engine.scene.custom import Custom
from engine.scene.geometry import Box
from engine.scene.grids import Grid, Tile
from engine.scene.nodes import DrawnOptions
from engine.scene.spelling import did_you_mean, refuse_assignment
from engine.scene.sprites import Sprite
from engine.scene.squish.wire import Point

CHUNK = 8  # tiles along each side
MAX_SIDE = 1000  # tiles
MAX_KINDS = 255  # a tile travels as one byte, and 0 is nothing


class TileMap(Custom):
    """`rows` of characters. `tiles` says what each looks like, and `solid` lists the walls."""

    WIRE_KIND = "tilemap"
    _INTERNALS = "_chunks", "_looks"
    x: float
    y: float
    tile_size: float
    columns: int
    rows: tuple[str, ...]

    def __init__(
        self,
        rows: Iterable[str] | str | Grid,
        x: float = 0,
        y: float = 0,
        *,
        tile_size: float = 8,
        tiles: Mapping[str, ColorLike | Sprite] | None = None,
        solid: str = "#",
        **options: Unpack[DrawnOptions],
    ) -> None:
        import numpy as np

        given: dict[str, Any] = {**options}
        super().__init__(**given)
        lines, size = _lines(rows), check.number(tile_size)
        if size <= 0:
            raise ValueError(f"A tile's size must be above 0, not {tile_size}.")
        vars(self).update(x=check.number(x), y=check.number(y), tile_size=size)
        vars(self).update(rows=lines, columns=len(lines[0]))
        self._tiles, self._solid = dict({"#": "wall"} if tiles is None else tiles), solid
        # A character that is neither drawn nor solid, such as a hidden treasure, is never sent.
        self._kinds = "".join(dict.fromkeys([*map(_character, self._tiles), *solid]))
        if len(self._kinds) > MAX_KINDS:
            raise ValueError(f"A tile map has at most {MAX_KINDS} kinds of tile.")
        self._looks: list[object] = []
        self.solid_grid = np.array([[each in solid for each in line] for line in lines], np.uint8)
        self.revision = 0  # of `solid_grid`
        corners = product(range(0, len(lines), CHUNK), range(0, self.columns, CHUNK))
        self._chunks = {(left, top): self.add(_Chunk(left, top)) for top, left in corners}

    def __getitem__(self, tile: Tile) -> str:
        """A tile's character, or "" outside the map."""
        column, row = tile
        return self.rows[row][column] if self._holds(column, row) else ""

    def __setitem__(self, tile: Tile, character: str) -> None:
        column, row = tile
        if not self._holds(column, row):
            raise IndexError(f"{tile} is outside a map of {self.columns} by {len(self.rows)}.")
        rows, is_solid = list(self.rows), _character(character) in self._solid
        rows[row] = rows[row][:column] + character + rows[row][column + 1 :]
        vars(self)["rows"] = tuple(rows)
        if self.solid_grid[row, column] != is_solid:
            self.solid_grid[row, column] = is_solid
            self.revision += 1
        self._chunks[column - column % CHUNK, row - row % CHUNK].property_changed("tiles")

    def find(self, characters: str) -> list[Point]:
        """The centre of each tile that is one of these, row by row."""
        tiles = ((x, y, it) for y, line in enumerate(self.rows) for x, it in enumerate(line))
        return [self.center(x, y) for x, y, it in tiles if it in characters]

    def center(self, column: int, row: int) -> Point:
        return self.x + (column + 0.5) * self.tile_size, self.y + (row + 0.5) * self.tile_size

    def tile_at(self, x: float, y: float) -> Tile:
        """The column and row under a point."""
        return int((x - self.x) // self.tile_size), int((y - self.y) // self.tile_size)

    def clear(self) -> None:
        """Remove the nodes that were added to it. Its tiles stay."""
        for child in self.children:
            if not isinstance(child, _Chunk):
                child.remove()

    def _present_children(self) -> NoReturn:
        raise TypeError("A tile is no node. Use min(tiles.find(...), key=node.distance_to).")

    def entered_scene(self) -> None:
        self._looks = [self._look(self._tiles.get(kind)) for kind in self._kinds]

    def wire_fields(self) -> dict[str, Any]:
        return {
            "at": (self.x, self.y),
            "tileSize": self.tile_size,
            "size": (self.columns, len(self.rows)),
            "looks": self._looks,
            "solid": [kind in self._solid for kind in self._kinds],
        }

    def wire_extent(self) -> Box:
        size = self.tile_size
        return Box(self.x, self.y, self.columns * size, len(self.rows) * size)

    def _holds(self, column: int, row: int) -> bool:
        return 0 <= column < self.columns and 0 <= row < len(self.rows)

    def _look(self, given: ColorLike | Sprite | None) -> object:
        """A sprite's fields, a colour, or None."""
        assert self.scene_graph
        pictures = self.scene_graph.pictures
        if isinstance(given, str) and given in pictures:
            given = Sprite(given)
        if isinstance(given, Sprite):
            self.scene_graph.check_picture(given.key)
            return given.wire_fields()
        try:
            return None if given is None else {"color": rgba(given)}
        except ValueError as error:
            hint = did_you_mean(given, pictures)
            raise ValueError(f"There is no image {given!r}.{hint}" if hint else error) from None


for _name in "x", "y", "tile_size", "columns", "rows":
    refuse_assignment(TileMap, _name, "Change a tile with tiles[column, row], or make a new map.")


class _Chunk(Custom):
    WIRE_KIND = "tiles"
    parent: TileMap

    def __init__(self, left: int, top: int) -> None:
        super().__init__()
        self._left, self._top = left, top

    def wire_fields(self) -> dict[str, Any]:
        return {"map": self.parent.id, "at": (self._left, self._top)}

    def wire_data(self) -> bytes:
        """Each tile's place among its map's kinds, from 1. What is left off the end is 0."""
        return bytes(self.parent._kinds.find(each) + 1 for each in self._tiles()).rstrip(b"\0")

    def wire_extent(self) -> Box:
        tiles, size = self.parent, self.parent.tile_size
        x, y = tiles.x + self._left * size, tiles.y + self._top * size
        return Box(x, y, CHUNK * size, CHUNK * size)

    def property_values(self) -> list[object]:
        return [self._tiles()]

    def _tiles(self) -> str:
        lines = self.parent.rows[self._top : self._top + CHUNK]
        return "".join(line[self._left : self._left + CHUNK].ljust(CHUNK, "\0") for line in lines)


def _lines(rows: Iterable[str] | str | Grid) -> tuple[str, ...]:
    """Short rows are filled with spaces."""
    if isinstance(rows, Grid):
        across = range(rows.width)
        rows = ["".join("# "[rows.is_open(x, y)] for x in across) for y in range(rows.height)]
    lines = rows.strip("\n").split("\n") if isinstance(rows, str) else list(rows)
    if not all(isinstance(line, str) for line in lines):
        raise TypeError('A tile map takes rows of characters, such as ["###", "# #", "###"].')
    width = max(map(len, lines), default=0)
    if not (0 < width <= MAX_SIDE and len(lines) <= MAX_SIDE):
        size = f"{width} by {len(lines)}"
        raise ValueError(f"A tile map has from 1 to {MAX_SIDE:,} tiles each way, not {size}.")
    return tuple(line.ljust(width) for line in lines)


def _character(value: str) -> str:
    if not isinstance(value, str) or len(value) != 1:
        raise ValueError(f"A tile is one character, such as '#', not {value!r}.")
    return value
