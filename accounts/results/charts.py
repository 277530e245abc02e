"""The line charts on a player's page, as numbers for a template to draw in SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext

from accounts.models import Result, Total
from accounts.results.ratings import Rating


@dataclass(frozen=True)
class Chart:
    title: str
    values: Sequence[int]
    since: datetime
    until: datetime

    @property
    def low(self) -> int:
        return min(self.values)

    @property
    def high(self) -> int:
        return max(self.values)

    @property
    def points(self) -> list[tuple[float, float]]:
        """One for each game, evenly spaced, in a box of 100 by 100 whose origin is top left."""
        steps, span = len(self.values) - 1, self.high - self.low
        return [
            (100 * index / steps if steps else 50, 100 * (self.high - value) / span if span else 50)
            for index, value in enumerate(self.values)
        ]

    @property
    def path(self) -> str:
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in self.points)


def charts(total: Total, newest_first: Sequence[Result]) -> list[Chart]:
    """Score and rating over a player's latest counted results."""
    if not newest_first:
        return []
    scores = [result.score for result in reversed(newest_first)]
    found = [Chart(gettext("Score"), scores, newest_first[-1].ended, newest_first[0].ended)]
    if rated := [result for result in newest_first if result.rated]:
        ratings = [Rating(total.skill, total.certainty)]
        for result in rated:
            ratings.append(ratings[-1].after(Rating(-result.skill, -result.certainty)))
        shown = [rating.shown for rating in reversed(ratings)]
        found.append(Chart(gettext("Rating"), shown, rated[-1].ended, rated[0].ended))
    return found
