"""Bodies and shots across a restore, and what each viewer is told of them."""

import math
from functools import partial
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.lobby import commands
from engine.lobby.replay import Kind, read_replay
from engine.scene import Gun, Node, NotRepeatable, Shape, Sprite, TileMap, ViewableGame
from engine.scene.runtime.inputs import InputState
from engine.scene.runtime.simulation import Simulation
from engine.scene.runtime.view import SceneView
from tests.engine.scene.motion.field import Field
from tests.engine.scene.test_lobby import playing


class Brawl(ViewableGame):
    name, bots, world_size = "brawl", 4, (100, 100)

    def setup(self):
        self.walls = self.world.add(TileMap(["", "  #", "", "", " ##"], tile_size=12))
        self.secret = self.world.add(Shape.rect(70, 0, 2, 50, audience=[]))
        self.tanks = self.world.add(Node())
        given = {"solid": self.walls, "hits": self.tanks, "on_hit": self.score}
        self.gun = self.world.add(Gun(Sprite("ball", size=2), 50, **given))

    def score(self, player, hit):
        player.score += 10_000

    def on_join(self, player):
        player.tank = self.tanks.add(Sprite("tank", self.random.uniform(5, 95), 90))
        solid = [self.walls, self.secret, self.tanks]
        given = {"face": True, "aim": True, "on_fire": self.fire, "gun": self.gun}
        player.control(player.tank, solid=solid, **given)

    def on_leave(self, player):
        player.tank.remove()

    def fire(self, player):
        def hurt(shell, target):
            player.score += bool(target)

        given = {"solid": self.walls, "hits": self.tanks}
        player.score += 100 * bool(self.shoot(player, player.tank, player.aim, **given).node)
        shell = self.world.add(Sprite("shell", player.tank.x, player.tank.y, size=2))
        shell.launch(player.aim, 30, on_hit=hurt, by=player, **given)

    def on_bot_tick(self, bot):
        bot.steer(*self.path(bot, self.players[0].tank))
        bot.aim_at(self.players[0].tank)
        bot.press("Fire")


def test_a_match_that_is_restored_again_and_again_goes_as_one_that_is_not():
    def play(restoring):
        harness, rng, digests = playing(Brawl), Random(3), []
        clients = [harness.join(name) for name in ("Ann", "Bob")]
        harness.start()
        for turn in range(1, 80):
            for client in clients:
                tank = harness.game.simulation.players[client.id].tank
                state = InputState(
                    (rng.uniform(-1, 1), rng.uniform(-1, 1)),
                    keys=("Fire",) * (turn % 2),
                    presses=(turn + 1) // 2,
                    latest=("Fire",),
                    aim=rng.uniform(0, 360),
                    seen=harness.core.steps - rng.uniform(0, 5),
                    stance=(tank.x + 1, tank.y),
                )
                harness.lobby.steer(client.id, state.encode())
            harness.step(3)
            if restoring and turn % 14 == 1:  # not before a press: the first count is not believed
                harness.restore()
            digests.append(harness.game.simulation.graph.motion.digest())
        scores = [each.score for each in harness.game.simulation.game.players]
        assert sum(scores) > 10_000
        assert sum(scores) % 10_000 > 100
        return digests, scores, [client.view.nodes for client in clients]

    assert play(restoring=True) == play(restoring=False)


@pytest.mark.parametrize(("seconds", "is_noticed"), [(1, False), (6, True)])
def test_an_action_games_unseen_attributes_are_checked_as_of_the_last_five_seconds(
    seconds, is_noticed
):
    harness = playing(Brawl)
    ann = harness.join("Ann")
    harness.start()
    simulation, chunks = harness.game.simulation, []
    for second in range(seconds + 1):
        ann.steer(1, second)
        harness.step(Brawl.tick_rate)
        chunks.append(simulation.take_log().data)
        saved = simulation.input_log()
        simulation.game.luck = [second]  # which playing the log does not do
    repeat = partial(Simulation.repeat, Brawl, simulation.game.settings, saved, chunks)
    if is_noticed:
        with pytest.raises(NotRepeatable, match=r"differs in self\.luck"):
            repeat()
    else:
        assert repeat().digest() == simulation.digest()


def test_only_its_player_is_told_of_a_body_and_of_no_solid_that_they_may_not_see():
    harness = playing(Brawl)
    ann, spectator = harness.join("Ann"), harness.watch()
    harness.start()
    harness.step()
    game = harness.game.simulation.game
    body = ann.heard("control")[-1]["body"]
    assert body["node"] == harness.game.simulation.players[ann.id].tank.id
    assert body["solid"] == [each.draw_order.hex() for each in (game.walls, game.tanks)]
    assert (spectator.heard("control"), bytes(spectator.view.control)) == ([], b"")

    ann.drop()
    ann = ann.resume()
    for then in harness.step, harness.restore:
        then()
        harness.step()
        assert ann.heard("control")[-1]["body"] == body
        ann.events.clear()
        assert ann.view.control


def test_a_spectator_and_the_replay_see_the_tanks_and_shells_where_they_are():
    harness = playing(Brawl)
    ann, spectator = harness.join("Ann"), harness.watch()
    harness.start()
    ann.steer(0, -1)
    harness.run(2)
    world = harness.game.simulation.game.world
    sprites = [each for each in world.walk() if isinstance(each, Sprite) and each.x > -10]
    assert {each.key for each in sprites} == {"tank", "shell", "ball"}
    harness.apply(commands.End())
    replay = SceneView(harness.game.rules())
    for kind, _, data in read_replay(harness.replay()):
        if kind is not Kind.TEXT:
            replay.apply(data, kind is Kind.KEYFRAME)
    for view in spectator.view, replay:
        for each in sprites:
            assert view.pose(each)[:2] == pytest.approx((each.x, each.y), abs=0.02)


@settings(max_examples=40, deadline=None)
@given(st.lists(st.lists(st.binary(min_size=44, max_size=44), max_size=4), max_size=20), st.data())
def test_no_bytes_of_steering_outrun_the_speed_pass_a_wall_or_fire_too_soon(ticks, data):
    shots = []

    def fire(player):
        shots.append(field.game.shoot(player, field.node, player.aim, solid=field.walls))

    field = Field(speed=60, aim=True, on_fire=fire, reload=0.25)
    for corners in (
        [(45, 45), (45, 55), (45, 55), (55, 55)],
        [(55, 55), (55, 45), (55, 45), (45, 45)],
    ):
        field.walls.add(Shape.line(corners[:2]))
        field.walls.add(Shape.line(corners[2:]))
    for messages in ticks:
        before = field.at
        for message in messages:
            size = data.draw(st.sampled_from([0, 5, 27, 28, 32, 36, 37, 44]))
            field.driver.match.steer(field.ann.id, message[:size])
        assert math.dist(before, field.step()) <= 60 / 20 + 1e-9
        assert all(46.99 < at < 53.01 for at in field.at)
    assert len(shots) <= 1 + len(ticks) / 5
    assert all(44.99 < at < 55.01 for shot in shots for at in (shot.x, shot.y))
