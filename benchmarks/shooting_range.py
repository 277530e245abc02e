"""The game of `benchmarks.action_feel`: a tank among walls, and another that crosses its sights."""

from engine.scene import Group, Gun, Sprite, Text, TileMap, ViewableGame

SIZE, SPEED = 7, 26


class ShootingRange(ViewableGame):
    name = "range"
    aspect_ratio = None
    world_size = (100, 100)
    tick_rate = 30

    def setup(self):
        rows = ["", "", "", "", "", "", "", "    #", "", "#" * 10]
        self.walls = self.world.add(TileMap(rows, tile_size=10))
        self.target = self.world.add(Sprite("ship", 20, 25, size=SIZE))
        self.way = 1
        self.log = self.hud.add(Text("shots:", 0, 98, size=1))

    def on_join(self, player):
        turret = Sprite("turret", size=SIZE)
        player.tank = self.world.add(Group(30, 60, Sprite("hull", size=SIZE), turret))
        options = {"solid": self.walls, "face": True, "aim": turret, "on_fire": self.fire}
        player.body = player.control(player.tank, speed=SPEED, **options)

    def on_tick(self):
        self.target.x += self.way * SPEED / self.tick_rate
        if not 20 < self.target.x < 80:
            self.way *= -1

    def fire(self, player):
        hit = self.shoot(player, player.tank, player.aim, hits=self.target)
        self.log.text += "1" if hit.node else "0"


class GunRange(ShootingRange):
    """The same, with shells as quick as those of Tanks."""

    name = "gun-range"

    def on_join(self, player):
        super().on_join(player)
        gun = Gun(Sprite("shell", size=3.5), 85, reach=60, hits=self.target)
        player.body.gun = self.world.add(gun)
