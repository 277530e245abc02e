"""An author's mistake is named, and an author's own names are left alone."""

import warnings
from functools import partial
from typing import Annotated, Literal

import pytest

from engine.scene import (
    Asset,
    Driver,
    Node,
    SceneGame,
    Settings,
    Shape,
    Text,
    ViewableGame,
    about,
    colors,
)
from engine.scene.declarations import HOOKS, METADATA
from tests.engine.scene.blank import blank, started, viewable

OWN_ATTRIBUTES = """
    speed velocity vx vy dx dy hp health lives level owner player players team value number index
    side sides sizes full fell filled fills colors colored base_color radii angle weight heights
    texts txt text2 line point pointers key keys loot drop crops game names labels kind_of mind
    kid store scores scored best_score core cameras directions fonts front aligned smoothed widths
    on_hit on_pick on_clock on_cover on_flick on_over on_done on_drop on_ground on_fire clicked
    hover max_hp max_speed min_length length start end_time start_x shadows order_of _fill
    _onclick
""".split()  # noqa: SIM905
OWN_MEMBERS = """
    score scores player board round rounds names titles hinted tick rate ticks steering update
    draw start reset on_hit on_kick on_pick on_trick on_coin on_restart on_stop on_key on_click
    on_move on_level on_timer max_score max_layers min_score world_map TICK_RATE MAX_PLAYERS
    _on_tick
""".split()  # noqa: SIM905


def nodes():
    return Node(), Shape.circle(1, 1, 1), Text("", 1, 1), Asset("pic")


@pytest.mark.parametrize(
    ("kind", "slip", "right"),
    [
        (1, "onclick", "on_click"),
        (1, "onClick", "on_click"),
        (1, "on_clicked", "on_click"),
        (1, "fil", "fill"),
        (1, "raduis", "radius"),
        (2, "colour", "color"),
        (2, "allign", "align"),
        (2, "maxlength", "max_length"),
        (3, "heigth", "height"),
        (0, "audince", "audience"),
    ],
)
def test_a_near_miss_of_a_property_is_refused_with_the_right_word(kind, slip, right):
    node = nodes()[kind]
    with pytest.raises(AttributeError, match=f"no property '{slip}'. Did you mean '{right}'"):
        setattr(node, slip, None)
    assert (hasattr(node, slip), slip in dir(node), right in dir(node)) == (False, False, True)


def test_a_near_miss_on_a_player_or_of_the_worlds_size_is_refused():
    _, game, ann = viewable("Ann")
    with pytest.raises(AttributeError, match="Did you mean 'score'"):
        ann.player.scroe += 1
    with pytest.raises(AttributeError, match="Did you mean 'world_size'"):
        game.worldsize = (5, 5)


def test_an_authors_own_attributes_are_allowed_on_nodes_players_and_the_game():
    _, game, ann = viewable("Ann")
    for thing in *nodes(), ann.player, game:
        for name in OWN_ATTRIBUTES:
            if not hasattr(thing, name):
                setattr(thing, name, 7)
                assert getattr(thing, name) == 7


def test_plain_words_on_a_node_are_not_the_engines():
    driver, game, ann = started("Ann")
    node = game.root.add(Text("before", 5, 5))
    for name in "order", "values", "changed", "reach", "stretch", "graph", "encoded", "anchor":
        setattr(node, name, 3)
    node.text = "after"
    driver.flush()
    assert (ann.texts, node.encoded, node.box.x) == (["after"], 3, 5)


def test_a_subclass_that_declares_a_near_miss_may_use_it():
    class Card(Shape):
        colour = None

    card = Card([])
    card.colour = "hearts"
    assert card.colour == "hearts"


@pytest.mark.parametrize(
    ("slip", "right"),
    [
        ("on_keydown", "on_key_down"),
        ("onKeyDown", "on_key_down"),
        ("on_mouse_down", "on_pointer_down"),
        ("on_joined", "on_join"),
        ("on_tik", "on_tick"),
        ("set_up", "setup"),
        ("max_player", "max_players"),
        ("tickrate", "tick_rate"),
        ("titel", "title"),
        ("hints", "hint"),
    ],
)
def test_a_near_miss_of_a_hook_or_option_is_refused_with_the_right_word(slip, right):
    with pytest.raises(ValueError, match=f"Blank.{slip} is never used. Did you mean '{right}'"):
        Driver(blank(**{slip: lambda *_: None}))


def test_an_authors_own_members_are_allowed_and_so_is_a_near_miss_that_the_game_uses():
    class Stars(SceneGame):
        name = "stars"
        button = None

        def setup(self):
            self.root.add(Text("Star", 5, 5, on_click=lambda *_: self.on_star()))

        def on_star(self):
            self.button = "pressed"

    driver = Driver(type("More", (Stars,), dict.fromkeys(OWN_MEMBERS, 1)))
    driver.join("Ann").click("Star")
    assert driver.game.button == "pressed"


@pytest.mark.parametrize("name", METADATA)
def test_a_stray_comma_after_any_option_is_named(name):
    right = getattr(blank(ViewableGame), name)
    with pytest.raises(ValueError, match=f"Blank.{name} must be .* stray comma"):
        Driver(blank(ViewableGame, **{name: (right,)}))


