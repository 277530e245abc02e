import copy
import pickle
from typing import Any, NamedTuple

import numba
import numpy as np
import pytest

from engine.jit import OPTIONS
from engine.unboxing import Unboxed, type_of

TOTAL = np.dtype([("sum", "f8")])


class Sums(NamedTuple):
    total: Any
    rows: Any
    unboxed: Unboxed


def sums(*rows):
    return Sums(np.zeros(1, TOTAL)[0], np.array(rows, float), Unboxed())


@pytest.fixture(scope="module")
def add_up():
    def add_up(it):
        for row in it.rows:
            it.total["sum"] += row[0] * row[1]
        return it.total["sum"]

    return numba.njit(**OPTIONS)(add_up).compile((type_of(sums((0, 0))),))


def test_a_kernel_sees_each_tuples_own_arrays_as_they_are_now(add_up):
    one, other = sums((1, 2), (3, 4)), sums((5, 5))
    assert (add_up(one), add_up(other)) == (14, 25)
    one.rows[0] = 10, 10
    assert (add_up(one), one.total["sum"], add_up(other)) == (126, 126, 50)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_does_not_reach_the_arrays_that_it_was_made_from(add_up, copied):
    first = sums((1, 2))
    add_up(first)
    second = copied(first)
    second.rows[0] = 3, 3
    assert (add_up(second), first.total["sum"]) == (11, 2)


def test_what_is_no_array_is_refused_each_time(add_up):
    wrong = Sums(np.zeros(1, TOTAL)[0], [(1, 2)], Unboxed())
    for _ in range(2):
        with pytest.raises(TypeError, match="can't unbox array"):
            add_up(wrong)
