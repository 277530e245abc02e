from engine.scene import FileButton, Photo, SceneGame, Table, Text, WordList


def check(row):
    if row["Front"] == row["Back"]:
        raise ValueError("Both sides are the same.")


class Cards(SceneGame):
    """Shows the first card's front, and offers a table of its players."""

    name = "cards"
    cards = Table(
        ["Front", "Back"],
        {"Numbers": [("one", "uno")], "Colours": [("red", "rojo")]},
        check=check,
        example=[("cat", "gato")],
    )

    def on_start(self):
        self.front = self.root.add(Text(self.cards[0]["Front"], 50, 50))
        self.every(0.1, lambda: self.front.move_by(0.01, 0))
        self.offer_csv(self.table)

    def table(self):
        return [["Name", "Score", "Note"], *([it, -2, self.note(it)] for it in self.players)]

    def note(self, player):
        return f"Well done, {player.name}"


class Initials(Cards):
    name = "initials"

    def note(self, player):
        return player.name[:4]


class Charades(SceneGame):
    name = "charades"
    words = WordList({"Pets": "cat, dog"})


class Album(SceneGame):
    """Shows each picture to its sender and the host, and names any other file."""

    name = "album"

    def on_start(self):
        self.files = []
        self.show(
            FileButton("Any file", on_file=self.got),
            FileButton("Small picture", on_file=self.got, pictures_only=True, max_bytes=5000),
        )

    def got(self, player, file):
        self.files.append(file)
        if file.is_picture:
            self.show(Photo(file, audience=[player, self.host]), at="left")
        player.show(f"{file.name}: {len(file.data)} bytes")


GAMES = Cards, Initials, Charades, Album
