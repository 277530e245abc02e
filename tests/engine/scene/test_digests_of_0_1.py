"""A match that release 0.1.0 stored goes on only if its digest comes out the same."""

import pytest

from engine.scene import Asset, Driver, Shape, Text, ViewableGame


class Old(ViewableGame):
    name, steered, aspect_ratio = "old", True, (4, 3)
    assets = {"pic": "pic.png"}

    def on_start(self):
        self.rounds, self.word = 3, "word"
        self.ball = self.world.add(Shape.circle(50, 50, 2, fill="red"))
        self.box = self.world.add(Shape.rect(5, 5, 9, 9, audience=self.players[0]))
        self.box.add(Text("box", 5, 5)).add(Asset("pic", 1, 2, 3, 4))
        self.every(1, lambda: None)

    def on_tick(self):
        if self.started:
            self.ball.move_by(self.random.uniform(0, 9), 1)
            self.box.move_to(self.random.uniform(0, 90), 7)
            self.players[1].camera.look_at(self.ball.x, self.ball.y)
            self.players[2].camera.look_at(250, 20, 60)


@pytest.mark.parametrize(("seconds", "digest"), [(0.05, 3891129173), (2, 3764622710)])
def test_a_game_of_0_1_has_the_digest_that_0_1_gave_it(seconds, digest):
    driver = Driver(Old, seed=1)
    for name in "Ann", "Bob", "Cy":
        driver.join(name)
    driver.start()
    driver.advance(seconds)
    assert driver.match.simulation.digest() == digest
