import pytest

from engine.lobby import MatchConfig, commands
from engine.lobby.clock import MINUTE
from tests.support.lobby import LobbyHarness
from tests.support.refusals import refused


def party(*names, **settings):
    harness = LobbyHarness(**settings)
    return harness, *(harness.join(name) for name in names)


def test_the_first_in_is_host_and_nobody_is_in_public():
    _, ada, bob = party("Ada", "Bob")
    ada.send(commands.Options())
    with refused("NOT_HOST"):
        bob.send(commands.Options())
    _, ada = party("Ada", public=True)
    with refused("NOT_HOST"):
        ada.send(commands.Options())


def test_the_longest_seated_player_takes_over_from_a_host_who_leaves():
    harness, ada = party("Ada")
    spectator = harness.watch()
    bob, cy = harness.join("Bob"), harness.join("Cy")
    ada.leave()
    harness.show()
    assert cy.lobby["host"] == spectator.lobby["host"] == bob.id


def test_someone_stands_in_while_the_owner_is_away_and_the_powers_return():
    harness, ada, bob = party("Ada", "Bob")
    ada.drop()
    harness.skip(29)
    assert bob.lobby["host"] == ada.id
    harness.skip(2)
    assert (bob.lobby["host"], bob.lobby["owner"]) == (bob.id, ada.id)
    bob.send(commands.Options(locked=True))
    assert harness.join("Ada").lobby["host"] == bob.lobby["host"] == ada.id


def test_someone_stands_in_for_an_idle_owner_whose_own_commands_still_work():
    harness, ada, bob, cy = party("Ada", "Bob", "Cy")
    harness.skip(200)
    assert bob.lobby["host"] == ada.id  # nobody else is there either
    cy.steer(1, 0)
    harness.skip(1)
    assert bob.lobby["host"] == cy.id
    ada.send(commands.Start())
    harness.show()
    assert (bob.lobby["host"], bob.lobby["startsIn"]) == (ada.id, 3)


def test_an_idle_player_who_is_there_stands_in_for_a_host_who_is_not():
    harness, ada, bob = party("Ada", "Bob")
    harness.skip(200)
    ada.drop()
    harness.skip(1)
    assert bob.lobby["host"] == bob.id


def test_a_stand_in_cannot_remove_the_owner_take_the_lobby_or_show_typed_names():
    harness, ada, bob = party("Ada", "Bob")
    ada.send(commands.Options(generated_names=True))
    ada.drop()
    harness.skip(31)
    for command in commands.Kick(1), commands.HandOver(2), commands.Options(generated_names=False):
        with refused("NOT_HOST", "owner"):
            bob.send(command)
    bob.send(commands.Start())


def test_a_creator_who_left_owns_the_lobby_again_unless_they_handed_it_over():
    harness, ada, bob = party("Ada", "Bob")
    ada.send(commands.Options(locked=True))
    ada.leave()
    ada = harness.join("Ada")
    assert ada.lobby["owner"] == ada.id
    ada.send(commands.Options(locked=False))
    ada.send(commands.HandOver(bob.id))
    ada.leave()
    assert harness.join("Ada").lobby["owner"] == bob.lobby["host"] == bob.id


def test_a_lobby_is_handed_only_to_a_person_who_is_there():
    harness, ada, bob = party("Ada", "Bob", bots=3)
    bob.drop()
    harness.skip(10)
    bot = next(each for each in ada.players.values() if each.get("bot"))
    for nobody in bob.id, bot["id"], 99:
        with refused("PLAYER_NOT_FOUND"):
            ada.send(commands.HandOver(nobody))


def test_a_big_screen_is_never_idle_and_has_its_powers_back_after_sleeping():
    harness = LobbyHarness(maxPlayers=30)
    teacher = harness.watch("Teacher", hosting=True)
    pupils = [harness.join(f"Pupil {number}") for number in range(30)]

    def host_after(minutes):
        harness.core.now += minutes * MINUTE
        pupils[0].steer(1, 0)
        harness.skip(1)
        return pupils[0].lobby["host"]

    assert host_after(10) == teacher.id
    teacher.drop()
    assert [host_after(2), host_after(45)] == [teacher.id, pupils[0].id]
    assert teacher.resume().lobby["host"] == pupils[0].lobby["host"] == teacher.id


@pytest.mark.parametrize("watching", [False, True])
def test_a_big_screen_that_is_reopened_by_link_or_code_is_the_big_screen_again(watching):
    harness = LobbyHarness()
    teacher = harness.watch("Teacher", hosting=True)
    harness.join("Pupil")
    teacher.send(commands.Options(locked=True))
    teacher.drop()
    with refused("LOBBY_LOCKED"):
        harness.watch("Stranger")
    back = harness.join("Teacher", watching=watching)
    assert (back.id, back.member.watching, back.lobby["host"]) == (teacher.id, True, teacher.id)


@pytest.mark.parametrize("watching", [False, True])
def test_an_account_that_disowned_the_guest_at_a_big_screen_has_the_big_screen(watching):
    harness = LobbyHarness()
    harness.watch("Guest", hosting=True, browser="laptop").drop()
    screen = harness.join("Teacher", browser="laptop", account=True, watching=watching)
    assert screen.lobby["watchers"] == [{"id": screen.lobby["owner"], "name": "Teacher"}]


