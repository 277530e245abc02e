"""Sketch, as its players and a spectator see it."""

import re
from collections import Counter

import pytest

from engine.scene import DRAWING_WORDS, Driver, graphemes, is_right
from engine.scene.games import sketch
from engine.scene.games.sketch import Sketch

WORDS = ["lighthouse", "crème brûlée", "caterpillar"]
BETWEEN_TURNS = sketch.REVEAL_SECONDS + sketch.SCORES_SECONDS


def begin(players=3, words=WORDS, **settings):
    driver = Driver(Sketch, words=words, **settings)
    seats = [driver.join(f"Player {number}") for number in range(players)]
    driver.start()
    driver.advance(1)
    return driver, seats


def draw(driver, seats, word="lighthouse"):
    """The artist chooses and draws. Returns them, and then the guessers."""
    (artist,) = [each for each in seats if each.sees("Choose a word")]
    artist.click(word)
    artist.draw([(10, 10), (50, 50)])
    return artist, *(each for each in seats if each is not artist)


def clue(viewer):
    (text,) = [each for each in viewer.texts if "_" in each]
    return text[1 : text.index(" (")].replace("\N{NARROW NO-BREAK SPACE}", "")


def test_the_word_reaches_only_those_who_know_it_until_the_turn_ends():
    driver, seats = begin(4)
    spectator = driver.watch()
    assert sum(each.sees("lighthouse") for each in (*seats, spectator)) == 1
    artist, ann, bob, cy = draw(driver, seats)
    ann.type("Light-House!")
    ann.type("it is a lighthouse")
    bob.type("lighthose")
    bob.type("a lighthouse?")
    bob.type("tower")
    late = driver.join("Late")
    driver.restart()
    assert ann.sees("lighthouse")
    assert artist.sees("it is a lighthouse")
    assert bob.sees("“lighthose” is close!")
    for each in cy, late, spectator:
        assert not any("light" in text.lower() for text in each.texts)
        assert each.sees("tower")
        assert each.sees(f"{ann.player.name} guessed the word!")
        assert each.drawings == artist.drawings != [[]]
    driver.advance(80)
    assert all(each.sees("The word was “lighthouse”.") for each in (cy, late, spectator))


def test_a_quicker_guess_scores_more_and_the_artist_gets_the_average():
    driver, seats = begin()
    artist, ann, bob = draw(driver, seats, "crème brûlée")
    ann.type("CREME BRULEE")
    ann.type("creme brulee")
    driver.advance(10)
    bob.type("cremebrulee")
    assert ann.sees("Everyone guessed it!")
    assert [each.player.score for each in (ann, bob, artist)] == [500, 450, 475]
    driver.advance(sketch.REVEAL_SECONDS)
    assert ann.sees("+475")


def test_hints_uncover_a_third_of_the_letters_in_their_places():
    driver, seats = begin(2, seconds=40)
    _, ann = draw(driver, seats)
    seen = []
    for _ in range(4):
        seen.append(clue(ann))
        driver.advance(10 if len(seen) < 4 else 9)
    assert [each.count("_") for each in (*seen, clue(ann))] == [10, 9, 8, 7, 7]
    assert all(
        shown in ("_", letter) for shown, letter in zip(clue(ann), "lighthouse", strict=True)
    )


@pytest.mark.parametrize(
    ("word", "blanks", "near", "typed"),
    [
        (
            "ice-cream van",
            "\u200e_ _ _ - _ _ _ _ _\u2003_ _ _ (9, 3)",
            "ice cram van",
            "icecreamvan",
        ),
        ("قِطَّة", "\u200f_ _ _ (3)", "قط", "قطه"),
        ("किताब", "\u200e_ _ _ (3)", "कताब", "किताब"),
        ("熊猫", "\u200e_ _ (2)", "大熊猫", "熊猫。"),
        ("👩\u200d🚀", "\u200e_ (1)", "a 👩\u200d🚀", "👩\u200d🚀"),
    ],
)
def test_clues_and_guesses_go_by_the_letters_that_a_reader_sees(word, blanks, near, typed):
    driver, seats = begin(words=[word, *WORDS[:2]])
    _, ann, bob = draw(driver, seats, word)
    assert blanks in [re.sub("[\xa0\u202f]", " ", each) for each in bob.texts]
    ann.type(near)
    ann.type(typed)
    assert (ann.sees("is close!"), ann.player.score, bob.sees(near)) == (True, 500, False)


