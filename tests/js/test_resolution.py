"""A canvas gives up pixels only while they are what makes its frames slow."""

import random

import pytest

FAST, SLOW = {"raster": 0.2, "seconds": 10}, {"raster": 4, "seconds": 10}


def test_it_falls_at_once_and_comes_back_a_step_at_a_time(run_js):
    seen = run_js("resolution", "densities", 3, 1, [FAST, SLOW, FAST])
    assert seen == [[3], [3, 1.5], [1.5, 2, 3]]


@pytest.mark.parametrize(
    "spells",
    [
        pytest.param([FAST | {"gap": 1000 / 30}], id="a battery saver"),
        pytest.param([FAST | {"script": 30}], id="a slow script"),
        pytest.param([SLOW | {"gap": 200}], id="a picture that changes now and then"),
        pytest.param([FAST, {"raster": 50, "seconds": 0.1}, FAST], id="one stall"),
    ],
)
def test_it_stays_where_fewer_pixels_would_not_help(run_js, spells):
    assert run_js("resolution", "densities", 3, 1, spells) == [[3]] * len(spells)


@pytest.mark.parametrize(
    ("full", "least", "seen"), [(2.625, 1, [2.625, 1]), (1, 1, [1]), (1, 0.6, [1, 0.75])]
)
def test_text_stays_legible_however_slow_the_machine(run_js, full, least, seen):
    assert run_js("resolution", "densities", full, least, [SLOW | {"raster": 90}]) == [seen]


def test_a_picture_that_stands_still_is_drawn_in_full(run_js):
    still = SLOW | {"gap": 4000}
    assert run_js("resolution", "densities", 3, 1, [SLOW, still]) == [[3, 1.5], [1.5, 3]]


def test_under_a_steady_load_it_settles_and_never_flickers(run_js):
    rng = random.Random(1)
    loads = [{"script": rng.uniform(0, 12), "raster": 2 ** rng.uniform(-3, 4)} for _ in range(200)]
    spells = [load | {"seconds": seconds} for load in loads for seconds in (6, 30)]
    settled = run_js("resolution", "densities", 3, 1, spells)[1::2]
    assert {len(seen) for seen in settled} == {1}
