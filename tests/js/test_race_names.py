"""Racers' names keep clear of each other, and of the racers."""

import math
import random
from itertools import combinations

RADIUS, HEIGHT = 10, 13


def test_a_racer_alone_has_their_name_below(run_js):
    (name,) = run_js("race", "placeNames", [{"x": 50, "y": 50, "width": 80}], RADIUS, HEIGHT)
    assert name["x"] == 50
    assert name["y"] - HEIGHT / 2 > 50 + RADIUS


def test_most_of_forty_on_a_starting_ring_are_named_and_no_name_is_covered(run_js):
    rng = random.Random(1)
    angles = [math.tau * seat / 40 for seat in range(40)]
    racers = [
        {"x": 280 * math.cos(it), "y": 180 * math.sin(it), "width": rng.uniform(40, 120)}
        for it in angles
    ]
    names = [name for name in run_js("race", "placeNames", racers, RADIUS, HEIGHT) if name]
    assert len(names) > 30
    bodies = [racer | {"width": 2 * RADIUS, "height": 2 * RADIUS} for racer in racers]
    for a, b in combinations(names + bodies, 2):
        sides = ("x", "width"), ("y", "height")
        assert any(abs(a[at] - b[at]) >= (a[side] + b[side]) / 2 for at, side in sides)
