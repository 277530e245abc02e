import ast
import inspect
from itertools import pairwise
from random import Random

import pytest

from engine.scene import Driver, SubType
from engine.scene.games import impostor, maze, quiz, sketch, tanks
from engine.scene.runtime.frame_format import WORLD


@pytest.mark.parametrize("module", [maze, impostor, quiz, sketch, tanks])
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
