"""Two teams of tanks, with bots in the empty seats. Nothing here runs on every tick."""

from typing import Annotated

from engine.scene import (  # isort: skip
    Bot, Countdown, Group, Label, Leaderboard, Node, Player, Row, Scoreboard, Settings, Shape,
    Sprite, Team, Text, TileMap, Title, ViewableGame, about, rectangle,
)  # fmt: skip

# The top left quarter: walls, water that only shells cross, bushes, bases, repairs and bolts.
QUARTER = """
##############
#.......*.....
#.S..##.**..h.
#....#.......#
#.S......~~...
#...xx...~~.*.
#.S..x........
#.......##....
#.S.*...#....b
""".split()  # noqa: SIM905
MAP = [row + row[-2::-1] for row in QUARTER + QUARTER[-2::-1]]
TILE, HEALTH, RELOAD, SHELL_SPEED, SIGHT = 10, 3, 0.55, 85, 48
RESPAWN_SECONDS, SHIELD_SECONDS, BOLT_SECONDS, PICKUP_SECONDS = 3, 3, 8, 15


class Tank(Group):
    def __init__(self, player: Player) -> None:
        self.hull, self.turret = (Sprite(it, tint=player.color) for it in ("hull", "turret"))
        self.shield = Sprite("ring", size=12)
        self.bar = Shape([], fill="#8df07a", radius=0.4)
        self.tag = Text(player.name, 0, -7.6, size=2.6, align="center")
        super().__init__(0, 0, self.hull, self.turret, self.shield, self.bar, self.tag)
        self.player, self.streak = player, 0

    def set_health(self, health: int) -> None:
        self.health = health
        self.bar.points = rectangle(-3.5, -5.8, 7 * health / HEALTH, 0.9)


