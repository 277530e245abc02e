"""A clock that is sent once, as the tick at which it ends."""

import math
from collections.abc import Callable
from typing import Any, Unpack

from engine.scene import properties as check
from engine.scene.layout.element import Element, ElementOptions
from engine.scene.properties import Property
from engine.scene.timers import Clock, Timer

Then = Callable[[], object] | None


class _Seconds(Property[float, float]):
    def __set__(self, node: Any, value: float) -> None:
        super().__set__(node, value)
        if node._clock:  # also if the value is the same
            node._start()


class Countdown(Element):
    """It starts when it is first shown, and again when `seconds` is assigned."""

    WIRE_KIND = "countdown"
    _UNSENT = Element._UNSENT | {"then"}
    seconds = _Seconds(check.length, 0.0)
    then = Property[Then, Then](check.handler(), None)
    end_tick = Property[int, int](int, 0)
    _clock: Clock | None = None
    _timer: Timer | None = None

    def __init__(
        self, seconds: float, then: Then = None, **options: Unpack[ElementOptions]
    ) -> None:
        super().__init__(seconds=seconds, then=then, **options)

    @property
    def left(self) -> float:
        """In seconds."""
        if not self._clock:
            return self.seconds
        return max(self.end_tick - self._clock.tick, 0) / self._clock.rate

    def entered_scene(self) -> None:
        super().entered_scene()
        if self.scene_graph and not self._clock:
            self._clock = self.scene_graph.layout.clock
            self._start()

    def _start(self) -> None:
        assert self._clock
        if self._timer:
            self._timer.cancel()
        self._timer = self._clock.schedule(self.seconds, self._run_out, repeat=False)
        self.end_tick = self._clock.tick + math.ceil(round(self.seconds * self._clock.rate, 6))

    def _run_out(self) -> None:
        if self.scene_graph and self.then:
            self.then()
