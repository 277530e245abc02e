"""Boxes, outlines and paths on the plane. Nothing here knows about nodes."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from engine.scene.squish.wire import Point

Points = tuple[Point, ...]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, points: Sequence[Point]) -> "Box":
        if not points:
            return cls(0, 0, 0, 0)
        left, top = right, bottom = points[0]
        for x, y in points:  # for a few points, several times quicker than min and max
            if x < left:
                left = x
            elif x > right:
                right = x
            if y < top:
                top = y
            elif y > bottom:
                bottom = y
        return cls(left, top, right - left, bottom - top)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def center(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def overlaps(self, other: "Box") -> bool:
        """Boxes that only share an edge do not overlap."""
        x, y, width, height = self
        left, top, across, down = other
        return x < left + across and left < x + width and y < top + down and top < y + height

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x <= self.right and self.y <= y <= self.bottom

    def clamp(self, x: float, y: float) -> Point:
        """The nearest point that is in the box."""
        return min(max(x, self.x), self.right), min(max(y, self.y), self.bottom)

    def grown(self, margin: float) -> "Box":
        x, y, width, height = self
        return Box(x - margin, y - margin, width + 2 * margin, height + 2 * margin)


class Hit(NamedTuple):
    """Where a shot ended. `node` is None unless it met one of its targets."""

    node: Any
    x: float
    y: float
    distance: float


PLANE = Box(0, 0, 100, 100)


def rectangle(x: float, y: float, width: float, height: float) -> Points:
    return (x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)


def triangle(x: float, y: float, width: float, height: float) -> Points:
    """Fills a box and points up; with a negative height it points down."""
    return (x + width / 2, y), (x + width, y + height), (x, y + height), (x + width / 2, y)


def straight_path(start: Point, end: Point, step: float, bounds: Box = PLANE) -> list[Point]:
    """Points `step` apart along the part of a segment that is in bounds, with both its ends."""
    if not step > 0:
        raise ValueError(f"A path's step must be above 0, not {step}.")
    if (inside := clip_segment(start, end, bounds)) is None:
        return []
    length = math.dist(*inside)
    steps = math.ceil(round(length / step, 9))
    return [*(_between(*inside, index * step / length) for index in range(steps)), inside[1]]


def clip_segment(start: Point, end: Point, bounds: Box) -> tuple[Point, Point] | None:
    enter, leave = 0.0, 1.0
    for axis, low, high in ((0, bounds.x, bounds.right), (1, bounds.y, bounds.bottom)):
        if travel := end[axis] - start[axis]:
            near, far = sorted(((low - start[axis]) / travel, (high - start[axis]) / travel))
            enter, leave = max(enter, near), min(leave, far)
        elif not low <= start[axis] <= high:
            return None
    if enter > leave:
        return None
    last = end if leave == 1 else _between(start, end, leave)
    return bounds.clamp(*_between(start, end, enter)), bounds.clamp(*last)


def clip_line(points: Sequence[Point], bounds: Box) -> list[Points]:
    """The runs of a line that are in bounds."""
    runs: list[list[Point]] = []
    for start, end in pairwise(points):
        if inside := clip_segment(start, end, bounds):
            if not runs or runs[-1][-1] != inside[0]:
                runs.append([inside[0]])
            runs[-1].append(inside[1])
    return [tuple(run) for run in runs]


def clip_polygon(points: Sequence[Point], bounds: Box) -> Points:
    """The part of a polygon that is in bounds (Sutherland and Hodgman's method)."""
    edges = (0, bounds.x, 1), (0, bounds.right, -1), (1, bounds.y, 1), (1, bounds.bottom, -1)
    for axis, edge, inward in edges:
        kept = []
        for start, end in zip([*points[-1:], *points], points, strict=False):
            before, after = (start[axis] - edge) * inward, (end[axis] - edge) * inward
            if (before < 0) != (after < 0):
                kept.append(_between(start, end, before / (before - after)))
            if after >= 0:
                kept.append(end)
        points = kept
    return tuple(bounds.clamp(*point) for point in points)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
