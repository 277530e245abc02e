import pytest

from engine.catalog import Catalog
from engine.content import BadContent
from engine.lobby import commands
from engine.lobby.replay import read_replay
from engine.scene import Driver
from engine.scene.games.quiz import PAUSE_SECONDS, SETS, Quiz
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
from tests.support.lobby import LobbyHarness

ROWS = [(f"Ask {n}?", "Yay", "Nay", "Nope", "Never") for n in range(1, 4)]


def begun(*names, screen=True, public=False, questions=ROWS, **settings):
    driver = Driver(Quiz, questions=questions, **settings)
    people = [driver.big_screen() if screen else driver.watch(), *map(driver.join, names)]
    driver.start(public=public)
    return driver, *people


def until(driver, phase):
    for _ in range(1000):
        if driver.game.phase == phase:
            return
        driver.advance(0)
    raise AssertionError(f"It stayed {driver.game.phase}.")


def go_on(host):
    host.click("Next")
    host.click("Next")


def test_points_are_for_speed_and_streaks_and_the_host_gets_them_as_a_table():
    driver, tv, ann, bob = begun("Ann", "Bob")
    with driver:
        for bobs in "Yay", "Nay", None:
            until(driver, "asking")
            ann.click("Yay")
            driver.advance(10)
            if bobs:
                bob.click(bobs)
                driver.advance(0)
                assert driver.game.phase == "revealed"
            until(driver, "revealed")
            assert bob.sees({"Yay": "Right! +750", "Nay": "Wrong", None: "No answer"}[bobs])
            go_on(tv)
    assert driver.game.finished
    assert tv.rows == [("Ann", 3300), ("Bob", 750)]
    assert [row[:7] for row in driver.csv] == [
        ["Name", "Score", "Right answers", "Q1: Ask 1?", "Q1: Points", "Q2: Ask 2?", "Q2: Points"],
        ["Ann", 3300, 3, "Yay", 1000, "Yay", 1100],
        ["Bob", 750, 1, "Yay", 750, "Nay", 0],
    ]


@pytest.mark.parametrize("screen", [True, False])
def test_the_bars_are_on_the_big_screen_or_else_on_the_phones(screen):
    driver, tv, ann = begun("Ann", screen=screen)
    until(driver, "asking")
    assert tv.sees("Ask 1?")
    assert ann.sees("Ask 1?")
    assert ann.texts.count("Yay") == 1
    ann.click("Nay")
    until(driver, "revealed")
    assert dict(tv.rows) == {"Yay": 0, "Nay": 1, "Nope": 0, "Never": 0}
    assert ann.rows == ([] if screen else tv.rows)


def test_no_frame_and_no_score_depends_on_the_right_answer_before_the_reveal():
    def seen(right):
        driver, *viewers = begun(
            "Ann", "Bob", "Cy", questions=[("Ask?", right, *{*"AB"} - {right})]
        )
        payloads = []
        for viewer in viewers:
            apply = viewer.apply
            viewer.apply = lambda data, apply=apply, **how: (
                payloads.append(data),
                apply(data, **how),
            )
        until(driver, "asking")
        viewers[1].click("A")
        viewers[2].click("B")
        driver.advance(19)
        keyframes = [driver.match.keyframe(each.id) for each in viewers]
        early = list(payloads), keyframes, driver.results, driver.csv
        until(driver, "revealed")
        return early, payloads

    (early_a, all_a), (early_b, all_b) = seen("A"), seen("B")
    assert early_a == early_b
    assert all_a != all_b


def test_the_right_answer_has_no_favourite_place():
    driver, tv, _ = begun("Ann", questions=ROWS * 8)
    for _ in range(23):
        until(driver, "asking")
        tv.click("Show the answer")
        go_on(tv)
    assert {each.right for each in driver.game.asked} == {0, 1, 2, 3}


def test_a_private_lobby_waits_for_its_host_and_a_public_one_for_nobody():
    driver, _, ann, bob = begun("Ann", "Bob", screen=False)
    until(driver, "revealed")
    driver.advance(3 * PAUSE_SECONDS)
    assert (driver.game.phase, ann.sees("Next"), bob.sees("Next")) == ("revealed", True, False)

    driver, _, ann = begun("Ann", screen=False, public=True, seconds=5)
    until(driver, "revealed")
    assert not ann.sees("Next")
    driver.advance(60)
    assert driver.game.finished


