"""Tweens, bursts, sounds and shakes."""

import re

import pytest

from engine.scene import Group, Node, Shape, Sprite, Text
from engine.scene.assets import BUILT_IN_SHAPES, BUILT_IN_SOUNDS
from engine.scene.effects import BURST, LAYOUTS, SHAKE, SOUND, SOUND_AT
from tests.engine.scene.blank import started, viewable
from tests.support.manual import quoted_words
from tests.support.tools import ROOT


def effects(driver, *seats):
    """What the next frame brings each of them."""
    for seat in seats:
        seat.effects = b""
    driver.flush()
    found = []
    for data in (seat.effects for seat in seats):
        found.append([])
        while data:
            found[-1].append(LAYOUTS[data[0]].unpack_from(data))
            data = data[LAYOUTS[data[0]].size :]
    return found


def test_a_tweened_sprite_reads_true_on_its_way_and_then_is_called_at_its_end():
    driver, game, _ = started("Ann")
    coin = game.root.add(Sprite("coin", 10, 10))
    coin.animate(x=30, opacity=0, seconds=1, ease="linear", then=coin.remove)
    driver.advance(0.5)
    assert (coin.x, coin.y, coin.opacity) == (20, 10, 0.5)
    driver.advance(0.45)
    assert coin.parent
    driver.advance(0.05)
    assert (coin.x, coin.parent) == (30, None)


def test_a_tween_goes_on_through_a_restart():
    def on_start(game):
        game.box = game.root.add(Group(0, 0)).animate(x=40, seconds=2, then=game.finish)

    driver, *_ = started("Ann", on_start=on_start)
    driver.advance(1)
    driver.restart()
    assert driver.game.box.x == 20
    driver.advance(1)
    assert (driver.game.box.x, driver.game.finished) == (40, True)


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda it: setattr(it, "opacity", 1),
        lambda it: it.animate(opacity=1, seconds=1),
        lambda it: it.remove(),
    ],
)
def test_then_is_not_called_for_a_tween_that_was_ended(interrupt):
    driver, game, _ = started("Ann")
    interrupt(game.root.add(Sprite("coin")).animate(opacity=0, seconds=1, then=game.finish))
    driver.advance(2)
    assert not game.finished


def test_a_shape_is_at_its_end_at_once_and_is_drawn_on_its_way_with_its_children():
    driver, game, _ = started("Ann")
    card = game.root.add(Shape.rect(10, 10, 20, 20))
    words = card.add(Text("Ace", 15, 15))
    card.animate(x=50, seconds=1, ease="linear")
    driver.advance(0.25)
    assert (card.x, words.x) == (50, 55)
    assert words.point_in_layer(words.x, words.y) == (25, 15)
    card.animate(x=0)
    assert words.point_in_layer(words.x, words.y) == (5, 15)


def test_a_burst_and_a_placed_sound_reach_only_those_who_see_the_place():
    driver, game, ann, bob = viewable("Ann", "Bob")
    bob.player.camera.look_at(250, 250)
    game.burst(10, 20.25, "red", count=5, radius=3)
    game.play("beep", at=(250, 250))
    assert effects(driver, ann, bob) == [
        [(BURST, 40, 81, 255, 0, 0, 5, 3)],
        [(SOUND_AT, 1000, 1000, 0)],
    ]
    assert effects(driver, ann, bob) == [[], []]


def test_effects_keep_the_secrets_of_their_audience_their_node_and_the_world():
    driver, game, ann, bob = viewable("Ann", "Bob")
    everyone = ann, bob, driver.watch()
    spy = game.world.add(Sprite("person", 9, 9, audience=bob.player))
    game.play("win", game.host)
    game.play("pop", at=spy)
    bob.player.camera.shake()
    game.world.audience = [ann.player]
    game.burst(9, 9)
    kinds = [[each[0] for each in got] for got in effects(driver, *everyone)]
    assert kinds == [[SOUND, BURST], [SOUND_AT, SHAKE], []]


def test_a_games_own_sound_wins_over_a_built_in_one():
    driver, game, ann = started("Ann", assets={"boom": "mine.wav"})
    game.play("boom")
    assert effects(driver, ann) == [[]]
    assert ann.nodes[0].asset.key == "boom"


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda game: game.play("bom"), "Did you mean 'boom'"),
        (lambda game: game.burst(1, "2"), "must be a number"),
        (lambda game: Sprite("coin").animate(x=1, seconds=1), "not in the scene"),
        (lambda game: game.root.add(Node()).animate(x=1), "Use a Group"),
        (lambda game: game.root.animate(scale=2, ease="liner"), "Did you mean 'linear'"),
        (lambda game: game.root.animate(then=lambda node: 0), "no arguments"),
    ],
)
def test_a_mistake_with_an_effect_is_named(mistake, said):
    with pytest.raises((ValueError, TypeError), match=said):
        mistake(started("Ann")[1])


@pytest.mark.parametrize(
    ("keys", "file"), [(BUILT_IN_SHAPES, "shapes"), (BUILT_IN_SOUNDS, "synth")]
)
def test_the_browser_and_the_reference_have_every_built_in(keys, file):
    table = (ROOT / f"static/games/scene/{file}.js").read_text().split("export const")[1]
    assert sorted(re.findall(r"^  (\w+): ", table, re.MULTILINE)) == sorted(keys)
    assert set(keys) <= quoted_words("docs/action.md")
