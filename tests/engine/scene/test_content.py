"""Words and tables as people type them and spreadsheets save them."""

import pytest

from engine.content import BadContent
from engine.scene import Driver, SceneGame, Table, WordList
from engine.scene.content.tables import MAX_ROWS
from engine.scene.content.words import MAX_WORDS


def check(row):
    if row["Front"] == row["Back"]:
        raise ValueError("Both sides are the same.")


class Cards(SceneGame):
    name = "cards"
    cards = Table(
        ["Front", "Back"], {"Numbers": [("one", "uno")]}, optional=["Hint 1"], check=check
    )


class Charades(SceneGame):
    name = "charades"
    words = WordList({"Pets": "cat, dog", "Birds": ["owl", "jay"]}, at_least=2)


CARDS = [
    {"Front": "Red, or pink", "Back": "赤", "Hint 1": ""},
    {"Front": 'Say "hi"', "Back": "007", "Hint 1": "a; b"},
]


def problems(content, text):
    with pytest.raises(BadContent) as raised:
        content.read(text)
    return list(map(str, raised.value.args))


@pytest.mark.parametrize(
    "text",
    [
        'Front,Back,Hint 1\n"Red, or pink",赤,\n"Say ""hi""",007,a; b\n',
        'Front;Back;Hint 1\r\nRed, or pink;赤\r\n"Say ""hi""";007;"a; b"',
        'Front\tBack\tHint 1\rRed, or pink\t赤\t\rSay "hi"\t007\ta; b\r',
        '```csv\nFront;Back;Hint 1\nRed, or pink;赤\nSay "hi";007;"a; b"\n```\n',
        'sep=;\nFront;Back;Hint 1\nRed, or pink;赤;\nSay "hi";007;"a; b"',
        '"Odd" title, 3\n\n,,\n,FRONT , back,,hint_1 (optional)\n,"Red,\nor pink",赤\n,,,\n'
        ',Say "hi", 007 ,,a; b\n\n',
        'Hint 1, Back, Front\n, 赤, "Red, or pink"\nHint 1, Back, Front\na; b, 007, Say "hi"',
        '|Front | Back | Hint 1|\n|:---|---|---|\n|Red, or pink|赤| |\n|Say "hi"|007|a; b|',
        ',Front,Back,Hint 1\n0,"Red, or pink",赤,\n1,Say "hi",007,a; b',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert Cards.cards.read(text) == (CARDS, [])


def test_a_copied_cell_that_starts_with_a_quote_keeps_it_and_swallows_no_other_row():
    text = 'Front\tBack\n"To be" is from\tHamlet\n"Open\tquote\nlast\trow'
    fronts = [row["Front"] for row in Cards.cards.read(text).items]
    assert fronts == ['"To be" is from', '"Open', "last"]


def test_the_host_is_told_of_a_column_that_was_left_out():
    notes = Cards.cards.read("Front,Back,Hnit 1\na,b,c").notes
    assert list(map(str, notes)) == ["These columns were left out: “Hnit 1”."]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", ["No row names the columns. Start with a row of these: Front, Back, Hint 1."]),
        ("one,uno", ["No row names the columns"]),
        ("Title\nFront,Rear\na,b", ["Row 2: The header has no column “Back”."]),
        ("Front,Back,back\na,b,c", ["Row 1: Two columns are called “Back”."]),
        ("Front,Back\n", ["Rows under the header: 0. The game needs 1."]),
        ("Front,Back\nRed, or pink,rojo", ["Row 2: It has more cells than the header. If a text"]),
        ('Front,Back\na,b\n"open,c\nd,e', ["Row 3: A cell starts with a quotation mark"]),
        (
            f'Front,Back\n"two\nlines",b\n\n,b\nsame,same\n{"x" * 301},b',
            ["Row 4: “Front” is empty.", "Row 5: Both sides are", "Row 6: “xxxxxxx"],
        ),
        ("Front,Back\n" + "a\n" * 50, [f"Row {n}: “Back” is empty." for n in range(2, 12)]),
    ],
)
def test_what_is_wrong_or_ambiguous_is_told_with_the_spreadsheets_row(text, told):
    found = problems(Cards.cards, text)
    assert [each[: len(start)] for each, start in zip(found, told, strict=True)] == told


def test_a_set_is_read_up_to_its_limit_and_refused_past_it():
    table = "Front,Back\n" + "a,b\n" * MAX_ROWS
    assert len(Cards.cards.read(table).items) == MAX_ROWS
    assert problems(Cards.cards, table + "a,b") == ["A table can have at most 5000 rows."]
    words = "Words\n" + "".join(f"w{n}\n" for n in range(MAX_WORDS))
    assert len(Charades.words.read(words).items) == MAX_WORDS
    assert problems(Charades.words, words + "more") == ["A list can have at most 20000 words."]


@pytest.mark.parametrize(
    "text",
    [
        "cat\nice cream\n猫",
        "cat, ice  cream,\r\n\r\n猫,,",
        "cat;ice cream;猫",
        "```text\ncat\nice cream\n猫\n```",
        "cat、ice cream、猫",
        "cat\tice cream\n\t猫",
        "1. cat\n2) ice cream\n• 猫",
        'WORDS\n"cat"\n"ice\ncream"\n猫',
    ],
)
def test_a_list_of_words_reads_the_same_however_it_was_typed(text):
    assert Charades.words.read(text) == (["cat", "ice cream", "猫"], [])


def test_under_a_header_only_its_column_is_words_and_the_host_is_told_what_was_left_out():
    words, notes = Charades.words.read('Week 3\n\nLevel,Word\n1,"salt, pepper"\n2,Cat\n3,cat')
    assert words == ["salt, pepper", "Cat"]
    assert list(map(str, notes)) == [
        "These columns were left out: “Level”.",
        "What is above the header in row 3 was left out.",
        "Repeated words that were left out: 1.",
    ]


def test_too_few_words_or_words_run_together_are_refused():
    assert problems(Charades.words, "cat, CAT") == [
        "Different words in this list: 1. The game needs 2."
    ]
    assert problems(Charades.words, "cat\n\n" + "dog " * 20)[0].startswith("Row 3: “dog dog")


def test_what_is_written_is_read_back_the_same():
    assert Cards.cards.read(Cards.cards.write(CARDS)).items == CARDS
    words = ["word", "a, b", 'say "c"', "d;e"]
    assert Charades.words.read(Charades.words.write(words)).items == words


def test_a_game_plays_with_its_first_set_another_of_its_own_or_what_a_test_brings():
    assert Driver(Charades).game.words == ("cat", "dog")
    assert Driver(Charades, words="Birds").game.words == ("owl", "jay")
    assert Driver(Charades, words=["ant", "bee"]).game.words == ("ant", "bee")
    assert list(Driver(Cards, cards=CARDS).game.cards) == CARDS


def test_a_game_cannot_change_a_set_for_the_next_match():
    Driver(Cards).game.cards[0]["Back"] = "changed"
    assert Driver(Cards).game.cards[0]["Back"] == "uno"


def test_an_authors_mistake_in_a_declaration_is_named():
    with pytest.raises(ValueError, match=r"The set 'Bad' cannot be used\. Row 2: Both sides"):
        Table(["Front", "Back"], {"Bad": [("a", "a")]}, check=check)
    with pytest.raises(TypeError, match="at least one set of its own, by title"):
        WordList(["cat", "dog"])

    class Two(Charades):
        more = WordList({"More": "ant"})

    with pytest.raises(ValueError, match=r"Two\.more is a second WordList or Table"):
        Driver(Two)