def test_next_during_autoplay_skips_nothing_else():
    driver, tv, _ = begun("Ann", autoplay=True)
    until(driver, "revealed")
    go_on(tv)
    driver.advance(2 * PAUSE_SECONDS)
    assert (driver.game.phase, len(driver.game.asked)) == ("asking", 2)


def test_a_latecomer_answers_at_once_and_nobody_waits_for_someone_who_is_gone():
    driver, _, ann, bob, cy = begun("Ann", "Bob", "Cy")
    with driver:
        until(driver, "asking")
        ann.click("Yay")
        ann.leave()
        late = driver.join("Late")
        late.click("Yay")
        bob.drop()
        driver.restart()
        driver.advance(1)
        assert late.sees("Your answer is in.")
        cy.leave()
        driver.advance(0)
        assert late.sees("Right! +1000")
    assert [row[:2] for row in driver.csv[1:3]] == [["Ann", 1000], ["Late", 1000]]


def test_a_hosts_questions_are_all_asked_in_order_and_the_games_own_are_drawn():
    rows = [(f"Ask {n}?", "TRUE", "FALSE", "", "", "30.0") for n in range(15)]
    driver, *_ = begun("Ann", questions=rows)
    assert [row["Question"] for row in driver.game.rows] == [row[0] for row in rows]
    assert (driver.game.question.answers, driver.game.question.seconds) == (["TRUE", "FALSE"], 30)
    for title in SETS:
        drawn = [begun("Ann", questions=title, seed=seed)[0].game.rows for seed in (1, 2)]
        assert len(drawn[0]) == 10
        assert drawn[0] != drawn[1]


def test_the_table_of_the_games_own_questions_has_plain_texts():
    driver, _, ann = begun("Ann", questions="Science and nature", length=1)
    until(driver, "asking")
    ann.click(driver.game.question.answers[0])
    until(driver, "revealed")
    assert all(str(cell).isascii() for row in driver.csv for cell in row)


def test_a_question_with_twin_answers_or_an_odd_time_is_refused():
    text = "Question,Correct answer,Incorrect answer 1,Seconds\nA?,1,1\nB?,1,2,2 min\nC?,1,2,20 s"
    with pytest.raises(BadContent, match=r"^Row 2: Two of .* Row 3: “Seconds” must .* empty\.$"):
        Quiz.questions.read(text)
    assert len(Quiz.questions.read(Quiz.questions.example()).items) == 2


def test_a_restored_match_goes_on_and_its_replay_shows_the_screen_and_no_phone():
    catalog = Catalog()
    catalog.add(scene_mode(LoadedGame(Quiz)))
    harness = LobbyHarness("quiz", catalog=catalog, public=True, length=1)
    ann = harness.join("Annabel")
    harness.start()
    harness.run_until(lambda: harness.game.simulation.game.phase == "asking")
    question = harness.game.simulation.game.question
    right = question.answers[question.right]
    button = next(
        it
        for it in harness.game.simulation.graph.walk()
        if vars(it).get("text") == right and it.on_click
    )
    harness.restore()
    ann.send(commands.Act({"do": "click", "node": button.id}))
    harness.run_until(lambda: harness.scorecards)
    assert [each.score for each in harness.scorecards[0].results] == [1000]
    assert harness.scorecards[0].download is None

    view, texts = catalog.view("scene", ann.rules), set()
    for kind, _, payload in read_replay(harness.replay({ann.id: "Renamed"})):
        if kind:
            view.apply(payload, kind == 2)
            texts.update(view.texts)
    assert {question.text, *question.answers, "Final scores", "Renamed"} <= texts
    assert not any("Right!" in each for each in texts)
    assert not harness.core.match.loose_names()


def test_nobody_chats_while_a_question_is_open():
    driver, _, ann, bob = begun("Ann", "Bob")
    assert not ann.say("it is Yay")
    until(driver, "asking")
    ann.click("Yay")
    assert not ann.say("it is Yay")
    bob.click("Nay")
    until(driver, "revealed")
    assert ann.say("told you")
