"""A quiz for a room full of phones. The quicker a right answer, the more it is worth.

Nothing that depends on which answer is right reaches a screen, or a score, before the reveal.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from engine.scene import (
    Bars,
    Button,
    Column,
    Countdown,
    GridLayout,
    Label,
    Player,
    Row,
    SceneGame,
    Scoreboard,
    Settings,
    Table,
    Title,
    about,
    phrase,
    plural,
)

FULL_POINTS = 1000  # for a right answer at once, and half of that at the last moment
STREAK_POINTS, LONGEST_PAID_STREAK = 100, 5  # for each right answer just before it
USUAL_LENGTH, MAX_LENGTH = 10, 100  # questions in a match
LETTERS_A_SECOND = 25  # that the room reads, before the answers appear
PAUSE_SECONDS = 5  # on a screen that goes on by itself
GREEN, RED = "#5fe0b0", "#ff9d8f"

ANSWERS = ("Correct answer", "Incorrect answer 1", "Incorrect answer 2", "Incorrect answer 3")
HEADER = " | ".join(("Question", *ANSWERS))
SETS = {
    "General knowledge": f"""{HEADER}
How many sides does a hexagon have? | 6 | 5 | 7 | 8
Who painted the Mona Lisa? | Leonardo da Vinci | Michelangelo | Rembrandt | Pablo Picasso
Who wrote Romeo and Juliet? | William Shakespeare | Charles Dickens | Jane Austen | Mark Twain
Which is the tallest living animal? | Giraffe | Elephant | Ostrich | Camel
How many squares does a chessboard have in each row? | 8 | 6 | 10 | 12
How many rings are on the Olympic flag? | 5 | 4 | 6 | 7
In which year did people first walk on the Moon? | 1969 | 1959 | 1975 | 1981
Who was the first person to travel into space? | Yuri Gagarin | Neil Armstrong | John Glenn
Which number is the Roman numeral L? | 50 | 5 | 100 | 500
How many days does a leap year have? | 366 | 364 | 365 | 367
How many strings does a violin usually have? | 4 | 3 | 5 | 6
Which fruit is the main ingredient of guacamole? | Avocado | Lime | Mango | Olive
Which sport is played with a shuttlecock? | Badminton | Squash | Table tennis | Cricket
Which plant do giant pandas mostly eat? | Bamboo | Eucalyptus | Rice | Seaweed
Blue and yellow paint together make which colour? | Green | Purple | Orange | Pink
Who composed The Magic Flute? | Mozart | Bach | Chopin | Verdi
Who created Sherlock Holmes? | Arthur Conan Doyle | Agatha Christie | Jules Verne | Oscar Wilde
How many minutes are in three hours? | 180 | 120 | 160 | 300
In which year did the Titanic sink? | 1912 | 1898 | 1923 | 1931
Raisins are which fruit, dried? | Grapes | Plums | Figs | Cherries
What is the currency of Japan? | Yen | Won | Baht | Rupee
Which chess piece moves only diagonally? | Bishop | Rook | Knight | Queen
Who painted The Starry Night? | Vincent van Gogh | Claude Monet | Frida Kahlo | Salvador Dalí
What is the square root of 144? | 12 | 11 | 14 | 16
Who is the god of the sea in Greek myths? | Poseidon | Hermes | Apollo | Ares
How many players does a football (soccer) team start with? | 11 | 9 | 10 | 12
Origami is the art of folding what? | Paper | Silk | Dough | Leaves
How many degrees is a right angle? | 90 | 45 | 60 | 180
Penguins are birds. | True | False
A century is a thousand years. | False | True""",
    "Science and nature": f"""{HEADER}
