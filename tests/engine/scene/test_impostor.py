import pytest

from engine.content import BadContent
from engine.lobby.replay import read_replay
from engine.scene import Driver
from engine.scene.games import impostor
from tests.engine.scene.test_lobby import playing

WEATHER = ("Weather", "Rain", "Snow", "Fog", "Wind", "Hail", "Frost")


@pytest.fixture
def party():
    """A driver, the impostor's seat, and the others'."""
    with Driver(impostor.Impostor, rounds=2) as driver:
        seats = [driver.join(name) for name in ("Ann", "Bob", "Cy", "Di")]
        driver.start()
        seats.sort(key=lambda seat: seat.player is not driver.game.impostor)
        yield driver, *seats


def give_clues(seats):
    for seat in seats:
        seat.type(f"clue of {seat.player.name}")


def test_the_word_and_the_impostor_are_secrets_and_only_the_impostor_reads_ahead(party):
    driver, faker, one, two, _ = party
    spectator = driver.watch()
    one.type("warm")
    screens = faker, one, two, spectator
    assert [screen.texts.count(driver.game.word) for screen in screens] == [1, 2, 2, 1]
    assert [screen.sees("the impostor") for screen in screens] == [True, False, False, False]
    assert [screen.sees("warm") for screen in screens] == [True, True, False, False]


def test_any_word_on_the_board_is_refused_as_a_clue(party):
    driver, faker, *_ = party
    for word in driver.game.words:
        faker.type(f" {word.upper()} ")
    assert faker.sees("No words from the board")
    assert faker.player in driver.game.waiting


@pytest.mark.parametrize(("right", "points"), [(True, impostor.GUESS_POINTS), (False, 0)])
def test_a_caught_impostor_gets_one_guess(party, right, points):
    driver, *seats = party
    faker, *others = seats
    give_clues(seats)
    faker.click(faker.player.name)  # a vote for oneself is no vote
    faker.click(others[0].player.name)
    for seat in others:
        seat.click(faker.player.name)
    faker.click(next(word for word in driver.game.words if (word == driver.game.word) == right))
    assert [seat.player.score for seat in seats] == [points, 2, 2, 2]
    driver.advance(impostor.REVEAL_SECONDS)
    assert faker.sees("Round 2 of 2")


def test_a_tied_vote_lets_the_impostor_go_and_a_vote_counts_once(party):
    _, *seats = party
    faker, one, two, three = seats
    give_clues(seats)
    for voter, suspect in (one, faker), (one, two), (two, faker), (three, one), (faker, one):
        voter.click(suspect.player.name)
    assert [seat.player.score for seat in seats] == [impostor.ESCAPE_POINTS, 2, 2, 0]


def test_a_vote_shows_only_to_its_voter_until_all_are_counted(party):
    driver, *seats = party
    faker, one, two, _ = seats
    television = driver.big_screen()
    give_clues(seats)
    assert television.sees(f"clue of {faker.player.name}")
    before = two.texts
    one.click(faker.player.name)
    assert [
        node.words["who"] for node in one.nodes if getattr(node, "fields", {}).get("state")
    ] == [faker.player.name]
    assert two.texts == before


def test_the_host_can_go_on_to_the_next_round(party):
    driver, *seats = party
    television = driver.big_screen()
    driver.advance(2 * driver.game.settings.seconds)
    assert not any(seat.sees("Next") for seat in seats)
    television.click("Next")
    driver.advance(impostor.REVEAL_SECONDS)
    assert television.sees("Round 2 of 2")
    assert not television.sees("Next")


def test_a_round_ends_if_the_impostor_leaves_and_the_match_if_too_few_remain(party):
    driver, faker, one, two, _ = party
    faker.leave()
    assert one.sees("was the impostor, and fled")
    two.leave()
    assert driver.game.finished


def test_a_latecomer_waits_for_the_next_round_and_silence_cannot_stall_the_match(party):
    driver, *_ = party
    late = driver.join("Ed")
    assert late.texts.count(driver.game.word) == 1
    with pytest.raises(LookupError):
        late.type("too soon")
    driver.advance(2 * driver.game.settings.seconds + impostor.REVEAL_SECONDS)
    late.type("in time")
    driver.advance(600)
    assert driver.game.finished


def test_phones_name_those_who_are_awaited_only_once_they_are_few(party):
    _, faker, one, *others = party
    assert not one.sees("Waiting for")
    one.type("first")
    assert all(one.sees(seat.player.name) for seat in (faker, *others))


def test_chat_is_for_the_vote_without_the_boards_words_and_for_after_the_round(party):
    driver, *seats = party
    (faker, one, *_), game = seats, driver.game
    assert not one.say("my clue is warm")
    give_clues(seats)
    assert not any(one.say(f"it is the {word.lower()}!") for word in game.words)
    assert (one.sees("No words from the board"), faker.sees("No words")) == (True, False)
    assert one.say("that clue is suspicious")
    driver.advance(4)
    assert not one.sees("No words from the board")
    faker.click(one.player.name)
    for seat in seats[1:]:
        seat.click(faker.player.name)
    assert not one.say("it barks")
    faker.click(game.words[0])
    assert one.say(game.word)


def test_a_hosts_one_topic_lasts_a_whole_match_and_twin_words_are_refused():
    with Driver(impostor.Impostor, topics=[WEATHER], rounds=2, seconds=10) as driver:
        ann, *_ = map(driver.join, ("Ann", "Bob", "Cy"))
        driver.start()
        driver.advance(20 + impostor.REVEAL_SECONDS)
        assert ann.sees("Round 2 of 2 · Weather")
        assert driver.game.word in WEATHER[1:]
    with pytest.raises(BadContent, match="Row 2: Two of the words are the same"):
        impostor.Impostor.topics.checked([(*WEATHER, "rain")])


def test_a_restored_match_goes_on_and_its_replay_has_the_screen_and_no_phone():
    harness = playing(impostor.Impostor, rounds=1, seconds=10)
    ann, *_ = clients = [harness.join(name) for name in ("Annabel", "Robert", "Cyrus")]
    harness.start()
    before = [client.view.texts for client in clients]
    harness.restore()
    harness.step()
    assert [client.view.texts for client in clients] == before
    (field,) = (it.id for it in ann.view.nodes if getattr(it, "kind", "") == "field")
    ann.act(do="type", node=field, text="pebble")
    harness.run_until(lambda: harness.scorecards)

    view, texts = harness.catalog.view("scene", ann.rules), set()
    for kind, _, payload in read_replay(harness.replay({ann.id: "Renamed"})):
        if kind:
            view.apply(payload, kind == 2)
            texts.update(view.texts)
    assert {"pebble", "Renamed", "The secret word was"} <= texts
    assert not {"You are the impostor", "The secret word is", "Your clue: pebble"} & texts
    assert not harness.core.match.loose_names()
