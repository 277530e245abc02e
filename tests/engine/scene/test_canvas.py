"""A canvas takes ink from its artist alone, once, and gives everyone the same drawing."""

from base64 import b64encode

import pytest

from engine.scene import Canvas, GridLayout, ink
from tests.engine.scene.blank import blank, started
from tests.engine.scene.test_lobby import playing
from tests.support.refusals import refused

LINE = [(10, 10), (90, 50)]
STROKE = ink.stroke(LINE, "red", 1)


def show_canvas(game):
    game.skips = []
    game.canvas = game.show(Canvas(game.players[-1], on_skip=lambda: game.skips.append(game.time)))


def send(seat, canvas, operations, at, sheet=0):
    seat.act(do="draw", node=canvas.id, sheet=sheet, at=at, ink=b64encode(operations).decode())


def kinds(viewer):
    return [(mark.kind, mark.color) for mark in viewer.drawings[0]]


def test_strokes_fills_and_undos_reach_a_player_a_latecomer_a_spectator_and_a_restored_match():
    driver, _, ann, bob = started("Ann", "Bob", on_start=show_canvas)
    bob.draw(LINE, "red", size=4)
    bob.fill(50, 5, "blue")
    bob.draw([(0, 100)])
    bob.undo()
    ((stroke, _),) = drawings = ann.drawings
    assert (stroke.size, stroke.points[0], stroke.points[-1]) == (4, *LINE)
    assert kinds(ann) == [("stroke", "red"), ("fill", "blue")]
    late = [driver.join("Cy"), driver.watch()]
    driver.restart()
    assert [each.drawings for each in (ann, bob, *late)] == [drawings] * 4
    assert driver.game.canvas.marks == drawings[0]


def test_an_artists_clear_can_be_undone():
    _, game, ann = started("Ann", on_start=show_canvas)
    send(ann, game.canvas, b"".join(STROKE) + ink.CLEAR, 0)
    assert kinds(ann) == []
    ann.undo()
    assert kinds(ann) == [("stroke", "red")]


def test_only_the_artist_draws_and_only_while_they_see_the_canvas():
    driver, game, ann, bob = started("Ann", "Bob", on_start=show_canvas)
    ann.draw(LINE)
    driver.big_screen().draw(LINE)
    game.canvas.hide_for(bob.player)
    send(bob, game.canvas, STROKE[0], 0)
    game.canvas.audience = game.canvas.artist = None
    send(bob, game.canvas, STROKE[0], 0)
    assert game.canvas.drawing == b""


def test_ink_that_is_sent_again_after_a_gap_or_for_another_drawing_is_taken_once_or_not_at_all():
    _, game, ann = started("Ann", on_start=show_canvas)
    start, step, *rest = STROKE
    send(ann, game.canvas, start, 0)
    send(ann, game.canvas, b"".join(rest), len(start + step))
    send(ann, game.canvas, start, 0)
    send(ann, game.canvas, ink.stroke(LINE, "blue", 1)[0] + step, 0)
    assert game.canvas.drawing == start
    send(ann, game.canvas, b"".join(STROKE), 0)
    assert game.canvas.drawing == b"".join(STROKE)
    game.canvas.clear()
    send(ann, game.canvas, start, 0)
    assert game.canvas.drawing == b""


@pytest.mark.parametrize(
    "bad", [b"\x01", b"\xfb\0", b"\xfc\x10\0\0\0\0\0", b"\xfc\0\4\0\0\0\0", b"\xfd\0\0", b"<svg>"]
)
def test_bytes_that_are_no_ink_are_refused(bad):
    _, game, ann = started("Ann", on_start=show_canvas)
    with refused("BAD_MESSAGE"):
        send(ann, game.canvas, bad, 0)


def test_a_full_drawing_takes_no_more_until_its_artist_wipes_it():
    _, game, ann = started("Ann", on_start=show_canvas)
    send(ann, game.canvas, ink.UNDO * (ink.MAX_BYTES - 1), 0)
    ann.fill(1, 1, "red")
    assert kinds(ann) == []
    ann.clear_drawing()
    ann.fill(1, 1, "red")
    assert kinds(ann) == [("fill", "red")]


def test_the_host_alone_clears_or_skips_anothers_drawing_from_a_seat_or_a_big_screen():
    driver, game, ann, bob, cy = started("Ann", "Bob", "Cy", on_start=show_canvas)
    cy.draw(LINE)
    bob.clear_drawing()
    bob.skip_drawing()
    cy.skip_drawing()
    assert (kinds(bob), game.skips) == ([("stroke", "black")], [])
    ann.clear_drawing()
    cy.draw(LINE, "red")
    assert kinds(bob) == [("stroke", "red")]
    screen = driver.big_screen()
    screen.skip_drawing()
    screen.skip_drawing()
    cy.draw(LINE)
    assert (kinds(bob), game.canvas.artist, game.skips) == ([], None, [0])
    driver.check_repeatable()


def test_in_a_public_lobby_nobody_can_skip_a_strangers_drawing():
    harness = playing(blank(on_start=show_canvas), public=True)
    ann, _ = harness.join("Ann"), harness.join("Bob")
    harness.start()
    game = harness.game.simulation.game
    assert game.host.player.id == ann.id
    ann.act(do="skip", node=game.canvas.id)
    assert game.skips == []


def test_everyone_draws_in_private_and_the_drawings_are_shown_afterwards():
    def on_start(game):
        game.own = [each.show(Canvas(artist=each)) for each in game.players]

    driver, game, ann, bob = started("Ann", "Bob", on_start=on_start)
    spectator = driver.watch()
    ann.draw(LINE, "red")
    bob.fill(5, 5, "blue")
    private = [*ann.drawings, *bob.drawings]
    assert (len(private), spectator.drawings) == (2, [])
    game.show(GridLayout(*(Canvas(drawing=each.drawing) for each in game.own)))
    driver.flush()
    assert spectator.drawings == private


def test_a_wrong_value_is_named():
    _, game, ann = started("Ann", on_start=show_canvas)
    for mistake, cause in (
        (lambda: Canvas("Ann"), "must be a player"),
        (lambda: Canvas(drawing=b"<svg>"), "the `drawing` of a Canvas"),
        (lambda: ann.draw(LINE, "gray"), "Did you mean 'grey'"),
        (lambda: ann.draw([(0, 101)]), "off the canvas"),
        (lambda: ann.draw(LINE, size=5), "from 1 to 4"),
        (lambda: setattr(game.canvas, "on_skip", lambda player: None), "no arguments"),
    ):
        with pytest.raises(ValueError, match=cause):
            mistake()


def test_twenty_seconds_of_scribbling_cost_a_viewer_under_ten_kilobytes():
    harness = playing(blank(on_start=show_canvas))
    ann, bob = harness.join("Ann"), harness.join("Bob")
    harness.start()
    canvas, before = harness.game.simulation.game.canvas, len(ann.payloads)
    send(bob, canvas, STROKE[0], 0)
    for number in range(200):  # a browser sends ten messages a second, of at most nine points
        send(bob, canvas, bytes([120 + number % 11, 130 - number % 11]) * 9, None)
        harness.step()
    assert len(ann.view.drawings[0][0].points) == 1801
    headers = 8  # of the frame and the WebSocket
    assert sum(len(each) + headers for each in ann.payloads[before:]) <= 10_000
