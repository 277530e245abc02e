"""Elements, and who is shown them."""

import pytest

from engine.scene import (
    Bars,
    Button,
    Column,
    Countdown,
    Feed,
    Field,
    GridLayout,
    Label,
    Picture,
    Scoreboard,
    Shape,
    Title,
)
from tests.engine.scene.blank import started


def of_kind(seat, kind):
    return [node for node in seat.nodes if node.kind == kind]


def test_each_audience_keeps_its_own_part_at_each_place():
    driver, game, ann, bob = started("Ann", "Bob")
    spectator = driver.watch()
    game.show("old")
    game.show(Title("all"), None)
    game.show("corner", at="top left")
    bob.player.show("secret")
    game.host.show("next")
    driver.flush()
    assert [each.texts for each in (ann, bob, spectator)] == [
        ["all", "corner", "next"],
        ["all", "corner", "secret"],
        ["all", "corner"],
    ]
    game.show()
    driver.flush()
    assert bob.texts == ["corner", "secret"]


def test_phones_show_the_screens_part_only_while_there_is_no_big_screen():
    driver, game, ann = started("Ann")
    game.screen.show("question")
    spectator = driver.watch()
    assert ann.texts == spectator.texts == ["question"]
    television = driver.big_screen()
    assert (ann.texts, television.texts, spectator.texts) == ([], ["question"], ["question"])
    television.leave()
    assert ann.texts == ["question"]


def test_a_button_gives_its_value_or_its_player_or_its_text():
    driver, game, ann, bob = started("Ann", "Bob")
    got = []

    def note(player, value):
        got.append((player, value))

    buttons = Button(7), Button("a", value=None), Button(Label("clue"), player=bob.player)
    for button in buttons:
        button.on_click = note
    game.show(GridLayout(*buttons))
    driver.flush()
    for words in "7", "a", "Bob", "clue":
        ann.click(words)
    assert got == [(ann.player, value) for value in (7, None, bob.player, bob.player)]


def test_what_is_disabled_replaced_or_anothers_takes_no_input():
    driver, game, ann, bob = started("Ann", "Bob")
    got = []

    def note(player, value):
        got.append(value)

    replaced = game.show(Button("old", on_click=note))
    field = Field("Guess", on_input=note, disabled=True, max_length=3)
    disabled = game.show(Button("no", on_click=note, disabled=True), field)
    private = bob.player.show(Button("Bob's", on_click=note))
    driver.flush()
    for button in replaced, disabled, private:
        ann.click(button)
    ann.type("early", into="Guess")
    field.disabled = False
    ann.type("  later ", into="Guess")
    assert got == ["lat"]
    assert ann.sees("Guess")


def test_a_countdown_is_sent_once_and_calls_back_when_it_runs_out():
    driver, game, ann = started("Ann")
    ended = []
    countdown = Countdown(3, then=lambda: ended.append(game.time))
    driver.advance(1)
    game.show(countdown)
    driver.flush()
    sent = ann.entries[countdown.id]
    driver.advance(2)
    assert ann.entries[countdown.id] is sent
    game.show(Column("A new tree", countdown))
    assert countdown.left == 1
    driver.advance(5)
    assert (ended, countdown.left) == ([4], 0)
    assert of_kind(ann, "countdown")[0].fields == {"seconds": 3, "end_tick": 4 * game.tick_rate}


def test_a_countdown_starts_again_when_assigned_and_is_silent_once_removed():
    driver, game, _ = started("Ann")
    ended = []
    countdown = game.show(Countdown(3, then=lambda: ended.append(game.time)))
    driver.advance(2)
    countdown.seconds = 3
    driver.advance(4)
    countdown.seconds = 1
    game.show("Another screen")
    driver.advance(2)
    assert ended == [5]


def test_a_scoreboard_shows_the_top_and_only_the_viewers_own_row_and_equals_share_a_place():
    driver, game, *seats = started(*"ABCDE")
    spectator = driver.watch()
    game.show(Scoreboard(top=2))
    for seat, score in zip(seats, (1, 5, 9, 5, 0), strict=True):
        seat.player.score = score
    driver.advance(0)
    top = [("C", 9), ("B", 5)]
    assert spectator.rows == seats[1].rows == top
    assert (seats[0].rows, seats[3].rows) == ([*top, ("A", 1)], [*top, ("D", 5)])
    assert [row.fields["place"] for row in of_kind(seats[3], "score")] == [1, 2, 2]
    seats[0].player.score = 20
    seats[2].leave()
    driver.advance(0)
    assert seats[0].rows == [("A", 20), ("B", 5)]


