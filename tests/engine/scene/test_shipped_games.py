import ast
import inspect
from itertools import pairwise
from random import Random

import pytest

from engine.scene import Driver, SubType
from engine.scene.games import impostor, maze, tanks
from engine.scene.runtime.frame_format import WORLD


@pytest.mark.parametrize("module", [maze, impostor, tanks])
def test_a_shipped_game_uses_only_the_public_api(module):
    nodes = list(ast.walk(ast.parse(inspect.getsource(module))))
    imports = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert {name for name in imports if name.startswith("engine")} == {"engine.scene"}
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    assert {name for name in used if name.startswith("_")} <= {"__init__"}


def run_to_key(driver, seat):
    game, runner = driver.game, driver.game.runners[seat.player]
    for _ in range(600):
        seat.steer(*game.path(seat.player, maze.place(*game.grid.key)))
        driver.advance(1 / game.tick_rate)
        if runner.home:
            return seat.steer(0, 0)
    raise AssertionError("the key was never reached")


def test_a_lone_runner_plays_every_maze_against_the_clock():
    with Driver(maze.Maze, rounds=2, size=5) as driver:
        ann = driver.join("Ann")
        run_to_key(driver, ann)
        driver.start()
        for number in 1, 2:
            assert ann.sees(f"Maze {number} of 2")
            run_to_key(driver, ann)
            driver.advance(1 + maze.MAP_SECONDS)
        assert driver.game.finished
        assert driver.results[0].score > 2 * (maze.KEY_POINTS + maze.FIRST_POINTS)


def test_runners_start_equally_far_and_the_first_home_wins_and_hurries_the_rest():
    with Driver(maze.Maze, rounds=1) as driver:
        ann, bob = driver.join("Ann"), driver.join("Bob")
        driver.start()
        game = driver.game
        assert len({game.grid.steps[runner.trail[0]] for runner in game.runners.values()}) == 1
        run_to_key(driver, bob)
        assert ann.sees("Bob found the key")
        driver.advance(maze.LAST_CALL + maze.MAP_SECONDS)
        assert game.finished
        assert [(each.player, each.won) for each in driver.results] == [(2, True), (1, False)]


def test_a_runner_sees_only_their_surroundings_and_a_spectator_no_maze_until_it_is_done():
    def walls(screen):
        lines = [
            each
            for each in screen.entries.values()
            if getattr(each.node, "sub_type", 0) == SubType.LINE
        ]
        return [each for each in lines if each.node.color == (133, 147, 224, 255)]

    with Driver(maze.Maze, size=15, seconds=20) as driver:
        ann, spectator = driver.join("Ann"), driver.watch()
        driver.start()
        assert 0 < len(walls(ann)) < len(driver.game.walls.children) / 3
        assert not [each for each in spectator.entries.values() if each.flags & WORLD]
        assert spectator.sees("Ann")
        assert not walls(spectator)
        driver.advance(20)
        assert spectator.sees(driver.game.runners[ann.player].disc)
        assert len(walls(spectator)) == len(driver.game.walls.children)


