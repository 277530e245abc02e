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
    Table,
    Title,
    about,
    is_close,
    is_right,
    phrase,
)

GOLD, BLUE, RED = "#ffcf4a", "#5b86ff", "#ff5c8a"
SPOILER = phrase("No words from the board!")
SOUNDS = "blip", "fanfare", "gong"
SPOT_POINTS, ESCAPE_POINTS, GUESS_POINTS = 2, 4, 3
GUESS_SECONDS, REVEAL_SECONDS = 20, 12
AWAY_SECONDS = 10  # that the others wait for someone whose phone has dropped out
STRAGGLERS = 3  # whose names fit on a phone

WORDS = [f"Word {number}" for number in range(1, 13)]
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


def words_in(row: dict[str, str]) -> list[str]:
    return [row[column] for column in WORDS if row[column]]


def check_topic(row: dict[str, str]) -> None:
    if len({word.casefold() for word in words_in(row)}) < len(words_in(row)):
        raise ValueError(phrase("Two of the words are the same."))


class Impostor(SceneGame):
    name, title = "impostor", "Impostor"
    blurb = "All but one of you know the secret word. Give a clue, then vote out the bluffer."
    how_to_play = "Type a clue that shows you know the secret word. Then vote for the bluffer."
    hint = "Type a clue to the secret word, then spot the bluffer."
    cover, author = "assets/impostor-cover.svg", "Orbgame"
    min_players, max_players, usual_minutes, tick_rate = 3, 12, 8, 10
    assets = {"mask": "assets/mask.svg", **{name: f"assets/{name}.wav" for name in SOUNDS}}
    topics = Table(
        ["Topic", *WORDS[:6]],
        {"Everyday topics": [(topic, *words.split()) for topic, words in TOPICS.items()]},
        optional=WORDS[6:],
        check=check_topic,
        example=[("Weather", "Rain", "Snow", "Fog", "Wind", "Hail", "Sunshine", "Frost")],
        max_length=30,
        translated=True,
    )

    class Settings(Settings):
        rounds: Annotated[int, about("Secret words in a match.", 1, len(TOPICS))] = 5
        seconds: Annotated[int, about("Seconds for a clue, and for a vote.", 10, 100)] = 50

    def setup(self) -> None:
        self.round = 0
        self.waiting: list[Player] = []
        self.every(1, self.hurry)
        self.show(
            Picture("mask"),
            Title(phrase("Impostor"), color=GOLD),
            phrase("Everyone gets the secret word, except the impostor."),
            phrase("Type a clue that shows you know it, without giving it away."),
            phrase("The impostor reads your clues as they come, and bluffs."),
            phrase("Vote! A caught impostor gets one guess at the word."),
        )

    def on_start(self) -> None:
        self.deck = self.random.sample(self.topics, min(len(self.topics), self.settings.rounds))
        self.deal()

    def on_join(self, player: Player) -> None:
        if self.round:
            player.show(Column(phrase("You play from the next round."), card=True))

    def on_leave(self, player: Player) -> None:
        if self.started and len(self.players) < self.min_players:
            self.finish()
        elif self.waiting and player is self.impostor:
            self.reveal(phrase("{name} was the impostor, and fled", name=player.name))
        elif player in self.waiting:
            self.heard(player)

    def stage(self, title: str, seconds: int, then: Callable[[], None], *rest: Any) -> None:
        self.clock, self.then = Countdown(seconds, then), then
        number = phrase("Round {number} of {total}", number=self.round, total=self.settings.rounds)
        heading = Label(f"{number} · {self.topic}", size="small", grow=True)
        self.show(Row(heading, self.clock, align="start"), Title(title), *rest)

    def wait_for(self, players: Iterable[Player]) -> None:
        """The stage ends as soon as they have all answered."""
        self.waiting = list(players)
        names = [Label(player=player, size="small") for player in self.waiting]
        row = Row(Label(phrase("Waiting for:"), size="small"), *names)
        row.audience = self.screen if len(names) > STRAGGLERS else None
        self.screen.show(row if names else None)

    def heard(self, player: Player) -> None:
        self.wait_for(each for each in self.waiting if each is not player)
        if not self.waiting:
            self.then()

    def hurry(self) -> None:
        if self.waiting and all(p.away for p in self.waiting) and self.clock.left > AWAY_SECONDS:
            self.clock.seconds = AWAY_SECONDS

    def secret(self, player: Player) -> Column:
        """As many nodes for each role, so that not even their ids tell."""
        if player is self.impostor:
            return panel(phrase("Bluff, and find the word"), phrase("You are the impostor"), RED)
        return panel(phrase("The secret word is"), self.word, BLUE)

    def deal(self) -> None:
        row = self.deck[self.round % len(self.deck)]
        self.round += 1
        self.topic, self.words = row["Topic"], words_in(row)
        self.word = self.random.choice(self.words)
        self.impostor = self.random.choice([p for p in self.players if not p.away] or self.players)
        self.clues = dict.fromkeys(self.players, phrase("(no clue)"))
        self.votes: dict[Player, Player] = {}
        self.overheard = GridLayout(audience=self.impostor)
        self.chat.hold()
        self.host.show(at="bottom right")
        for player in self.players:
            field = Field(phrase("Your clue"), max_length=24)
            field.on_input = partial(self.take_clue, field)
            player.show(self.secret(player), field)
        self.play("gong")
        board, seconds = GridLayout(*self.words, card=True), self.settings.seconds
        self.stage(phrase("Give a clue"), seconds, self.open_vote, board, self.overheard)
        self.wait_for(self.players)

    def take_clue(self, field: Field, player: Player, clue: str) -> None:
        # Every word on the board is refused: refusing only the secret one would give it away.
        if is_right(clue, self.words):
            field.error = SPOILER
            return
        self.clues[player] = clue
        self.overheard.add(Label(clue, player=player))
        player.show(self.secret(player), phrase("Your clue: {clue}", clue=clue))
        self.play("blip")
        self.heard(player)

    def open_vote(self) -> None:
        voters = [player for player in self.clues if player in self.players]
        for voter in voters:
            self.show_ballot(voter)
        self.chat.release(*voters)
        self.chat.on_line = self.check_line
        tiles = (Button(Label(clue, size="large"), player=p) for p, clue in self.clues.items())
        clues = GridLayout(*tiles, audience=self.screen)
        self.stage(phrase("Who is the impostor?"), self.settings.seconds, self.count_votes, clues)
        self.wait_for(voters)

    def check_line(self, player: Player, text: str, to_team: bool) -> bool:
        """They may argue in the chat, by the same rule as for clues."""
        if spoils := is_right(text, self.words) or is_close(text, self.words):
            self.after(3, player.show(Label(SPOILER, color=RED, announce=True), at="bottom").remove)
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
            self.reveal(phrase("{name} was the impostor, and got away!", name=name))
            return
        for player in self.clues:
            player.show(self.secret(player))
        guesses = (Button(it, value=n, on_click=self.take_guess) for n, it in enumerate(self.words))
        self.impostor.show(GridLayout(*guesses))
        self.chat.hold()
        self.play("gong")
        board = GridLayout(*self.words, card=True, audience=self.screen)
        late = partial(self.reveal, phrase("{name} was caught, and made no guess", name=name))
        self.stage(phrase("Caught! {name} gets one guess", name=name), GUESS_SECONDS, late, board)
        self.wait_for([self.impostor])

    def take_guess(self, player: Player, number: int) -> None:
        name, word = player.name, self.words[number]
        if word == self.word:
            player.score += GUESS_POINTS
            self.reveal(phrase("{name} was caught, but guessed the word!", name=name))
        else:
            self.reveal(phrase("{name} was caught, and guessed {word}", name=name, word=word))

    def reveal(self, outcome: str) -> None:
        for player in self.players:
            player.show()
        self.chat.release()
        self.chat.on_line = None
        answer = Column(panel(phrase("The secret word was"), self.word, BLUE))
        if votes := Counter(self.votes.values()).most_common(4):
            answer.add(Column(phrase("Votes"), Bars(votes), audience=self.screen))
        self.play("fanfare")
        go_on = self.deal if self.round < self.settings.rounds else self.finish
        self.stage(outcome, REVEAL_SECONDS, go_on, Row(answer, Scoreboard(), stack=True))
        self.wait_for([])
        onward = Button(phrase("Next"), primary=True, on_click=lambda *_: go_on())
        self.host.show(onward, at="bottom right")


def panel(small: str, large: str, color: str) -> Column:
    return Column(Label(small, size="small"), Title(large, color=GOLD), color=color)
