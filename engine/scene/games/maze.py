"""A race to the key through a dark maze, against others or against the clock.

Only players get the maze, each through their own camera. What is public is how far along everyone
is and, once a maze is done, all of it with every route.
"""

import math
from typing import Annotated

from engine.scene import (  # isort: skip
    Asset, Camera, Countdown, Group, Label, Node, Player, Settings, Shape, Sprite, Text,
    ViewableGame, about, maze, phrase, rgba,
)  # fmt: skip

NIGHT, FLOOR, WALL, DIM, GOLD = "#0b1026", "#1a2350", "#8593e0", "#aeb7e0", "#ffcf4a"
TILE = 10  # world units; rooms are two tiles apart
MARGIN = 80  # world units round the maze, so that the camera can always centre on its runner
SPEED, GIRTH = 64, 12  # a runner collides as a circle that keeps it clear of a wall's paint
KEY_POINTS, FIRST_POINTS, GEM_POINTS = 50, 30, 10
LAST_CALL, MAP_SECONDS = 20, 6  # seconds left once someone has the key, and to look at the map

Tile = tuple[int, int]


def place(x: float, y: float) -> tuple[float, float]:
    return MARGIN + x * TILE, MARGIN + y * TILE


def room_at(x: float, y: float) -> Tile:
    return int((x - MARGIN) // TILE) | 1, int((y - MARGIN) // TILE) | 1


class Runner(Group):
    def __init__(self, player: Player, room: Tile, number: int) -> None:
        self.tag = Text(player.name, 0, -6.5, size=3.4, align="center")
        self.disc = disc = Shape.circle(0, 0, 3.6, fill=player.color)
        disc.add(self.tag)
        disc.hide_for(player)
        # Its owner sees a larger one, which shows round anyone who stands on it, and a compass.
        own = Shape.circle(0, 0, 4.6, fill=player.color, color="white", border=6, audience=player)
        needle = Shape([(8.5, 0), (5.4, 2), (5.4, -2)], fill=GOLD)
        self.compass = Group(0, 0, needle, audience=player)
        x, y = place(
            room[0] + 0.35 * math.cos(2.4 * number), room[1] + 0.35 * math.sin(2.4 * number)
        )
        super().__init__(x, y, disc, own, self.compass)
        self.crumbs = Node(audience=player)
        self.points = Label(player.score, size="large")
        self.trail, self.visited = [room], set[Tile]()  # the trail has every room entered, in order
        self.eighths = 0  # of the way to the key, at best: too coarse to be a guide
        self.home = False
        self.marks: list[Shape] = []  # its places on the two tracks
        self.total = Text(player.score, 97, 0, align="right")


class Maze(ViewableGame):
    name = "maze"
    title = "Maze"
    blurb = "Race through the dark to the key. You see only what your lantern lights."
    how_to_play = "Follow the gold pointer to the key, and pick up gems. The quickest scores most."
    usual_minutes = 3
    cover, author = "assets/maze-cover.svg", "Orbgame"
    hint = (
        "Run with the arrow keys or WASD. The gold pointer leads to the key!",
        "Drag anywhere to run. The gold pointer leads to the key!",
    )
    aspect_ratio = None
    assets = {
        **{name: f"assets/{name}.svg" for name in ("key", "gem", "lantern")},
        **{name: f"assets/{name}.wav" for name in ("blip", "fanfare", "gong")},
    }

    class Settings(Settings):
        rounds: Annotated[int, about("Mazes in a match.", 1, 5)] = 3
        size: Annotated[int, about("Rooms along the first maze. Each next has 2 more.", 2, 20)] = 7
        seconds: Annotated[int, about("Time limit for each maze, in seconds.", 20, 120)] = 75

    def setup(self) -> None:
        self.root.add(Shape.rect(0, 0, 100, 100, fill=NIGHT))
        self.lanes = self.root.add(Node())  # for spectators: a player's floor covers it
        self.floor = self.root.add(Shape.rect(0, 0, 100, 100, fill=FLOOR))
        self.lantern = self.hud.add(Asset("lantern", 0, 0, 100, 100))
        self.track = self.hud.add(Node())
        self.heading, self.news = Label(announce=True), Label(color=GOLD, announce=True)
        self.show(self.heading, at="top left")
        self.round = 0
        self.deal()
        self.every(1, self.check_if_done)

    def on_join(self, player: Player) -> None:
        self.enter(player)
        self.draw_tracks()

    def on_leave(self, player: Player) -> None:
        runner = self.runners.pop(player)
        runner.remove()
        runner.crumbs.remove()
        self.draw_tracks()

    def on_rename(self, player: Player) -> None:
        self.runners[player].tag.text = player.name
        self.news.text = ""
        self.draw_tracks()

    def deal(self) -> None:
        """Lay out the next maze, with a gem in some of its dead ends."""
        self.round += self.started
        rooms = self.settings.size + 2 * (self.round - 1) if self.started else 5
        self.grid = grid = maze(rooms, rooms, self.random, loops=0.08)
        self.world_size = place(grid.width + MARGIN / TILE, grid.height + MARGIN / TILE)
        self.world.clear()
        self.walls = self.world.add(Node())
        for x, y in grid.walls():
            if (x + y) % 2:  # between two rooms, so it runs from corner to corner
                ends = [place(x - x % 2, y - y % 2), place(x + x % 2, y + y % 2)]
                self.walls.add(Shape.line(ends, color=WALL, border=24))
        every_room = [(x, y) for x, y in grid.steps if x % 2 and y % 2]
        ends_of_ways = [room for room in every_room[1:] if self.doors(room) == 1]
        lucky = [room for room in ends_of_ways if self.random.random() < 0.6]
        self.gems = {room: self.world.add(Sprite("gem", *place(*room))) for room in lucky}
        self.behind = self.world.add(Node())
        self.world.add(Sprite("key", *place(*grid.key), size=18))
        # Everyone starts equally far from the key, in different rooms where there are any.
        self.distance = grid.steps[every_room[len(every_room) * 9 // 10]]
        self.starts = [room for room in every_room if grid.steps[room] == self.distance]
        self.racing, self.runners = True, dict[Player, Runner]()
        self.world.audience = self.floor.audience = self.lantern.audience = []
        for player in self.players:
            self.enter(player)
        self.clock = Countdown(self.settings.seconds, then=self.reveal)
        self.show(self.clock if self.started else None, self.news, at="top")
        count = phrase("Maze {number} of {total}", number=self.round, total=self.settings.rounds)
        self.heading.text, self.news.text = count if self.started else phrase("Practice"), ""
        self.draw_tracks()

    def doors(self, room: Tile) -> int:
        ways = (1, 0), (0, 1), (-1, 0), (0, -1)
        return sum(self.grid.is_open(room[0] + dx, room[1] + dy) for dx, dy in ways)

    def enter(self, player: Player) -> None:
        room = self.starts[len(self.runners) % len(self.starts)]
        runner = self.runners[player] = self.world.add(Runner(player, room, len(self.runners)))
        self.behind.add(runner.crumbs)
        player.show(runner.points, at="top right")
        if self.racing:
            self.world.audience = self.floor.audience = self.lantern.audience = self.players
            player.camera.follow(runner, width=100)
            player.control(runner, speed=SPEED, size=GIRTH, solid=self.walls)
        else:
            self.frame_the_maze(player.camera)

    def on_tick(self) -> None:
        key_x, key_y = place(*self.grid.key)
        for player, runner in self.runners.items():
            if self.racing and not runner.home:
                x, y = runner.x, runner.y
                runner.compass.angle = math.degrees(math.atan2(key_y - y, key_x - x))
                if (room := room_at(x, y)) != runner.trail[-1]:
                    self.arrive(player, runner, room)

    def arrive(self, player: Player, runner: Runner, room: Tile) -> None:
        runner.trail.append(room)
        eighths = 8 * (self.distance - self.grid.steps[room]) // self.distance
        if eighths > runner.eighths:
            for mark in runner.marks:
                mark.x += 44 * (eighths - runner.eighths) / 8
            runner.eighths = eighths
        if room not in runner.visited:
            runner.visited.add(room)
            runner.crumbs.add(Shape.circle(*place(*room), 1.2, fill=rgba(player.color, 130)))
        if gem := self.gems.pop(room, None):
            gem.remove()
            self.reward(player, GEM_POINTS, "blip")
        if room == self.grid.key:
            first = not any(each.home for each in self.runners.values())
            points = KEY_POINTS + math.ceil(self.clock.left) + FIRST_POINTS * first
            self.reward(player, points, "fanfare")
            self.stop(player)
            runner.home = True
            runner.animate(x=place(*room)[0], y=place(*room)[1], seconds=0.2, ease="out")
            if self.clock.left > LAST_CALL:
                self.clock.seconds = LAST_CALL
            news = phrase("{name} found the key: +{points}", name=player.name, points=points)
            self.news.text = news
            self.play("gong", [each for each in self.players if each is not player])

    def reward(self, player: Player, points: int, sound: str) -> None:
        runner = self.runners[player]
        player.score += points
        runner.points.text = runner.total.text = player.score
        self.play(sound, player)

    def stop(self, player: Player) -> None:
        player.control(None)
        self.runners[player].compass.hide()

    def check_if_done(self) -> None:
        home = [player for player, runner in self.runners.items() if runner.home]
        out = [player for player in self.runners if player not in home and not player.away]
        if home and not self.started:
            self.deal()
        elif home and self.racing and not out:
            self.reveal()

    def draw_tracks(self) -> None:
        """How far along everyone is: one small track for players, and a lane each for others."""
        self.track.clear()
        self.lanes.clear()
        self.track.audience = self.players if self.racing else []
        self.track.add(Shape.line([(28, 96), (72, 96)], color=rgba(DIM, 70), border=10))
        self.track.add(Sprite("key", 77, 96, size=6))
        note = phrase("The runners are in the dark. Their routes show when this maze is done.")
        self.lanes.add(Text(note, 50, 22, size=3.4, color=DIM, align="center", width=92, lines=2))
        for row, (player, runner) in enumerate(self.runners.items()):
            done, y = 44 * runner.eighths / 8, 58 + 7 * (row - len(self.runners) / 2)
            self.lanes.add(Text(player.name, 4, y, width=26, color=player.color))
            self.lanes.add(Shape.line([(35, y), (79, y)], color=FLOOR, border=20))
            self.lanes.add(Sprite("key", 84, y))
            self.lanes.add(runner.total).y = y
            runner.marks = [
                self.track.add(Shape.circle(28 + done - row, 96, 1.4, fill=player.color)),
                self.lanes.add(Shape.circle(35 + done, y, 2.6, fill=player.color)),
            ]

    def reveal(self) -> None:
        """Lift the dark for everyone, and trace every runner's route."""
        self.racing, self.lantern.audience, self.track.audience = False, [], []
        self.world.audience = self.floor.audience = None
        self.show(self.news, at="top")
        if not any(runner.home for runner in self.runners.values()):
            self.news.text = phrase("Time is up: nobody found the key")
        self.frame_the_maze(self.spectator_camera)
        for row, (player, runner) in enumerate(self.runners.items()):
            self.stop(player)
            self.frame_the_maze(player.camera)
            runner.crumbs.remove()
            runner.disc.show_for(player)
            aside = (row + 0.5) / len(self.runners) - 0.5
            route = [place(x + aside, y + aside) for x, y in runner.trail]
            self.behind.add(Shape.circle(*route[0], 2.4, fill=player.color))
            self.trace(self.behind.add(Shape.line([], color=player.color, border=16)), route, 0)
        self.after(MAP_SECONDS, self.deal if self.round < self.settings.rounds else self.finish)

    def frame_the_maze(self, camera: Camera) -> None:
        """Wide enough for the shorter side of the longest screen."""
        middle = (self.grid.width - 1) / 2
        camera.look_at(*place(middle, middle), width=1.6 * TILE * self.grid.width)

    def trace(self, line: Shape, route: list[tuple[float, float]], share: float) -> None:
        line.points = route[: 1 + math.ceil(share * len(route))]
        if share < 1:
            self.after(0.1, lambda: self.trace(line, route, share + 1 / 32))
