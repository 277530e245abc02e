"""How a bot races: slower than a person, and straight for the orb that was nearest."""

import math
from collections.abc import Iterable, Mapping

from engine.race.world import STILL, Heading, Orb, Racer

BOT_PACE = 0.4  # of a person's speed: a bot never wavers, and a newcomer should still beat it
BOT_THINKS_EVERY = 4  # steps, which is its reaction time
BOT_WAITS = 12  # steps at the start, about what a person needs to find themselves


def is_thinking(bot: Racer, step: int) -> bool:
    return step > BOT_WAITS and not (step + bot.id) % BOT_THINKS_EVERY


def choose_heading(bot: Racer, orbs: Mapping[int, Orb], racers: Iterable[Racer]) -> Heading:
    """Picks a new orb only when its target has gone, and prefers one that no bot is after."""
    if (orb := orbs.get(bot.goal)) is None:
        targeted = {racer.goal for racer in racers}
        orb = min(
            orbs.values(),
            key=lambda it: (it.id in targeted, (it.x - bot.x) ** 2 + (it.y - bot.y) ** 2),
            default=None,
        )
    if orb is None:
        return STILL
    distance = math.hypot(orb.x - bot.x, orb.y - bot.y) or 1
    bot.goal = orb.id
    return (orb.x - bot.x) / distance * BOT_PACE, (orb.y - bot.y) / distance * BOT_PACE