def test_the_owners_phone_does_not_become_their_sleeping_big_screen():
    harness = LobbyHarness()
    harness.watch("Teacher", hosting=True).drop()
    assert not harness.join("Teacher", browser="phone").member.watching


def test_a_kicked_player_stays_out_by_every_door_until_it_is_undone():
    harness, ada, bob = party("Ada", "Bob")
    harness.apply(commands.Kick(bob.id))
    harness.run(0.1)
    assert bob.unseated == "KICKED"
    assert ada.lobby["kicked"] == [{"id": bob.id, "name": "Bob"}]
    for door in (harness.join, harness.watch):
        with refused("KICKED"):
            door("Not Bob", identity="identity of Bob")
    with refused("KICKED"):
        bob.resume()
    harness.apply(commands.Unkick(bob.id))
    assert harness.join("Bob").lobby["kicked"] == []


def test_a_spectator_can_be_kicked():
    harness, ada = party("Ada")
    spectator = harness.watch()
    harness.run(0.1)
    harness.apply(commands.Kick(ada.lobby["watchers"][0]["id"]))
    harness.show()
    assert spectator.unseated == "KICKED"


def test_a_lock_keeps_newcomers_out_but_not_those_who_resume():
    harness, _, bob = party("Ada", "Bob")
    harness.apply(commands.Options(locked=True))
    bob.drop()
    assert bob.resume().lobby["locked"]
    for door in (harness.join, harness.watch):
        with refused("LOBBY_LOCKED"):
            door("Cy")
    assert harness.watch("Admin", staff=True).lobby["locked"]


def test_generated_names_replace_typed_ones_until_they_are_switched_off():
    harness, ada, _ = party("Ada", "Rude")
    harness.apply(commands.Options(generated_names=True))
    late = harness.join("Rude")
    names = {player["name"] for player in late.players.values()}
    assert len(names - {"Ada", "Rude"}) == 3
    harness.apply(commands.Options(generated_names=False))
    harness.run(0.1)
    assert [player["name"] for player in ada.players.values()] == ["Ada", "Rude", "Rude 2"]


def test_a_new_game_keeps_everyone_and_grows_to_seat_them():
    harness, ada, *_ = party(*(f"Player {n}" for n in range(12)), maxPlayers=12, bots=20)
    harness.apply(commands.Configure(MatchConfig(mode="race", chosen={"speed": 100})))
    harness.show()
    assert (ada.rules["maxPlayers"], ada.rules["speed"], len(ada.view.players)) == (12, 100, 12)
    harness.start()
    with refused("GAME_NOT_ACTIVE"):
        harness.apply(commands.Configure(MatchConfig(mode="race")))


def test_everyone_is_told_when_a_change_stops_the_countdown():
    harness, ada, bob = party("Ada", "Bob")
    for commands_before, notices in ([], 0), ([commands.Start()], 1):
        for command in [*commands_before, commands.Configure(MatchConfig(mode="race"))]:
            ada.send(command)
        harness.show()
        assert [each["kind"] for each in bob.heard("notice")] == ["countdown"] * notices
    assert bob.lobby["startsIn"] is None


def test_a_lobby_has_its_presets_title_or_else_its_modes():
    harness, ada = party("Ada")
    assert ada.lobby["title"] == "Orb race"
    ada.send(commands.Configure(MatchConfig(mode="race", title="Sprint")))
    harness.restore()
    assert ada.resume().lobby["title"] == "Sprint"


def test_the_evening_adds_up_over_matches():
    harness, ada, bob = party("Ada", "Bob", orbCount=1)
    for winner in (bob, bob, ada):
        harness.start()
        take_the_orb(harness, winner)
    assert ada.lobby["evening"] == [
        {"name": "Bob", "wins": 2, "points": 5, "place": 1},
        {"name": "Ada", "wins": 1, "points": 4, "place": 2},
    ]


def test_a_match_needs_a_player():
    harness = LobbyHarness()
    harness.watch(hosting=True)
    with refused("NOT_ENOUGH_PLAYERS"):
        harness.apply(commands.Start())


def take_the_orb(harness, client):
    racer, orb = harness.game.racers[client.id], next(iter(harness.game.remaining.values()))
    racer.x, racer.y = orb.x, orb.y
    harness.step()


def test_the_evening_counts_someone_once_through_rejoins_and_shows_todays_names():
    harness, ada, bob = party("Ada", "Rude", orbCount=1)
    for _ in range(2):
        harness.start()
        for _ in range(3):
            bob.leave()
            bob = harness.join("Rude")
        take_the_orb(harness, ada)
    assert [(row["name"], row["points"]) for row in ada.lobby["evening"]] == [
        ("Ada", 4),
        ("Rude", 2),
    ]
    harness.apply(commands.Options(generated_names=True))
    harness.show()
    assert "Rude" not in str(ada.lobby)


def test_a_pinned_lobby_unlocks_when_its_last_host_leaves():
    harness, ada = party("Ada", pinned=True)
    harness.apply(commands.Options(locked=True))
    ada.leave()
    assert not harness.join("Bob").lobby["locked"]
