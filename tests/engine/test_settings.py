import math
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.refusals import Refusal
from engine.settings import Settings, about, describe, resolve
from engine.steering import decode_direction, direction, encode_direction


class Sample(Settings):
    top_speed: Annotated[float, about("Metres a second.", 1, 9)] = 2.0
    skill: Annotated[Literal["easy", "hard"], about("Of bots.")] = "easy"


def test_numbers_are_clamped_however_the_settings_are_made():
    assert Sample(top_speed=99, max_players=-4) == Sample(top_speed=9, max_players=1)
    assert resolve(Sample, {"topSpeed": math.inf, "maxPlayers": 10**30}) == Sample(
        top_speed=9, max_players=100
    )


def test_a_later_layer_overrides_an_earlier_one():
    settings = resolve(Sample, {"topSpeed": 3, "skill": "hard"}, {"topSpeed": "4"})
    assert (settings.top_speed, settings.skill) == (4, "hard")


@pytest.mark.parametrize(
    "values", [{"colour": 1}, {"skill": "odd"}, {"topSpeed": "fast"}, {"topSpeed": math.nan}]
)
def test_a_bad_setting_is_refused_by_name(values):
    with pytest.raises(Refusal, match=next(iter(values))):
        resolve(Sample, values)


def test_a_number_without_bounds_is_the_authors_mistake():
    class Loose(Settings):
        size: Annotated[int, about("Anything.")] = 1

    with pytest.raises(TypeError, match=r"Loose\.size"):
        describe(Loose)


def test_a_long_direction_is_cut_and_a_short_one_kept():
    assert direction(30, -40) == pytest.approx((0.6, -0.8))
    assert direction(1e308, 1e308) == pytest.approx((0.5**0.5, 0.5**0.5))
    assert direction(0.3, 0.1) == (0.3, 0.1)


@pytest.mark.parametrize("odd", [math.nan, math.inf, -math.inf])
def test_nan_and_infinity_stand_still(odd):
    assert direction(odd, 1) == direction(1, odd) == (0, 0)
    assert decode_direction(encode_direction(odd, 1)) == (0, 0)


@given(st.binary(max_size=4))
def test_no_bytes_steer_faster_than_full_speed(data):
    heading = decode_direction(data)
    assert math.hypot(*heading) <= 1 + 1e-12
    assert len(data) == 2 or heading == (0, 0)