async def waits(self): ...


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"min_players": "1"}, "min_players must be a whole number from 1 to 255, not '1'"),
        ({"min_players": 9}, "min_players must not be above max_players, which is 8"),
        ({"aspect_ratio": ("16", "9")}, "aspect_ratio must be two numbers"),
        ({"assets": ["logo.png"]}, "assets must be a dict"),
        ({"buttons": {"space": "Jump"}}, "buttons .*'space' is not a key.*Did you mean 'Space'"),
        ({"on_key_down": lambda self, key: None}, r"on_key_down must take \(self, player, key\)"),
        ({"on_tick": waits}, "on_tick must not be async"),
        ({"settings": Settings}, "settings is never used. Did you mean 'Settings'"),
    ],
)
def test_a_wrong_declaration_says_what_is_wanted(wrong, said):
    with pytest.raises(ValueError, match=f"Blank.{said}"):
        Driver(blank(**wrong))


def test_every_option_and_hook_of_a_game_is_checked():
    declared = {*vars(SceneGame), "world_size"} - {"time", "after", "every", "play", "finish"}
    declared -= {"burst", "show", "offer_csv", "shoot", "can_see", "path"}
    declared -= {"players", "started", "finished"}
    declared -= {"screen", "host", "chat"}
    verbs = ("_", "add_", "remove_", "find_")
    assert {name for name in declared if not name.startswith(verbs)} == {*METADATA, *HOOKS}


@pytest.mark.parametrize(
    ("kind", "default", "said"),
    [
        (Annotated[list[str], about("Words.")], [[]], "must be a bool, int, float, str or Literal"),
        (Annotated[int | str, about("Either.", 1, 2)], [1], "must be a bool"),
        (list[str], [[]], "must be described"),
        (Annotated[int, about("Laps.")], [1], "is a number, so it needs bounds"),
        (Annotated[int, about("Laps.", 1, 9)], [], "needs a default"),
        (Annotated[int, about("Laps.", 1, 9)], [(3,)], r"must have .* int, not \(3,\)"),
        (Annotated[Literal["a", "b"], about("Which.")], ["c"], r"must have .* \('a', 'b'\)"),
    ],
)
def test_a_setting_that_no_form_could_show_is_named(kind, default, said):
    members = {"__annotations__": {"words": kind}} | dict(zip(["words"], default, strict=False))
    with pytest.raises(ValueError, match=f"Own.words {said}"):
        Driver(blank(Settings=type(Settings)("Own", (Settings,), members)))


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda _: Text("", 1, 1, audience="spectators"), "'spectators' must be a player, several"),
        (lambda _: Text("", 1, 1).hide_for("Ann"), "'Ann'.* must be a player"),
        (lambda _: Text("", 1, 1, onclick=print), "Did you mean 'on_click'"),
        (lambda _: Text("", 1, 1, align="centre"), "Did you mean 'center'"),
        (lambda _: Text("", 1, 1, color="sky bleu"), "Did you mean 'sky blue'"),
        (lambda _: Text("", "1", 1), "Text.x: '1' must be a number"),
        (lambda _: colors.SKYBLUE, "Did you mean 'SKY_BLUE'"),
        (lambda game: game.play("beeb"), "Did you mean 'beep'"),
        (lambda game: game.root.add("Hello"), "Only a node can be added"),
        (lambda _: Text("", 1, 1, on_click=lambda player: 0), r"on_click: .* \(player, x, y\)"),
        (lambda game: Text("", 1, 1, on_hover=game.on_join), r"on_join .* \(player, over\)"),
        (lambda _: Text("", 1, 1, on_input=lambda *_, key: 0), r"take \(player, text\)"),
        (lambda game: game.every(1, game.on_join), "on_join must take no arguments"),
        (lambda game: game.add_listener(lambda: 0), r"must take \(nodes\)"),
        (lambda game: game.after(game.finish, 1), r"takes \(seconds, function\)"),
        (lambda game: game.finish({"Ann": 3}), "scores by player"),
        (lambda game: game.finish(game.players[0]), "scores by player"),
        (lambda game: setattr(game, "players", []), "Orbgame sets 'players'"),
        (lambda game: setattr(game, "started", True), "Orbgame sets 'started'"),
        (lambda game: setattr(game, "finished", True), r"call self.finish\(\)"),
    ],
)
def test_a_wrong_value_says_what_is_wanted(mistake, said):
    with pytest.raises((AttributeError, TypeError, ValueError), match=said):
        mistake(started("Ann")[1])


def test_any_callback_that_can_take_its_arguments_is_allowed():
    game = started("Ann")[1]
    with_defaults = lambda player, x, y=0, card=1, *, suit=2: 0  # noqa: E731
    for call in lambda *_: 0, with_defaults, game.on_pointer_up, partial(max, 1), print:
        assert Text("", 1, 1, on_click=call).on_click == call


@pytest.mark.parametrize("side", ["width", "height"])
def test_assigning_a_shapes_side_warns_at_that_line_and_stays_the_games_own(side):
    rect = Shape.rect(0.1, 0.1, 0.2, 0.2)
    with pytest.warns(UserWarning, match=rf"{side} does not resize it.*rectangle") as warned:
        setattr(rect, side, 20)
    assert warned[0].filename == __file__
    assert (getattr(rect, side), getattr(rect.box, side)) == (20, pytest.approx(0.2))
    with warnings.catch_warnings(action="error"):
        for own in 0.2, "wide", None:
            setattr(rect, side, own)
    delattr(rect, side)
    assert not hasattr(rect, side)