Which planet is closest to the Sun? | Mercury | Venus | Mars | Earth
Which is the largest planet in our solar system? | Jupiter | Saturn | Neptune | Earth
Which planet is called the Red Planet? | Mars | Venus | Jupiter | Mercury
What is the chemical symbol for gold? | Au | Ag | Gd | Fe
Which gas makes up most of the air? | Nitrogen | Oxygen | Carbon dioxide | Argon
Which gas do plants take in for photosynthesis? | Carbon dioxide | Oxygen | Nitrogen | Helium
How many legs does a spider have? | 8 | 6 | 10 | 12
How many chambers does the human heart have? | 4 | 2 | 3 | 6
Which is the largest living animal? | Blue whale | African elephant | Whale shark | Giant squid
Which is the fastest runner? | Cheetah | Lion | Horse | Ostrich
Which metal is liquid at room temperature? | Mercury (Hg) | Lead (Pb) | Tin (Sn) | Zinc (Zn)
Diamonds are made of which element? | Carbon | Silicon | Calcium | Sulfur
Which is the lightest element? | Hydrogen | Helium | Oxygen | Lithium
Which is the longest bone in the human body? | Thigh bone | Shin bone | Collarbone | Breastbone
Which of these is a mammal? | Dolphin | Shark | Turtle | Octopus
Which particle has a negative charge? | Electron | Proton | Neutron | Photon
At sea level, water boils at how many degrees Celsius? | 100 | 80 | 90 | 120
Who wrote On the Origin of Species? | Charles Darwin | Isaac Newton | Marie Curie | Louis Pasteur
The Sun is a star. | True | False
Sound travels faster than light. | False | True""",
    "Around the world": f"""{HEADER}
