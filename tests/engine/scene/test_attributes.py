"""A restore gives a game the attributes that it had, or is refused with their names."""

import pickle
from collections import deque
from dataclasses import dataclass
from itertools import count
from threading import Lock
from types import SimpleNamespace

import pytest

from engine.scene import NotRepeatable, Text
from engine.scene.runtime import attributes
from tests.engine.scene.blank import started


@dataclass(frozen=True, slots=True)
class Card:
    word: object


class Box:
    def __init__(self, held):
        self.held, self.itself = held, self


def on_a_node(value):
    node = Text("", 1, 1)
    node.secret = value
    return node


@pytest.mark.parametrize(
    "wrap",
    [
        Card,
        Box,
        on_a_node,
        lambda it: Text(it, 1, 1),
        lambda it: SimpleNamespace(word=it),
        lambda it: {"round": [deque([it])]},
        lambda it: {(1, it)},
        lambda it: {it: 1},
        lambda it: [list(range(100_000)), [it]],
    ],
)
@pytest.mark.parametrize("owner", ["self", "player"])
def test_a_secret_that_comes_back_different_is_refused_by_name(wrap, owner):
    outside = count()

    def on_start(game):
        (game if owner == "self" else game.players[0]).card = wrap(f"word {next(outside)}")

    driver, *_ = started("Ann", on_start=on_start, __module__=__name__)
    for check in driver.check_repeatable, driver.restart:
        with pytest.raises(NotRepeatable, match=rf"differs in {owner}\.card\."):
            check()


@pytest.mark.parametrize("size", [5, attributes.MAX_VALUES // 2, attributes.MAX_VALUES * 2])
def test_order_addresses_and_a_librarys_objects_refuse_no_game(size):
    turns = count()

    def on_start(game):
        numbers = range(size)[:: -1 if next(turns) % 2 else 1]
        shared = [game, game.players[0], object(), Lock(), lambda: None]
        game.boxes = {Box((each, shared)) for each in numbers}
        game.by_number = {each: [each] for each in numbers}
        game.by_address = {id(each): 1 for each in game.boxes}

    started("Ann", on_start=on_start, __module__=__name__)[0].restart()


def test_a_pickled_node_keeps_its_authors_attributes_and_drops_its_cache():
    node = Text("", 1, 1)
    node.encoded = node.cached_entry = 3
    loaded = pickle.loads(pickle.dumps(node))
    assert (loaded.encoded, loaded.cached_entry) == (3, None)


def test_attributes_made_from_a_name_are_restored_after_it_is_retracted():
    def on_join(game, player):
        player.letters = {player.name: list(player.name)}

    driver, _, ann = started("Quilla", on_join=on_join)
    driver.match.retract_name(ann.id, "Eve")
    driver.restart()
    assert ann.player.letters == {"Eve": ["E", "v", "e"]}


def test_the_work_is_bounded_however_much_a_game_keeps(monkeypatch):
    _, game, _ = started("Ann")
    game.cube = [[[0] * 40 for _ in range(40)] for _ in range(40)]
    labelled = []
    reading = attributes._reading
    monkeypatch.setattr(attributes, "_reading", lambda kind: labelled.append(kind) or reading(kind))
    attributes.attribute_digests(game, game.players)
    assert 40 < len(labelled) < attributes.MAX_VALUES
