"""The browser's steering, movement and decoder give exactly what the engine's do."""

import json
import random
import struct

import pytest

from engine.lobby import commands
from engine.lobby.replay import Kind, read_replay
from engine.race.frames import RaceView
from engine.race.movement import confine, read_steering
from engine.race.settings import PLAYER_RADIUS, STEP_RATE, UNITS, Course
from engine.steering import encode_direction
from tests.support.lobby import LobbyHarness


def test_a_direction_becomes_the_same_two_bytes(run_js):
    rng = random.Random(1)
    odd = ["NaN", "Infinity", "-Infinity", "0", "1", "-1", "1e308", "-5e-324", str(0.5 / 127)]
    headings = [(x, y) for x in odd for y in odd]
    headings += [[str(rng.uniform(-2, 2)) for _ in "xy"] for _ in range(3000)]
    expected = [encode_direction(float(x), float(y)) for x, y in headings]
    assert [struct.pack("bb", *each) for each in run_js("race", "encode", headings)] == expected


def test_a_step_ends_on_the_same_quarter_pixel(run_js):
    rng = random.Random(2)
    cases, expected = [], []
    for _ in range(5000):
        # Small worlds, so that many steps meet a wall.
        course = Course(*(rng.randint(60, 300) for _ in "wh"), 1, rng.randint(50, 600))
        x, y = rng.randint(0, course.width * UNITS), rng.randint(0, course.height * UNITS)
        steering = [rng.randint(-128, 127) for _ in "xy"]
        rules = vars(course) | {"stepRate": STEP_RATE, "playerRadius": PLAYER_RADIUS}
        cases.append({"from": [x / UNITS, y / UNITS], "steering": steering, "rules": rules})
        _, (dx, dy, _) = read_steering(struct.pack("bb", *steering), course.speed)
        expected.append([each / UNITS for each in confine(x + dx, y + dy, course)])
    assert run_js("race", "step", cases) == expected


@pytest.mark.parametrize("players", [1, 8, 20])
def test_a_recorded_race_decodes_to_the_same_views(run_js, players):
    rng = random.Random(players)
    harness = LobbyHarness("race", maxPlayers=30, orbCount=200, timeLimit=10, speed=600)
    clients = [harness.join(f"Racer {number}") for number in range(players)]
    harness.start()
    while harness.core.phase == "ACTIVE":
        rng.choice(clients).steer(rng.uniform(-1, 1), rng.uniform(-1, 1))
        if rng.random() < 0.05:
            clients.append(harness.join(f"Latecomer {harness.core.steps}"))
            clients.pop(rng.randrange(len(clients))).leave()
        harness.step(rng.choice([1, 1, 1, 4]))  # four steps no longer fit a delta
    replay = b"".join(each.data for each in harness.replay_chunks)

    view, expected = RaceView(), []
    for kind, _, data in read_replay(replay):
        if kind is Kind.TEXT:
            view.hear(json.loads(data))
            continue
        view.apply(data, kind is Kind.KEYFRAME)
        racers = [[number, each.x, each.y, each.score] for number, each in view.players.items()]
        expected.append({"racers": racers, "orbs": [[orb, *at] for orb, at in view.orbs.items()]})
    assert len(expected[-1]["orbs"]) < len(expected[0]["orbs"])
    assert run_js("race", "decode", replay.hex()) == expected


def test_the_live_board_of_a_replay_and_of_a_latecomer_is_the_result(run_js):
    harness = LobbyHarness("race", bots=2, orbCount=200)
    ann = harness.join("Ann")
    harness.start()
    harness.run_until(lambda: all(it.score for it in harness.game.racers.values() if it.bot))
    bob, cat = harness.join("Bob"), harness.join("Cat")  # each takes a bot's seat
    bob.leave()
    cat.leave()
    harness.step()
    harness.join("Cat")
    late = harness.watch()
    harness.apply(commands.End())
    results = ann.lobby["results"]["standings"]
    expected = [[it["id"], it["score"], it["place"]] for it in results]
    left = {it["id"]: it["name"] for it in results if it.get("left")}
    assert (len(results), len(left)) == (5, 3)

    records = read_replay(b"".join(each.data for each in harness.replay_chunks))
    replayed = [
        {"message": json.loads(data)}
        if kind is Kind.TEXT
        else {"payload": list(data), "keyframe": kind is Kind.KEYFRAME}
        for kind, _, data in records
    ]
    assert run_js("race", "board", replayed) == expected
    keyframe = {"payload": list(late.payloads[0]), "keyframe": True}
    assert run_js("race", "board", [keyframe, {"message": late.heard("leavers")[0]}]) == expected
    assert {it["id"]: it["name"] for it in late.heard("state")[0]["leavers"]} == left
