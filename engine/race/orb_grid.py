"""Which orbs a racer might touch, by where the racer stands."""

from collections.abc import Iterable, Iterator
from itertools import product

from engine.race.settings import REACH, UNITS, Course
from engine.race.world import Orb

CELL = 2 * REACH  # most racers then stand in an empty cell

# `grid[x // CELL][y // CELL]` has every orb that is within reach of some point in that cell.
OrbGrid = list[list[tuple[Orb, ...]]]


def index_orbs(orbs: Iterable[Orb], course: Course) -> OrbGrid:
    """Columns with no orb share one list, so that a waiting lobby's grid is small."""
    empty: list[tuple[Orb, ...]] = [()] * (course.height * UNITS // CELL + 1)
    grid = [empty] * (course.width * UNITS // CELL + 1)
    for orb in orbs:
        for column, row in cells_touching(orb.x, orb.y):
            if grid[column] is empty:
                grid[column] = empty.copy()
            grid[column][row] += (orb,)
    return grid


def remove_orb(grid: OrbGrid, orb: Orb) -> None:
    for column, row in cells_touching(orb.x, orb.y):
        grid[column][row] = tuple([each for each in grid[column][row] if each is not orb])


def cells_touching(x: int, y: int) -> Iterator[tuple[int, int]]:
    """Every cell that holds a point within reach of this one."""
    return product(
        range((x - REACH) // CELL, (x + REACH) // CELL + 1),
        range((y - REACH) // CELL, (y + REACH) // CELL + 1),
    )
