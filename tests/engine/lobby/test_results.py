"""After a match: how long its results stay, and who is on them and on tonight's score."""

from engine.lobby import Lobby, Person, commands, timeouts
from engine.lobby.clock import SECOND
from engine.lobby.core import RESULTS_WAIT_FOR_HOST
from tests.engine.lobby.test_hosting import party, take_the_orb
from tests.support.lobby import LobbyHarness
from tests.support.refusals import refused


def play(harness, *scorers):
    harness.start()
    for each in scorers:
        take_the_orb(harness, each)
    harness.apply(commands.End())
    harness.show()


def tonight(client):
    return [(row["name"], row["points"], row["place"]) for row in client.lobby["evening"]]


def test_results_stay_until_the_host_goes_on_while_people_come_rename_and_go():
    harness, ada, bob = party("Ada", "Bob")
    play(harness, ada)
    harness.skip(60)
    cy = harness.join("Cy")
    cy.send(commands.Rename(Person("Cyril")))
    bob.leave()
    harness.restore()
    assert (cy.lobby["phase"], ada.players[cy.id]["name"]) == ("FINISHED", "Cyril")
    assert [row["name"] for row in cy.lobby["results"]["standings"]] == ["Ada", "Bob"]
    with refused("NOT_HOST"):
        cy.send(commands.Continue())
    for _ in range(2):
        ada.send(commands.Continue())
    harness.show()
    assert (cy.lobby["phase"], cy.lobby["startsIn"], cy.lobby["match"]) == ("WAITING", None, 2)


def test_results_that_stay_are_not_saved_again_and_again():
    harness, ada = party("Ada")
    play(harness, ada)
    saved = harness.lobby.checkpoint()
    harness.skip(5)
    assert harness.lobby.checkpoint() == saved


def test_a_stand_in_goes_on_from_the_results_of_a_host_who_has_gone():
    harness, ada, bob = party("Ada", "Bob")
    play(harness, ada)
    ada.drop()
    harness.skip(RESULTS_WAIT_FOR_HOST / SECOND + 1)
    assert (bob.lobby["phase"], bob.lobby["host"]) == ("FINISHED", bob.id)


def test_results_end_by_themselves_once_the_big_screen_has_been_closed_for_a_while():
    harness = LobbyHarness()
    screen, ada = harness.watch(hosting=True), harness.join("Ada")
    play(harness, ada)
    screen.drop()
    harness.skip(RESULTS_WAIT_FOR_HOST / SECOND - 1)
    assert ada.lobby["phase"] == "FINISHED"
    harness.skip(2)
    assert (ada.lobby["phase"], ada.lobby["host"]) == ("WAITING", screen.id)


def test_someone_who_left_gives_up_their_name_on_tonights_score():
    harness, ada, bob = party("Ada", "Bob")
    play(harness, bob)
    bob.leave()
    harness.join("bob", identity="another person")
    play(harness)
    assert sorted(tonight(ada)) == [("Ada", 2, 2), ("Bob 2", 2, 1), ("bob", 1, 3)]


def test_a_kicked_leader_is_last_and_is_off_tonights_score_until_let_back():
    harness, ada, bob = party("Ada", "Bob")
    play(harness, bob)
    harness.start()
    for each in bob, bob, ada:
        take_the_orb(harness, each)
    harness.apply(commands.Kick(bob.id))
    assert harness.watch().heard("state")[0]["leavers"] == [
        {"id": bob.id, "name": "Bob", "kicked": True}
    ]
    harness.apply(commands.End())
    harness.show()
    rows = [(it.name, it.place, it.won) for it in harness.scorecards[-1].results]
    assert rows == [("Ada", 1, True), ("Bob", 2, False)]
    assert tonight(ada) == [("Ada", 2, 1)]
    harness.apply(commands.Unkick(bob.id))
    harness.show()
    assert sorted(tonight(ada)) == [("Ada", 2, 1), ("Bob", 2, 1)]


def test_everyone_who_has_a_seat_finds_their_row_however_many_left():
    harness = LobbyHarness(maxPlayers=250, orbCount=1000)
    people = [harness.join(f"Pupil {number}") for number in range(3)]
    harness.start()
    for number in range(250):
        token = f"visitor {number}"
        person = Person(token, token)
        racer = harness.game.racers[harness.apply(commands.Join(person), token).player]
        racer.score = 1
        harness.apply(commands.Leave(), token)
    harness.apply(commands.End())
    harness.show()
    for rows in people[0].lobby["results"]["standings"], people[0].lobby["evening"]:
        assert [row["name"] for row in rows[250:]] == ["Pupil 0", "Pupil 1", "Pupil 2"]


def test_the_notice_of_an_interrupted_match_names_its_page():
    harness, ada = party("Ada")
    harness.start()
    old = harness.lobby
    harness.lobby = Lobby.salvage(old.checkpoint(), old.now, harness.catalog, old.fallback())
    (notice,) = ada.resume().heard("notice")
    assert (notice["kind"], notice["match"]) == ("interrupted", old.match_key)


def test_the_absent_are_looked_at_only_when_a_deadline_is_due(monkeypatch):
    harness, _, *others = party("Ada", "Bob", "Cy")
    for each in others:
        each.drop()
    harness.skip(timeouts.BRIEF / SECOND + 1)
    looked_at, real = [], timeouts._expires_at
    monkeypatch.setattr(timeouts, "_expires_at", lambda *it: looked_at.append(it) or real(*it))
    harness.skip(60)
    assert not looked_at
    harness.skip(timeouts.PRIVATE_GRACE / SECOND)
    assert len(harness.core.roster.players) == 1


def test_renames_in_a_lobby_of_250_do_not_send_its_results_again_each_time():
    harness = LobbyHarness(maxPlayers=250)
    ada, tokens = harness.join("Ada"), [f"Pupil {number}" for number in range(249)]
    for token in tokens:
        harness.apply(commands.Join(Person(token, token)), token)
    play(harness)
    ada.events.clear()
    for token in tokens[:20]:
        harness.apply(commands.Rename(Person(f"New {token}")), token)
        harness.skip(0.25)
    assert len(ada.heard("roster")) >= 10
    assert len(ada.heard("lobby")) <= 1
    harness.skip(10)
    assert "New Pupil 19" in [row["name"] for row in ada.lobby["evening"]]


def test_a_result_has_the_look_that_the_lobby_gave_even_if_its_player_has_left():
    harness, _, bob = party("Ada", "Bob")
    looks = {each["name"]: each["look"] for each in bob.players.values()}
    harness.start()
    bob.leave()
    harness.restore()
    harness.apply(commands.End())
    assert {it.name: it.look for it in harness.scorecards[-1].results} == looks
    assert looks["Ada"] != looks["Bob"]
