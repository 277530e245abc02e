"""A squish node's numbers as one list, whose positions can be moved together.

They are a shape's coordinates; a text's x, y and size; or an asset's x, y, width, height and start
time. static/games/scene/squish.js reads them in that form.
"""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from engine.scene.squish.wire import SubType, WireNode

SPAN = 255.0  # of squish's numbers


def numbers_of(node: WireNode) -> Sequence[float]:
    if text := node.text:
        return text.x, text.y, text.size
    if asset := node.asset:
        return asset.x, asset.y, asset.width, asset.height, asset.start_time
    return node.coordinates or ()


def with_numbers(node: WireNode, numbers: Sequence[float]) -> WireNode:
    if node.text:
        x, y, size = numbers
        return replace(node, text=replace(node.text, x=x, y=y, size=size))
    if node.asset:
        x, y, width, height, start_time = numbers
        asset = replace(node.asset, x=x, y=y, width=width, height=height, start_time=start_time)
        return replace(node, asset=asset)
    return replace(node, coordinates=tuple(numbers))


def moved(node: WireNode, numbers: Sequence[float], dx: float, dy: float) -> list[float]:
    """The numbers of a node like this one, with a move added to those that are positions."""
    out, end = list(numbers), _positions(node, numbers)
    out[0:end:2] = [x + dx for x in out[0:end:2]]
    out[1:end:2] = [y + dy for y in out[1:end:2]]
    return out


def from_hundredths(numbers: Sequence[float]) -> list[float]:
    """To the last bit as squish reads them."""
    return [each // 100 + each % 100 / 100 for each in numbers]


def fits(node: WireNode) -> bool:
    """Whether squish can hold all of a node's numbers."""
    numbers = numbers_of(node) or (0,)
    return min(numbers) >= 0.0 and max(numbers) <= SPAN


def rebased(node: WireNode) -> tuple[tuple[int, int, int], WireNode]:
    """The node measured from a corner of its own, in units large enough for it to fit."""
    numbers = numbers_of(node)
    end = _positions(node, numbers)
    # Half a unit of slack, so that rounding cannot make a coordinate negative.
    x, y = (math.floor(min(numbers[axis:end:2]) - 0.5) for axis in (0, 1))
    numbers = moved(node, numbers, -x, -y)
    unit = math.ceil(max(numbers) / SPAN)
    return (x, y, unit), with_numbers(node, [each / unit for each in numbers])


def restored(node: WireNode, x: float, y: float, unit: float) -> WireNode:
    """The reverse of `rebased`."""
    return with_numbers(node, moved(node, [each * unit for each in numbers_of(node)], x, y))


def _positions(node: WireNode, numbers: Sequence[float]) -> int:
    return len(numbers) if node.sub_type in (SubType.POLYGON, SubType.LINE) else 2
