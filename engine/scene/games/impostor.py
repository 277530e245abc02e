"""A party game for phones. All but one know the secret word; can clues give the impostor away?

Everyone types a clue. The impostor reads the others' as they come, but to answer last looks bad.
Then everyone votes, and an impostor who is caught gets one guess at the word.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, Any

from engine.scene import (
    Bars,
    Button,
    Column,
    Countdown,
    Field,
    GridLayout,
    Label,
    Picture,
    Player,
    Row,
    SceneGame,
    Scoreboard,
    Settings,
    Title,
    about,
    is_close,
    is_right,
)

GOLD, BLUE, RED = "#ffcf4a", "#5b86ff", "#ff5c8a"
SPOT_POINTS, ESCAPE_POINTS, GUESS_POINTS = 2, 4, 3
GUESS_SECONDS, REVEAL_SECONDS = 20, 12
AWAY_SECONDS = 10  # that the others wait for someone whose phone has dropped out

TOPICS = {
    "Animals": "Owl Shark Camel Rabbit Snake Penguin Bee Horse Frog Lion Octopus Cat",
    "Food": "Pizza Sushi Soup Curry Salad Pancake Burger Cheese Noodles Cake Taco Popcorn",
    "Places": "Beach Airport Library Zoo Hospital Cinema Farm Castle School Museum Market Gym",
    "Jobs": "Chef Pilot Nurse Farmer Judge Clown Teacher Plumber Spy Dentist Actor Astronaut",
    "Sports": "Tennis Boxing Golf Skiing Football Surfing Chess Archery Rowing Judo Darts Cycling",
    "At home": "Sofa Fridge Mirror Bath Lamp Oven Bed Stairs Clock Window Carpet Kettle",
    "Transport": "Bus Bicycle Rocket Canoe Train Taxi Tractor Balloon Ferry Sledge Scooter Tram",
    "Fairy tales": "Dragon Witch Giant Mermaid Knight Troll Wolf Genie Ghost Pirate Queen Elf",
    "Music": "Piano Drums Violin Guitar Flute Trumpet Harp Choir Opera Disco Karaoke Bagpipes",
    "Nature": "Volcano Desert River Cave Glacier Jungle Island Storm Rainbow Swamp Moon Meadow",
    "Clothes": "Boots Scarf Pyjamas Helmet Gloves Jeans Apron Crown Socks Raincoat Tie Swimsuit",
    "Drinks": "Coffee Tea Milk Lemonade Cocoa Water Cola Smoothie Juice Milkshake Slush Punch",
    "Toys": "Kite Doll Puzzle Marbles Robot Blocks Teddy Dice Frisbee Crayons Puppet Swing",
    "Events": "Wedding Picnic Exam Birthday Parade Funeral Concert Camping Election Race Fair Date",
    "The body": "Heart Knee Nose Brain Thumb Teeth Hair Ears Stomach Eyes Feet Tongue",
    "Tools": "Hammer Scissors Ladder Torch Glue Needle Shovel Rope Brush Magnet Saw Compass",
}


class Impostor(SceneGame):
    name = "impostor"
    title = "Impostor"
    blurb = "All but one of you know the secret word. Give a clue, then vote out the bluffer."
    cover, author = "assets/impostor-cover.svg", "Orbgame"
    hint = "Type a clue to the secret word, then spot the bluffer."
    tick_rate = 10
    min_players, max_players = 3, 12
    assets = {
        "mask": "assets/mask.svg",
        **{name: f"assets/{name}.wav" for name in ("blip", "fanfare", "gong")},
    }

    class Settings(Settings):
        rounds: Annotated[int, about("Secret words in a match.", 1, len(TOPICS))] = 5
        seconds: Annotated[int, about("Seconds for a clue, and for a vote.", 10, 100)] = 50

    def setup(self) -> None:
        self.topics = self.random.sample(list(TOPICS), self.settings.rounds)
        self.round = 0
        self.waiting: dict[Player, Label] = {}  # each with their name on the screen
        self.every(1, self.hurry)
        self.show(
            Picture("mask"),
            Title("Impostor", color=GOLD),
            "Everyone gets the secret word, except the impostor.",
            "Type a clue that shows you know it, without giving it away.",
            "The impostor reads your clues as they come, and bluffs.",
            "Vote! A caught impostor gets one guess at the word.",
        )

    def on_start(self) -> None:
        self.deal()

    def on_join(self, player: Player) -> None:
        if self.round:
            player.show(Column("You play from the next round.", card=True))

    def on_leave(self, player: Player) -> None:
        if self.started and len(self.players) < self.min_players:
            self.finish()
        elif self.waiting and player is self.impostor:
            self.reveal(f"{player.name} was the impostor, and fled")
        elif player in self.waiting:
            self.heard(player)

    def ask(
        self, prompt: str, who: Iterable[Player], seconds: int, then: Callable[[], None], *rest: Any
    ) -> None:
        """Wait for some players to answer, or for the time to run out."""
        self.clock, self.then = Countdown(seconds, then), then
        heading = f"Round {self.round} of {self.settings.rounds} · {self.topics[self.round - 1]}"
        top = Row(Label(heading, size="small", grow=True), self.clock, align="start")
        self.show(top, Title(prompt), *rest)
        self.waiting = {p: Label(player=p, size="small") for p in who}
        self.screen.show(Row(Label("Waiting for:", size="small"), *self.waiting.values()))

    def heard(self, player: Player) -> None:
        self.waiting.pop(player).remove()
        if not self.waiting:
            self.then()

    def hurry(self) -> None:
        if self.waiting and all(p.away for p in self.waiting) and self.clock.left > AWAY_SECONDS:
            self.clock.seconds = AWAY_SECONDS

    def secret(self, player: Player) -> Column:
        """As many nodes for each role, so that not even their ids tell."""
        if player is self.impostor:
            return panel("Work out the word from the clues", "You are the impostor", RED)
        return panel("The secret word is", self.word, BLUE)

    def deal(self) -> None:
        if self.round == self.settings.rounds:
            self.finish()
            return
        self.words = TOPICS[self.topics[self.round]].split()
        self.round += 1
        self.word = self.random.choice(self.words)
        self.impostor = self.random.choice([p for p in self.players if not p.away] or self.players)
        self.clues = dict.fromkeys(self.players, "(no clue)")
        self.votes: dict[Player, Player] = {}
        self.overheard = GridLayout(audience=self.impostor)
        self.host.show(at="bottom right")
        for player in self.players:
            field = Field("Your clue", max_length=24)
            field.on_input = partial(self.take_clue, field)
            player.show(self.secret(player), field)
        self.chat.hold()
        self.play("gong")
        board, seconds = GridLayout(*self.words, card=True), self.settings.seconds
        self.ask("Give a clue", self.players, seconds, self.open_vote, board, self.overheard)

    def take_clue(self, field: Field, player: Player, clue: str) -> None:
        # Every word on the board is refused: refusing only the secret one would give it away.
        if is_right(clue, self.words):
            field.error = "No words from the board!"
            return
        self.clues[player] = clue
        self.overheard.add(Label(clue, player=player))
        player.show(self.secret(player), f"Your clue: {clue}")
        self.play("blip")
        self.heard(player)

    def open_vote(self) -> None:
        voters = [player for player in self.clues if player in self.players]
        for voter in voters:
            self.show_ballot(voter)
        tiles = (Button(Label(clue, size="large"), player=p) for p, clue in self.clues.items())
        clues, seconds = GridLayout(*tiles, audience=self.screen), self.settings.seconds
        self.ask("Who is the impostor?", voters, seconds, self.count_votes, clues)
        self.chat.release(*voters)
        self.chat.on_line = self.check_line

    def check_line(self, player: Player, text: str, to_team: bool) -> bool:
        """They may argue in the chat, by the same rule as for clues."""
        spoils = is_right(text, self.words) or is_close(text, self.words)
        if spoils:
            warning = Label("No words from the board!", color=RED, announce=True)
            self.after(3, player.show(warning, at="bottom").remove)
        return not spoils

    def show_ballot(self, voter: Player) -> None:
        ballot = GridLayout()
        for suspect, clue in self.clues.items():
            button = ballot.add(Button(Label(clue), player=suspect, on_click=self.take_vote))
            button.disabled = suspect is voter or voter in self.votes
            button.state = "chosen" if self.votes.get(voter) is suspect else None
        voter.show(self.secret(voter), ballot)

    def take_vote(self, voter: Player, suspect: Player) -> None:
        self.votes[voter] = suspect
        self.show_ballot(voter)
        self.play("blip")
        self.heard(voter)

    def count_votes(self) -> None:
        for voter, suspect in self.votes.items():
            voter.score += SPOT_POINTS * (suspect is self.impostor)
        name, votes = self.impostor.name, Counter(self.votes.values())
        if votes.pop(self.impostor, 0) <= max(votes.values(), default=0):
            self.impostor.score += ESCAPE_POINTS
            self.reveal(f"{name} was the impostor, and got away!")
            return
        self.chat.hold()
        for player in self.clues:
            player.show(self.secret(player))
        self.impostor.show(GridLayout(*(Button(it, on_click=self.take_guess) for it in self.words)))
        self.play("gong")
        board = GridLayout(*self.words, card=True, audience=self.screen)
        no_guess = partial(self.reveal, f"{name} was caught, and made no guess")
        self.ask(f"Caught! {name} gets one guess", [self.impostor], GUESS_SECONDS, no_guess, board)

    def take_guess(self, player: Player, word: str) -> None:
        if word == self.word:
            player.score += GUESS_POINTS
            self.reveal(f"{player.name} was caught, but guessed the word!")
        else:
            self.reveal(f"{player.name} was caught, and wrongly guessed {word}")

    def reveal(self, outcome: str) -> None:
        self.chat.release()
        self.chat.on_line = None
        for player in self.players:
            player.show()
        votes = Bars(Counter(self.votes.values()).most_common(4))
        ballot = Column(Label("Votes", size="small"), votes, audience=self.screen)
        answer = panel("The secret word was", self.word, BLUE)
        self.play("fanfare")
        results = Row(Column(answer, ballot), Scoreboard(), stack=True)
        self.ask(outcome, [], REVEAL_SECONDS, self.deal, results)
        self.screen.show()
        self.host.show(Button("Next", on_click=lambda *_: self.deal()), at="bottom right")


def panel(small: str, large: str, color: str) -> Column:
    return Column(Label(small, size="small"), Title(large, color=GOLD), color=color)
