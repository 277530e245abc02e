"""Finding cells by place. The grid holds them as they were at the latest `index_cells`."""

from engine.arena.kernels.world import Row, Rows, SpatialGrid
from engine.arena.wire import FREE
from engine.jit import kernel

ANY_MASS = 2**31 - 1


@kernel
def _column(level: Row, at: float) -> int:
    return int(min(max(at * level.per_pixel, 0.0), level.columns - 1.0))


@kernel
def index_cells(grid: SpatialGrid, cells: Rows, slots: int) -> None:
    """A counting sort, after which the cells of a row of tiles lie side by side."""
    levels, tiles = grid.levels, grid.tiles
    for tile in tiles:
        tile.start, tile.lightest = 0, ANY_MASS
    for index in range(len(levels)):
        levels[index].widest = 0
    for slot in range(slots):
        cell = cells[slot]
        if cell.kind == FREE:
            continue
        index = 0
        while index < len(levels) - 1 and 2 * cell.radius > levels[index].tile:
            index += 1
        level = levels[index]
        level.widest = max(level.widest, cell.radius)
        cell.tile = level.start + _column(level, cell.y) * level.columns + _column(level, cell.x)
        tile = tiles[cell.tile]
        tile.lightest = min(tile.lightest, cell.mass)
        tile.start += 1
    end = 0
    for tile in tiles:
        end += tile.start
        tile.start = end
    for slot in range(slots):
        if cells[slot].kind != FREE:
            tile = tiles[cells[slot].tile]
            tile.start -= 1
            grid.slots[tile.start] = slot


@kernel
def find_touching(
    grid: SpatialGrid,
    cells: Rows,
    x: float,
    y: float,
    half_width: float,
    half_height: float,
    most: int,
) -> int:
    """Put in `grid.found` the cells whose squares reach into a box, the widest levels first."""
    count = 0
    for index in range(len(grid.levels) - 1, -1, -1):
        level = grid.levels[index]
        if not level.widest:
            continue
        across, down = half_width + level.widest, half_height + level.widest
        left, right = _column(level, x - across), _column(level, x + across)
        for row in range(_column(level, y - down), _column(level, y + down) + 1):
            tile = level.start + row * level.columns
            for place in range(grid.tiles[tile + left].start, grid.tiles[tile + right + 1].start):
                grid.found[count] = slot = grid.slots[place]
                cell = cells[slot]
                count += (abs(cell.x - x) <= half_width + cell.radius) & (
                    abs(cell.y - y) <= half_height + cell.radius
                )
                if count == most:
                    return most
    return count


@kernel
def find_covered(grid: SpatialGrid, cells: Rows, over: Row) -> int:
    """Put in `grid.found` the lighter cells whose centres a cell covers."""
    count = 0
    x, y, radius = over.x, over.y, over.radius
    for index in range(len(grid.levels)):
        level = grid.levels[index]
        left, right = _column(level, x - radius), _column(level, x + radius)
        for row in range(_column(level, y - radius), _column(level, y + radius) + 1):
            for column in range(left, right + 1):
                tile = level.start + row * level.columns + column
                if grid.tiles[tile].lightest >= over.mass:
                    continue  # this keeps a pile of equals from costing the square of their number
                for place in range(grid.tiles[tile].start, grid.tiles[tile + 1].start):
                    slot = grid.slots[place]
                    cell = cells[slot]
                    dx, dy = cell.x - x, cell.y - y
                    if (dx * dx + dy * dy < radius * radius) & (cell.mass < over.mass):
                        grid.found[count] = slot
                        count += cell.kind != FREE
        if 2 * radius <= level.tile:  # the coarser levels hold only wider cells
            break
    return count