What is the capital of Australia? | Canberra | Sydney | Melbourne | Perth
What is the capital of Canada? | Ottawa | Toronto | Vancouver | Montreal
What is the capital of Kenya? | Nairobi | Mombasa | Kampala | Accra
What is the capital of South Korea? | Seoul | Busan | Osaka | Hanoi
Which is the largest ocean? | Pacific | Atlantic | Indian | Arctic
Which is the largest continent? | Asia | Africa | Europe | North America
Which is the largest country by area? | Russia | Canada | China | Brazil
Which is the smallest country by area? | Vatican City | Monaco | Malta | San Marino
Which mountain is highest above sea level? | Everest | K2 | Kilimanjaro | Mont Blanc
Which is the largest hot desert? | Sahara | Kalahari | Mojave | Thar
In which country is Machu Picchu? | Peru | Mexico | Chile | Colombia
In which country is the Taj Mahal? | India | Pakistan | Iran | Nepal
In which country are the pyramids of Giza? | Egypt | Sudan | Morocco | Jordan
In which city is the Colosseum? | Rome | Athens | Madrid | Istanbul
Which river flows through London? | Thames | Seine | Danube | Rhine
Which language do most people in Brazil speak? | Portuguese | Spanish | French | English
Which country has a maple leaf on its flag? | Canada | Norway | Lebanon | Switzerland
On which continent are the Andes? | South America | Asia | Africa | Europe
The South Pole is in Antarctica. | True | False
Madagascar is in the Atlantic Ocean. | False | True""",
}


def answers_in(row: dict[str, str]) -> list[str]:
    """The right one first."""
    return [row[column] for column in ANSWERS if row[column]]


def seconds_in(row: dict[str, str]) -> int:
    """0 if it is left to the setting."""
    found = re.fullmatch(r"(\d{1,3})([.,]0+)? ?(s|secs?|seconds)?", row["Seconds"], re.IGNORECASE)
    if row["Seconds"] and not (found and 5 <= int(found[1]) <= 300):
        raise ValueError(phrase("“Seconds” must be a whole number from 5 to 300, or empty."))
    return int(found[1]) if found else 0


def check_question(row: dict[str, str]) -> None:
    seconds_in(row)
    if len(set(answers := answers_in(row))) < len(answers):
        raise ValueError(phrase("Two of the answers are the same."))


def answered(count: int) -> str:
    return plural("{count} answered", "{count} answered", count)


@dataclass
class Question:
    text: str
    answers: list[str]
    right: int  # an index in `answers`
    seconds: int
    picks: dict[int, int] = field(default_factory=dict)  # by player's id, so a leaver's stays
    points: dict[int, int] = field(default_factory=dict)  # of those who were right


class Quiz(SceneGame):
    name = "quiz"
    title = "Quiz"
    blurb = "Answer fast on your phone, and keep your streak going. Hosts can bring questions."
    how_to_play = "Read the question, then tap your answer. Speed and streaks earn more points."
    hint = "Pick the right answer. The quicker you are, the more it is worth."
    cover, author = "assets/quiz.svg", "Orbgame"
    max_players, usual_minutes = 250, 5
    questions = Table(
        ["Question", *ANSWERS[:2]],
        SETS,
        optional=[*ANSWERS[2:], "Seconds"],
        check=check_question,
        example=[("What is 2 + 3?", 5, 4, 6, 23, 10), ("Snow is cold.", "True", "False")],
        translated=True,
    )

    class Settings(Settings):
        length: Annotated[
            int | None,
            about("Questions in a match. Automatic is 10, or all of your own.", 1, MAX_LENGTH),
        ] = None
        seconds: Annotated[int, about("To answer, unless a question has its own.", 5, 300)] = 20
        shuffle: Annotated[bool, about("Ask your own questions in a random order.")] = False
        autoplay: Annotated[bool, about("Go on without waiting for the host.")] = False

    def setup(self) -> None:
        self.phase = "waiting"  # then for each question: reading, asking, revealed and scores
        self.asked: list[Question] = []
        self.entrants: dict[int, Player] = {}  # leavers too
        rules = phrase("Points for every right answer, and more for speed and streaks.")
        self.show(Title(phrase("Quiz")), rules)

    def on_start(self) -> None:
        self.rows, is_brought = list(self.questions), self.settings.questions is None
        if self.settings.shuffle or not is_brought:
            self.random.shuffle(self.rows)
        del self.rows[self.settings.length or (MAX_LENGTH if is_brought else USUAL_LENGTH) :]
        self.offer_csv(self.results)
        self.read_question()

    def on_join(self, player: Player) -> None:
        self.entrants[player.id] = player
        self.show_own_part(player)

    def on_tick(self) -> None:
        if self.phase == "asking":
            picks = self.question.picks
            self.progress.text = answered(len(picks))
            if picks and all(each.away or each.id in picks for each in self.players):
                self.reveal()

    # The phases.

    def read_question(self) -> None:
        row = self.rows[len(self.asked)]
        answers = answers_in(row)
        right = answers[0]
        if len(answers) == 2:
            answers.sort(reverse=True)  # True before False, and Yes before No
        else:
            self.random.shuffle(answers)
        seconds = seconds_in(row) or self.settings.seconds
        self.question = Question(row["Question"], answers, answers.index(right), seconds)
        self.asked.append(self.question)
        count = phrase("Question {number} of {total}", number=len(self.asked), total=len(self.rows))
        self.clock = Countdown(round(2 + len(row["Question"]) / LETTERS_A_SECOND), then=self.ask)
        self.progress = Label(phrase("Get ready"), size="small")
        self.show(
            Row(Label(count, size="small"), self.clock, self.progress), Title(row["Question"])
        )
        self.screen.show()
        self.enter("reading")

    def ask(self) -> None:
        self.clock.seconds, self.clock.then = self.question.seconds, self.reveal
        tiles = [Button(text, answer=n) for n, text in enumerate(self.question.answers)]
        self.screen.show(GridLayout(*tiles, grow=True, audience=self.screen))
        self.play("pop")
        self.enter("asking", Button(phrase("Show the answer"), on_click=lambda *_: self.reveal()))

    def pick(self, player: Player, answer: int) -> None:
        question = self.question
        question.picks[player.id] = answer
        if answer == question.right:
            speed = (1 + self.clock.left / question.seconds) / 2
            bonus = STREAK_POINTS * min(self.streak(player, self.asked[:-1]), LONGEST_PAID_STREAK)
            question.points[player.id] = round(FULL_POINTS * speed) + bonus
        self.show_own_part(player)

    def reveal(self) -> None:
        question = self.question
        for number, points in question.points.items():
            self.entrants[number].score += points
        self.clock.remove()
        self.progress.text = answered(len(question.picks))
        picks = list(question.picks.values())
        counts = [(text, picks.count(n)) for n, text in enumerate(question.answers)]
        self.screen.show(Bars(counts, answers=True, right=question.right))
        right = [each for each in self.players if each.id in question.points]
        self.play("right", audience=[*right, self.screen])
        self.play("wrong", audience=[each for each in self.players if each not in right])
        self.enter("revealed", self.pause(self.show_scores))

    def show_scores(self) -> None:
        is_last = len(self.asked) == len(self.rows)
        gains = {self.entrants[n]: f"+{points}" for n, points in self.question.points.items()}
        board = Scoreboard(podium=True) if is_last else Scoreboard(notes=gains)
        self.show(Title(phrase("Final scores") if is_last else phrase("Scores")), board)
        self.screen.show()
        self.enter("scores", self.pause(self.finish if is_last else self.read_question))

    def enter(self, phase: str, hosts_button: Button | None = None) -> None:
        self.phase = phase
        if phase == "reading":
            self.chat.hold()
        elif phase == "revealed":
            self.chat.release()
        # In a public lobby the host is a rival, who must not cut the others' time short.
        self.host.show(None if self.host.public else hosts_button, at="bottom right")
        for player in self.players:
            self.show_own_part(player)

    def pause(self, then: Callable[[], None]) -> Button:
        """Go on when the host presses the button that this returns, or else by itself."""
        is_automatic = self.host.public or self.settings.autoplay
        timer = self.after(PAUSE_SECONDS, then) if is_automatic else None

        def go_on(*_: object) -> None:
            if timer:
                timer.cancel()
            then()

        return Button(phrase("Next"), primary=True, on_click=go_on)

    # What one player gets.

    def show_own_part(self, player: Player) -> None:
        if self.phase == "revealed":
            player.show(self.verdict(player))
        elif self.phase != "asking":
            player.show()
        elif (picked := self.question.picks.get(player.id)) is not None:
            own = Button(self.question.answers[picked], answer=picked, state="chosen")
            player.show(own, Label(phrase("Your answer is in."), announce=True))
        else:
            answers = enumerate(self.question.answers)
            buttons = [Button(text, answer=n, value=n, on_click=self.pick) for n, text in answers]
            player.show(GridLayout(*buttons, grow=True))

    def verdict(self, player: Player) -> Column:
        question = self.question
        if points := question.points.get(player.id):
            streak = self.streak(player, self.asked)
            note = plural("{count} in a row!", "{count} in a row!", streak) if streak > 1 else ""
            title, color = phrase("Right! +{points}", points=points), GREEN
        else:
            note = phrase("The answer: {answer}", answer=question.answers[question.right])
            title = phrase("Wrong") if player.id in question.picks else phrase("No answer")
            color = RED
        small = Label(note, announce=True) if note else None
        return Column(Title(title, color=color), small, color=color)

    def streak(self, player: Player, questions: list[Question]) -> int:
        """How many of the last of these they got right in a row."""
        misses = (n for n, it in enumerate(reversed(questions)) if player.id not in it.points)
        return next(misses, len(questions))

    def results(self) -> list[list[object]]:
        """A question that the end of the match cut short counts for nobody."""
        asked = self.asked[:-1] if self.phase in ("reading", "asking") else self.asked
        header: list[object] = [phrase("Name"), phrase("Score"), phrase("Right answers")]
        for number, question in enumerate(asked, 1):
            header += f"Q{number}: {question.text}", f"Q{number}: {phrase('Points')}"
        rows = [header]
        for player in sorted(self.entrants.values(), key=lambda each: -each.score):
            rows.append([player, player.score, sum(player.id in each.points for each in asked)])
            for question in asked:
                picked = question.picks.get(player.id)
                answer = "" if picked is None else question.answers[picked]
                rows[-1] += answer, question.points.get(player.id, 0)
        return rows