def test_a_tie_shares_the_first_place():
    driver, seats = begin(2, rounds=1)
    play_out(driver, seats)
    assert [each.player.score for each in seats] == [1000, 1000]
    assert [node.fields["place"] for node in seats[0].nodes if node.kind == "score"] == [1, 1]


def test_once_half_have_guessed_the_rest_must_hurry():
    driver, seats = begin()
    _, ann, bob = draw(driver, seats)
    ann.type("lighthouse")
    driver.advance(sketch.HURRY_SECONDS)
    assert bob.sees("Time is up!")


def test_a_script_cannot_try_every_word():
    driver, seats = begin(2)
    _, ann = draw(driver, seats)
    for guess in *"abcdefgh", "lighthouse":
        ann.type(guess)
    assert (ann.player.score, ann.texts.count("Not so fast! Wait a moment.")) == (0, 1)
    driver.advance(sketch.BURST_SECONDS)
    ann.type("lighthouse")
    assert ann.player.score


def test_a_turn_ends_when_its_artist_idles_drops_leaves_or_is_skipped():
    driver, seats = begin(6)
    screen = driver.big_screen()
    driver.advance(sketch.CHOOSE_SECONDS + sketch.IDLE_SECONDS)
    assert screen.sees("The artist is not drawing.")
    driver.advance(BETWEEN_TURNS)
    dropped, *seats = draw(driver, seats)
    dropped.drop()
    driver.advance(sketch.IDLE_SECONDS)
    assert screen.sees("The artist is not drawing.")
    driver.advance(BETWEEN_TURNS)
    leaver, *seats = draw(driver, seats)
    leaver.leave()
    assert screen.sees("The artist has left.")
    driver.advance(BETWEEN_TURNS)
    draw(driver, seats)
    screen.skip_drawing()
    assert screen.sees("The host skipped this drawing.")
    assert screen.drawings == [[]]
    driver.check_repeatable()


def test_whoever_has_dropped_out_draws_last():
    for seed in range(4):
        driver = Driver(Sketch, seed=seed)
        ann, bob = driver.join("Ann"), driver.join("Bob")
        bob.drop()
        driver.start()
        driver.advance(1)
        assert ann.sees("Choose a word")


def play_out(driver, seats):
    turns = Counter()
    while not driver.game.finished:
        artist, *guessers = draw(driver, seats)
        turns[artist] += 1
        for each in guessers:
            each.type("lighthouse")
        driver.advance(BETWEEN_TURNS)
    return sorted(turns.values())


def test_all_draw_as_often_a_latecomer_draws_once_and_a_crowd_takes_no_longer():
    assert play_out(*begin(5, drawings=12)) == [2] * 5
    assert play_out(*begin(30, drawings=3)) == [1] * 3
    driver, seats = begin(2, rounds=2)
    assert play_out(driver, [*seats, driver.join("Late")]) == [1, 2, 2]


def test_no_word_is_drawn_twice_while_a_short_list_has_others():
    driver, _ = begin(2, words=[f"word {letter}" for letter in "abcdefgh"])
    drawn = []
    for _ in range(6):
        driver.advance(sketch.CHOOSE_SECONDS + 1)
        drawn.append(driver.game.word)
        driver.advance(sketch.IDLE_SECONDS - 1 + BETWEEN_TURNS)
    assert len(set(drawn) - {""}) == 6


def test_the_match_ends_when_one_player_is_left():
    driver, (ann, _) = begin(2)
    ann.leave()
    assert driver.game.finished


def test_there_are_hundreds_of_words():
    assert len(Driver(Sketch).game.words) > 250


def test_nobody_chats_from_the_choice_of_a_word_until_it_is_shown():
    driver, seats = begin()
    assert not any(each.say("lighthouse") for each in seats)
    artist, ann, bob = draw(driver, seats)
    ann.type("lighthouse")
    driver.restart()
    assert not any(each.say("lighthouse") for each in seats)
    bob.type("lighthouse")
    assert artist.say("well done")


@pytest.mark.parametrize("language", DRAWING_WORDS)
def test_each_word_of_each_language_can_be_guessed_and_its_clue_hides_it(language):
    title, _ = DRAWING_WORDS[language]
    for word in Driver(Sketch, words=title).game.words:
        assert is_right(word.upper(), word)
        clue = sketch.clue_for(word, range(len(graphemes(word))))
        assert not any(map(str.isalpha, clue))