def test_no_steering_takes_a_runner_through_a_wall():
    with Driver(maze.Maze, size=9) as driver:
        ann = driver.join("Ann")
        driver.start()
        runner, rng = driver.game.runners[ann.player], Random(2)
        for _ in range(300):
            ann.steer(rng.randint(-1, 1), rng.randint(-1, 1))
            driver.advance(rng.uniform(0, 0.3))
        for (x, y), (to_x, to_y) in pairwise(runner.trail):
            assert abs(to_x - x) + abs(to_y - y) == 2
            assert driver.game.grid.is_open((x + to_x) // 2, (y + to_y) // 2)
        assert len(runner.visited) > 5


@pytest.fixture
def party():
    """A driver, the impostor's seat, and the others'."""
    with Driver(impostor.Impostor, rounds=2) as driver:
        seats = [driver.join(name) for name in ("Ann", "Bob", "Cy", "Di")]
        driver.start()
        seats.sort(key=lambda seat: seat.player is not driver.game.impostor)
        yield driver, *seats


def give_clues(seats):
    for seat in seats:
        seat.type(f"clue of {seat.player.name}")


def test_the_word_and_the_impostor_are_secrets_and_only_the_impostor_reads_ahead(party):
    driver, faker, one, two, _ = party
    spectator = driver.watch()
    one.type("warm")
    screens = faker, one, two, spectator
    assert [screen.texts.count(driver.game.word) for screen in screens] == [1, 2, 2, 1]
    assert [screen.sees("the impostor") for screen in screens] == [True, False, False, False]
    assert [screen.sees("warm") for screen in screens] == [True, True, False, False]


def test_any_word_on_the_board_is_refused_as_a_clue(party):
    driver, faker, *_ = party
    for word in driver.game.words:
        faker.type(f" {word.upper()} ")
    assert faker.sees("No words from the board")
    assert faker.player in driver.game.waiting


def test_chat_is_for_the_vote_without_the_boards_words_and_for_after_the_round(party):
    driver, *seats = party
    (faker, one, *_), game = seats, driver.game
    assert not one.say("my clue is warm")
    give_clues(seats)
    assert not any(one.say(f"it is the {word.lower()}!") for word in game.words)
    assert (one.sees("No words from the board"), faker.sees("No words")) == (True, False)
    assert one.say("that clue is suspicious")
    driver.advance(4)
    assert not one.sees("No words from the board")
    faker.click(one.player.name)
    for seat in seats[1:]:
        seat.click(faker.player.name)
    assert not one.say("it barks")
    faker.click(game.words[0])
    assert one.say(game.word)


@pytest.mark.parametrize(("right", "points"), [(True, impostor.GUESS_POINTS), (False, 0)])
def test_a_caught_impostor_gets_one_guess(party, right, points):
    driver, *seats = party
    faker, *others = seats
    give_clues(seats)
    faker.click(faker.player.name)  # a vote for oneself is no vote
    faker.click(others[0].player.name)
    for seat in others:
        seat.click(faker.player.name)
    faker.click(next(word for word in driver.game.words if (word == driver.game.word) == right))
    assert [seat.player.score for seat in seats] == [points, 2, 2, 2]
    driver.advance(impostor.REVEAL_SECONDS)
    assert faker.sees("Round 2 of 2")


def test_a_tied_vote_lets_the_impostor_go_and_a_vote_counts_once(party):
    _, *seats = party
    faker, one, two, three = seats
    give_clues(seats)
    for voter, suspect in (one, faker), (one, two), (two, faker), (three, one), (faker, one):
        voter.click(suspect.player.name)
    assert [seat.player.score for seat in seats] == [impostor.ESCAPE_POINTS, 2, 2, 0]


def test_a_vote_shows_only_to_its_voter_until_all_are_counted(party):
    driver, *seats = party
    faker, one, two, _ = seats
    television = driver.big_screen()
    give_clues(seats)
    assert television.sees(f"clue of {faker.player.name}")
    before = two.texts
    one.click(faker.player.name)
    assert [
        node.words["who"] for node in one.nodes if getattr(node, "fields", {}).get("state")
    ] == [faker.player.name]
    assert two.texts == before


def test_the_host_can_go_on_to_the_next_round(party):
    driver, *seats = party
    television = driver.big_screen()
    driver.advance(2 * driver.game.settings.seconds)
    assert not any(seat.sees("Next") for seat in seats)
    television.click("Next")
    driver.advance(impostor.REVEAL_SECONDS)
    assert television.sees("Round 2 of 2")
    assert not television.sees("Next")


def test_a_round_ends_if_the_impostor_leaves_and_the_match_if_too_few_remain(party):
    driver, faker, one, two, _ = party
    faker.leave()
    assert one.sees("was the impostor, and fled")
    two.leave()
    assert driver.game.finished


def test_a_latecomer_waits_for_the_next_round_and_silence_cannot_stall_the_match(party):
    driver, *_ = party
    late = driver.join("Ed")
    assert late.texts.count(driver.game.word) == 1
    with pytest.raises(LookupError):
        late.type("too soon")
    driver.advance(2 * driver.game.settings.seconds + impostor.REVEAL_SECONDS)
    late.type("in time")
    driver.advance(600)
    assert driver.game.finished
