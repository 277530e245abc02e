"""What a newcomer does to a body, and what outlives a player."""

import pytest

from engine.scene import Driver, Shape, Sprite, TileMap, ViewableGame
from tests.engine.scene.motion.field import Field


class Respawning(ViewableGame):
    name, bots = "respawning", 1

    def on_join(self, player):
        player.node = self.world.add(Sprite("person", 50, 50))
        player.control(player.node)
        self.after(1, lambda: self.respawn(player))

    def on_leave(self, player):
        player.node.remove()

    def respawn(self, player):
        player.control(player.node, gravity=300).push(5, 0)
        player.node.animate(scale=2, seconds=0.1, then=lambda: player.node.move_to(10, 10))
        if player.bot:
            player.aim_at((0, 0))

    def on_bot_tick(self, bot):
        bot.steer(1, 0)


def test_a_timer_may_go_on_with_a_person_or_a_bot_who_has_left():
    with Driver(Respawning) as driver:
        ann = driver.join("Ann")
        driver.start()
        bot = next(each for each in driver.game.players if each.bot)
        bob = driver.join("Bob")
        gone = bob.player
        bob.leave()
        driver.advance(2)
        for node in bot.node, gone.node:
            assert (node.x, node.y, node.scale) == (50, 50, 2)
        assert ann.player.node.x == pytest.approx(10, abs=1)
        assert len(driver.match.simulation.graph.motion.bodies) == len(driver.game.players) == 2


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda it: setattr(it.node, "color", "red"), "Did you mean 'tint'"),
        (lambda it: Sprite("person", color="red"), "Did you mean 'tint'"),
        (lambda it: setattr(it.node, "width", 3), "Did you mean 'size'"),
        (lambda it: setattr(it.node, "rotation", 3), "Did you mean 'angle'"),
        (lambda it: setattr(it.body, "x", 3), "Did you mean 'node.x'"),
        (lambda it: setattr(it.body, "velocity", (1, 2)), "Use push"),
        (lambda it: it.body.move_to(1, 2), "Move its node"),
        (lambda it: it.node.push(1, 2), "Push the body"),
        (lambda it: it.ann.player.steer(1, 0), "Only a bot"),
        (lambda it: it.node.distance_to(it.ann.player), "<Player Ann> must be a node, or a point"),
        (lambda it: it.node.angle_to(None), "None must be a node"),
        (lambda it: it.node.nearest(it.game.players), "takes nodes"),
        (lambda it: it.node.nearest(None), "takes a node or a list of nodes, not None"),
        (lambda it: it.node.nearest(it.walls, within="5"), "within must be a number"),
        (lambda it: it.node.nearest(TileMap(["#"])), "tiles.find"),
        (lambda it: setattr(it.body, "solid", "wall"), "not 'wall'"),
        (lambda it: Shape.rect(0, 0, 1, 1).width, "Read box.width"),
    ],
)
def test_a_mistake_says_what_to_do(mistake, advice):
    with pytest.raises((AttributeError, TypeError), match=advice):
        mistake(Field())
