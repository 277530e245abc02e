"""A busy game with no end: everyone draws on one sheet, which keeps its newest strokes."""

from collections import deque

from engine.scene import SceneGame, Shape, Text

STROKES, POINTS = 150, 40  # on the sheet, and in one stroke


class Scribble(SceneGame):
    name = "scribble"

    def setup(self):
        self.sheet, self.strokes, self.pens = self.root.add(Shape.rect(0, 0, 100, 100)), deque(), {}
        self.clock = self.root.add(Text(0, 3, 3))
        self.every(0.1, lambda: setattr(self.clock, "text", f"{self.time:.1f}"))

    def on_pointer_move(self, player, x, y):
        stroke = self.pens.get(player)
        if stroke is None or len(stroke.points) == POINTS:
            stroke = self.pens[player] = self.sheet.add(Shape.line([], color=player.color))
            self.strokes.append(stroke)
            player.score += 1
            if len(self.strokes) > STROKES:
                self.strokes.popleft().remove()
        stroke.points += ((x, y),)
