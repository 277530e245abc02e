"""A restore gives a game the attributes that it had, or is refused with their names."""

import pickle
from collections import deque
from dataclasses import dataclass
from itertools import count
from random import Random
from threading import Lock
from types import SimpleNamespace

import pytest

from engine.scene import NotRepeatable, Team, Text
from engine.scene.runtime import attributes
from engine.scene.runtime.attributes import AttributeDigests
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
@pytest.mark.parametrize("owner", ["self", "player", "team"])
def test_a_secret_that_comes_back_different_is_refused_by_name(wrap, owner):
    outside = count()

    def on_start(game):
        owners = {"self": game, "player": game.players[0], "team": game.teams[0]}
        owners[owner].card = wrap(f"word {next(outside)}")

    teams = Team("Red"), Team("Blue")
    driver, *_ = started("Ann", on_start=on_start, teams=teams, __module__=__name__)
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


def count_floats(monkeypatch):
    hashed, pack = [], attributes._FLOAT.pack
    counting = SimpleNamespace(pack=lambda it: hashed.append(it) or pack(it))
    monkeypatch.setattr(attributes, "_FLOAT", counting)
    return hashed


def test_the_work_is_bounded_however_much_a_game_keeps(monkeypatch):
    _, game, _ = started("Ann")
    game.cube = [[0.5, *([0.5] * 40 for _ in range(40))] for _ in range(40)]
    hashed = count_floats(monkeypatch)
    AttributeDigests(__name__).of(game, game.players, ())
    assert 40 <= len(hashed) < attributes.MAX_VALUES


def test_only_a_holder_that_has_changed_is_hashed_again(monkeypatch):
    _, game, _ = started("Ann")
    game.rows, digests = [[0.5] * 10 for _ in range(10)], AttributeDigests(__name__)
    before = digests.of(game, game.players, ())
    hashed = count_floats(monkeypatch)
    game.rows[3][4] = 0.25
    assert digests.of(game, game.players, ()) != before
    assert len(hashed) == 10


@pytest.mark.parametrize("seed", range(5))
def test_digests_do_not_depend_on_what_was_digested_before(seed):
    rng, (_, game, _) = Random(seed), started("Ann")
    node, digests = Text("", 1, 1), AttributeDigests(__name__)
    game.held = held = [[], {}, set(), Box(0), node, bytearray(1)]
    values = [0, 1, 1.0, True, "1", None, (1, 2), (1, (2, 3)), (node, 1), node, held[3]]
    for _ in range(200):
        key, value = rng.choice(values), rng.choice([*values, *held, ([1],)])
        match rng.randrange(8):
            case 0:
                held[0][rng.randrange(3) :] = [value]
            case 1:
                held[1][key] = value
            case 2:
                held[2] ^= {key}
            case 3:
                setattr(rng.choice(held[3:5]), rng.choice("ab"), value)
            case 4:
                node.remove() if node.parent else game.root.add(node)
            case 5:
                node.x, held[5][0] = rng.random(), rng.randrange(9)
            case 6:
                held[rng.randrange(3)].clear()
        assert digests.of(game, game.players, ()) == AttributeDigests(__name__).of(
            game, game.players, ()
        )
