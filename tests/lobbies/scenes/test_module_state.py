"""A change to a game's code is noticed, however often it was looked at before."""

from types import ModuleType

import pytest

from lobbies.scenes.module_state import ModuleState

SOURCE = """
total = 0

def counter():
    count = 0
    def add(step=1, *, most=9):
        nonlocal count
        count += step
    return add

add = counter()

class Game:
    best = 0
"""


@pytest.mark.parametrize(
    "change",
    [
        "total = 1",
        "renamed = total; del total",
        "Game.best = 1",
        "Game.worst = 0",
        "add()",
        "add.calls = 1",
        "add.__defaults__ = (2,)",
        "add.__kwdefaults__['most'] = 1",
    ],
)
def test_a_change_to_a_module_a_class_or_a_function_is_noticed(change):
    exec(SOURCE, vars(module := ModuleType("game")))
    state = ModuleState([module])
    exec("import math; __cache__ = 1", vars(module))
    assert state.changes() == state.changes() == 0
    exec(change, vars(module))
    assert state.changes() == state.changes() != 0
