"""A drop reaches the game only if its player may drag the one node, and sees both."""

import pytest

from engine.scene import Column, Label, Row, Shape, Text
from tests.engine.scene.blank import started


def table(game):
    def dropped(player, card):
        game.drops.append((player.name, card.name))

    game.drops = []
    game.card = game.root.add(Shape.rect(0, 0, 9, 9, name="ace"))
    game.card.add(Text("Ace", 1, 5))
    game.pile = game.root.add(Shape.rect(50, 50, 9, 9, label="Pile", on_drop=dropped))
    game.tile, game.shelf = Label("Tile", name="tile"), Column("Shelf")
    game.shelf.on_drop = dropped
    game.show(Row(game.tile, game.shelf))
    for each in game.card, game.tile:
        each.draggable = game.players[0]


def test_drawn_nodes_and_elements_are_dropped_on_each_other_and_a_restore_repeats_it():
    driver, _, ann = started("Ann", on_start=table)
    ann.drag("Ace", "Shelf")
    ann.drag("Tile", "Pile")
    driver.restart()
    assert driver.game.drops == [("Ann", "ace"), ("Ann", "tile")]


@pytest.mark.parametrize(
    "change",
    [
        lambda game: setattr(game.card, "draggable", game.players[1:]),
        lambda game: setattr(game.card, "draggable", None),
        lambda game: game.card.hide_for(game.players[0]),
        lambda game: game.pile.hide_for(game.players[0]),
        lambda game: game.pile.move_by(100, 0),
        lambda game: game.pile.remove(),
        lambda game: game.card.add(game.pile),
        lambda game: setattr(game.pile, "on_drop", None),
    ],
)
def test_a_drop_is_ignored_unless_both_ends_allow_it(change):
    _, game, ann, _ = started("Ann", "Bob", on_start=table)
    change(game)
    ann.drag(game.card, game.pile)
    assert game.drops == []


@pytest.mark.parametrize(("name", "value"), [("on_drop", "explode"), ("draggable", True)])
def test_a_game_keeps_its_own_attribute_of_the_same_name(name, value):
    driver, game, ann = started("Ann")
    gem = game.root.add(Shape.circle(5, 5, 1))
    assert not hasattr(gem, name)
    setattr(gem, name, value)
    driver.flush()
    assert getattr(gem, name) is value
    assert ann.entries[gem.id].extras == {}
    delattr(gem, name)
    assert not hasattr(gem, name)


def test_a_wrong_value_is_named():
    with pytest.raises(ValueError, match="draggable must be a player"):
        Label("Tile", draggable=True)
    with pytest.raises(TypeError, match=r"must take \(player, node\)"):
        Column(on_drop=lambda player: None)
