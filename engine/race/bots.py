"""How a bot races: slower than a person, and straight for the nearest orb."""

import math
from collections.abc import Collection

from engine.race.world import STILL, Orb, Racer

BOT_PACE = 0.6  # of a person's speed
BOT_THINKS_EVERY = 4  # steps, which is its reaction time
BOT_WAITS = 12  # steps at the start, about what a person needs to find themselves


def bot_heading(bot: Racer, orbs: Collection[Orb]) -> tuple[float, float]:
    if not orbs:
        return STILL
    orb = min(orbs, key=lambda orb: (orb.x - bot.x) ** 2 + (orb.y - bot.y) ** 2)
    distance = math.hypot(orb.x - bot.x, orb.y - bot.y) or 1
    return (orb.x - bot.x) / distance * BOT_PACE, (orb.y - bot.y) / distance * BOT_PACE