def test_given_scores_stay_as_given_and_a_players_own_board_has_no_row_for_anyone_else():
    driver, _, ann, *others = started(*"ABCDE")
    scores = {"Red": 3, **{seat.player: 1 for seat in others}, ann.player: 0}
    board = ann.player.show(Scoreboard(scores, top=1, notes={ann.player: "+0"}))
    scores["Red"] = ann.player.score = 7
    driver.advance(1)
    assert (ann.rows, ann.texts) == ([("Red", 3), ("A", 0)], ["Red", "A", "+0"])
    assert len(board.children) == 2


def test_bars_change_only_the_rows_that_differ():
    driver, game, ann = started("Ann")
    bars = game.show(Bars({"Yes": 4, "No": 1}, answers=True))
    driver.flush()
    first = ann.entries[bars.children[0].id]
    bars.counts, bars.right = [("Yes", 4), ("No", 2)], 1
    driver.flush()
    assert ann.entries[first.node.id] is first
    assert of_kind(ann, "bar")[1].fields == {
        "amount": 2,
        "share": 0.5,
        "answer": 1,
        "state": "right",
    }


def test_a_feed_keeps_its_newest_lines():
    driver, game, ann = started("Ann")
    feed = game.show(Feed("1", "2", "3", limit=2))
    feed.add(Label("4"))
    driver.flush()
    assert ann.texts == ["3", "4"]


def test_a_players_name_on_an_element_follows_a_rename_and_their_parts_leave_with_them():
    driver, game, ann, bob = started("Ann", "Bob")
    game.show(Label("hello", player=bob.player), Scoreboard())
    own = bob.player.show("mine")
    bob.rename("Rob")
    driver.advance(2)
    assert ann.texts == ["Rob", "hello", "Ann", "Rob"]
    bob.leave()
    late = bob.player.show("too late")
    assert game.find_node(own.id) is game.find_node(late.id) is None


def test_a_game_may_have_a_show_of_its_own():
    driver, game, ann = started("Ann", show=lambda self: "mine")
    ann.player.show = True
    driver.advance(1)
    assert (game.show(), ann.player.show, ann.nodes) == ("mine", True, [])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda game: game.show("x", at="topleft"), "Did you mean 'top left'"),
        (lambda game: game.show([Label("x")]), r"Put a \* before a list"),
        (lambda game: game.root.add(Label("x")), "is shown with self.show"),
        (lambda game: Column().add(Shape([])), "is not an element"),
        (lambda game: Column().add("hi"), r"Write Label\('hi'\)"),
        (lambda game: Column(7), r"Write Label\(7\)"),
        (lambda game: game.show(Column), r"Write Column\(\)"),
        (lambda game: Button("x", print), "such as on_click="),
        (lambda game: Title("x").add(Label("y")), "A Title holds nothing"),
        (lambda game: Button("x", Button("y")), "only labels and pictures"),
        (lambda game: Button("x", on_click=lambda player: 0), r"must take \(player, value\)"),
        (lambda game: Button("x", answer=6), "from 0 to 5"),
        (lambda game: Button("x", stat="right"), "Did you mean 'state'"),
        (lambda game: Label("x", on_click=print), "only a Button has it"),
        (lambda game: Label("x", player="Ann"), "must be a player"),
        (lambda game: Bars([1, 2]), "must give numbers"),
        (lambda game: game.show(Picture("pik")), "no asset 'pik'"),
        (lambda game: game.show(Picture("beep")), "not an image"),
        (lambda game: game.players[0].show(game.show(Label("x"))), "one for each player"),
    ],
)
def test_a_mistake_is_named_on_its_own_line(mistake, message):
    _, game, _ = started("Ann")
    with pytest.raises((TypeError, ValueError), match=message):
        mistake(game)