class Tanks(ViewableGame):
    name, title, author, cover = "tanks", "Tanks", "Orbgame", "assets/tanks-cover.svg"
    blurb = "Red against Blue, with bots in the empty seats. Take cover, aim and fire."
    how_to_play = "Three hits destroy a tank. The team that destroys more in three minutes wins."
    hint = (
        "Drive with WASD or the arrow keys. Aim with the mouse, and click to fire.",
        "Drag on the left to drive. Drag on the right to aim and fire.",
    )
    aspect_ratio, world_size = None, (TILE * len(MAP[0]), TILE * len(MAP))
    tick_rate, max_players, usual_minutes, bots, bot_tick_rate = 30, 24, 3, 7, 5
    teams = Team("Red"), Team("Blue")
    leaderboards = (
        Leaderboard("tanks", "Tanks destroyed", "sum"),
        Leaderboard("streak", "Longest streak", "highest"),
    )

    class Settings(Settings):
        seconds: Annotated[int, about("Length of a match, in seconds.", 10, 3600)] = 180

    def setup(self) -> None:
        self.root.add(Shape.rect(0, 0, 100, 100, fill="#33503c"))
        water = TileMap(MAP, tile_size=TILE, tiles={"~": "water"}, solid="~")
        walls = TileMap(MAP, tile_size=TILE, tiles={"#": "wall", "x": "crate"}, solid="#x")
        self.water, self.walls = self.world.add(water), self.world.add(walls)
        self.pickups, self.shells = self.world.add(Node()), self.world.add(Node())
        self.sides = {team: self.world.add(Node()) for team in self.teams}
        self.world.add(TileMap(MAP, tile_size=TILE, tiles={"*": "bush"}, solid=""))
        for key, tile in ("heart", "h"), ("bolt", "b"):
            for x, y in self.walls.find(tile):
                self.pickups.add(Sprite(key, x, y, size=6))
        self.tanks: dict[Player, Tank] = {}
        self.totals = {team: Label(0, size="large", color=team.color) for team in self.teams}
        self.clock = Countdown(self.settings.seconds, then=self.finish) if self.started else None
        red, blue = self.totals.values()
        self.show(Row(red, self.clock, blue), at="top")
        self.show(Scoreboard(top=3), at="top right")

    def on_join(self, player: Player) -> None:
        tank = self.tanks[player] = self.sides[player.team].add(Tank(player))
        tank.body = player.control(
            tank, speed=26, solid=[self.walls, self.water], face=tank.hull, aim=tank.turret,
            on_fire=self.fire, touches=self.pickups, on_touch=self.pick_up,
        )  # fmt: skip
        self.spawn(tank)

    def on_leave(self, player: Player) -> None:
        self.tanks.pop(player).remove()

    def on_rename(self, player: Player) -> None:
        self.tanks[player].tag.text = player.name

    def enemies(self, player: Player) -> Node:
        return self.sides[self.teams[player.team.id % 2]]

    def spawn(self, tank: Tank) -> None:
        if self.tanks.get(player := tank.player) is not tank:
            return
        bases = sorted(self.walls.find("S"), reverse=player.team.id == 2)
        tank.move_to(*self.random.choice(bases[: len(bases) // 2]))
        tank.set_health(HEALTH)
        tank.body.reload, tank.streak, tank.shield.visible = RELOAD, 0, True
        self.sides[player.team].add(tank)
        self.after(SHIELD_SECONDS, tank.shield.hide)
        player.show(at="center")

    def fire(self, player: Player) -> None:
        tank = self.tanks[player]
        self.shells.add(Sprite("shell", tank.x, tank.y, size=3, tint=player.color)).launch(
            player.aim, SHELL_SPEED, solid=self.walls, hits=self.enemies(player), by=player,
            reach=70, on_hit=lambda shell, target: self.strike(tank, shell, target),
        )  # fmt: skip
        self.play("shoot", at=tank)

    def strike(self, shooter: Tank, shell: Sprite, target: Tank | None) -> None:
        if not target or target.shield.visible:
            self.burst(shell.x, shell.y, "silver", count=5, radius=3)
            return
        target.set_health(target.health - 1)
        target.player.camera.shake(1 if target.health else 3)
        self.burst(shell.x, shell.y, "gold")
        self.play("hit" if target.health else "boom", at=target)
        if not target.health:
            self.burst(target.x, target.y, target.player.color, count=40, radius=14)
            target.remove()
            target.player.show(Title(f"{shooter.player.name} destroyed you"), at="center")
            self.after(RESPAWN_SECONDS, lambda: self.spawn(target))
            self.reward(shooter, shooter.player)

    def reward(self, tank: Tank, player: Player) -> None:
        tank.streak += 1
        player.score += 1
        player.team.score += 1
        self.totals[player.team].text = player.team.score
        player.record("tanks", 1)
        player.record("streak", tank.streak)
        player.saved["best"] = max(player.score, player.saved.get("best", 0))

    def pick_up(self, player: Player, pickup: Sprite) -> None:
        tank = self.tanks[player]
        if pickup.key == "heart":
            tank.set_health(HEALTH)
        else:
            tank.body.reload = RELOAD / 2
            self.after(BOLT_SECONDS, lambda: setattr(tank.body, "reload", RELOAD))
        self.play("powerup", at=pickup)
        pickup.hide()
        self.after(PICKUP_SECONDS, pickup.show)

    def on_bot_tick(self, bot: Bot) -> None:
        tank, enemies = self.tanks[bot], self.enemies(bot).children
        if not (tank.health and enemies):
            return
        prey = min(enemies, key=tank.distance_to)
        if tank.distance_to(prey) < SIGHT and self.can_see(tank, prey, solid=self.walls):
            bot.aim_at(tank.angle_to(prey) + self.random.gauss(0, 8))
            bot.press("Fire")
            if self.random.random() < 0.3:
                bot.steer(self.random.uniform(-1, 1), self.random.uniform(-1, 1))
        else:
            bot.steer(*self.path(bot, prey))
