from engine import hosting
from engine.plan import Plan
from tests.support.refusals import refused
from tests.support.table import Table


def party(*names, **settings):
    table = Table(**settings)
    return table, *(table.join(name) for name in names)


def test_the_first_in_is_host_and_nobody_is_in_public():
    table, ada, bob = party("Ada", "Bob")
    hosting.check_host(table.lobby, ada.member)
    with refused("NOT_HOST"):
        hosting.check_host(table.lobby, bob.member)
    table, ada = party("Ada", public=True)
    with refused("NOT_HOST"):
        hosting.check_host(table.lobby, ada.member)


def test_the_longest_seated_player_takes_over_from_a_host_who_leaves():
    table, ada = party("Ada")
    watcher = table.watch()
    bob, cy = table.join("Bob"), table.join("Cy")
    ada.leave()
    table.show()
    assert cy.lobby["host"] == watcher.lobby["host"] == bob.id


def test_a_seated_host_whose_phone_stays_locked_is_replaced_but_keeps_the_seat():
    table, ada, bob = party("Ada", "Bob")
    ada.drop()
    table.skip(29)
    assert bob.lobby["host"] == ada.id
    table.skip(1)
    assert bob.lobby["host"] == bob.id
    assert ada.id in bob.players


def test_a_teacher_hosts_without_a_seat_and_is_still_host_after_sleeping():
    table = Table(maxPlayers=30)
    teacher = table.watch("Teacher", hosting=True)
    pupils = [table.join(f"Pupil {number}") for number in range(30)]
    teacher.drop()
    table.skip(45 * 60)
    assert teacher.resume().lobby["host"] == pupils[0].lobby["host"] == teacher.id
    assert len(pupils[0].players) == 30


def test_a_teacher_who_closed_the_tab_gets_the_lobby_back_by_watching_it():
    table = Table()
    teacher = table.watch("Teacher", hosting=True)
    table.join("Pupil")
    hosting.set_options(table.lobby, locked=True, generated_names=None)
    teacher.drop()
    with refused("LOBBY_LOCKED"):
        table.watch("Stranger")
    assert table.watch("Teacher").id == teacher.id


def test_a_kicked_player_stays_out_by_every_door_until_it_is_undone():
    table, ada, bob = party("Ada", "Bob")
    hosting.kick(table.lobby, bob.id)
    table.run(0.1)
    assert bob.unseated == "KICKED"
    assert ada.lobby["kicked"] == [{"id": bob.id, "name": "Bob"}]
    for door in (table.join, table.watch):
        with refused("KICKED"):
            door("Not Bob", identity="identity of Bob")
    with refused("KICKED"):
        bob.resume()
    hosting.unkick(table.lobby, bob.id)
    assert table.join("Bob").lobby["kicked"] == []


def test_a_spectator_can_be_kicked():
    table, ada = party("Ada")
    watcher = table.watch()
    table.run(0.1)
    hosting.kick(table.lobby, ada.lobby["watchers"][0]["id"])
    table.show()
    assert watcher.unseated == "KICKED"


def test_a_lock_keeps_newcomers_out_but_not_those_who_resume():
    table, _, bob = party("Ada", "Bob")
    hosting.set_options(table.lobby, locked=True, generated_names=None)
    bob.drop()
    assert bob.resume().lobby["locked"]
    for door in (table.join, table.watch):
        with refused("LOBBY_LOCKED"):
            door("Cy")
    assert table.watch("Admin", staff=True).lobby["locked"]


def test_generated_names_replace_typed_ones_until_they_are_switched_off():
    table, ada, _ = party("Ada", "Rude")
    hosting.set_options(table.lobby, locked=None, generated_names=True)
    late = table.join("Rude")
    names = {player["name"] for player in late.players.values()}
    assert len(names - {"Ada", "Rude"}) == 3
    hosting.set_options(table.lobby, locked=None, generated_names=False)
    table.run(0.1)
    assert [player["name"] for player in ada.players.values()] == ["Ada", "Rude", "Rude 2"]


def test_a_new_game_keeps_everyone_and_grows_to_seat_them():
    table, ada, *_ = party(*(f"Player {n}" for n in range(12)), maxPlayers=12, bots=20)
    with refused("LOBBY_FULL", "5 seats for the 12"):
        hosting.configure(table.lobby, Plan(mode="race", chosen={"maxPlayers": 5}))
    hosting.configure(table.lobby, Plan(mode="race", chosen={"speed": 100}))
    table.show()
    assert (ada.rules["maxPlayers"], ada.rules["speed"], len(ada.view.players)) == (12, 100, 12)
    table.start()
    with refused("GAME_NOT_ACTIVE"):
        hosting.configure(table.lobby, Plan(mode="race"))


def test_the_evening_adds_up_over_matches():
    table, ada, bob = party("Ada", "Bob", orbCount=1)
    for winner in (bob, bob, ada):
        table.start()
        take_the_orb(table, winner)
    assert ada.lobby["evening"] == [
        {"name": "Bob", "wins": 2, "points": 5},
        {"name": "Ada", "wins": 1, "points": 4},
    ]


def test_a_match_needs_a_player():
    table = Table()
    table.watch(hosting=True)
    with refused("NOT_ENOUGH_PLAYERS"):
        hosting.start(table.lobby)


def take_the_orb(table, screen):
    racer, orb = table.game.racers[screen.id], next(iter(table.game.remaining.values()))
    racer.x, racer.y = orb.x, orb.y
    table.step()


def test_the_evening_counts_someone_once_through_rejoins_and_shows_todays_names():
    table, ada, bob = party("Ada", "Rude", orbCount=1)
    for _ in range(2):
        table.start()
        for _ in range(3):
            bob.leave()
            bob = table.join("Rude")
        take_the_orb(table, ada)
    assert [(row["name"], row["points"]) for row in ada.lobby["evening"]] == [
        ("Ada", 4),
        ("Rude", 2),
    ]
    hosting.set_options(table.lobby, locked=None, generated_names=True)
    table.show()
    assert "Rude" not in str(ada.lobby)


def test_a_kicked_leader_keeps_the_score_but_not_the_win():
    table, ada, bob = party("Ada", "Bob", orbCount=3)
    table.start()
    take_the_orb(table, bob)
    take_the_orb(table, bob)
    hosting.kick(table.lobby, bob.id)
    take_the_orb(table, ada)
    first = table.reports[0].results[0]
    assert (first.name, first.score, first.won) == ("Bob", 2, False)


def test_a_pinned_lobby_unlocks_when_its_last_host_leaves():
    table, ada = party("Ada", pinned=True)
    hosting.set_options(table.lobby, locked=True, generated_names=None)
    ada.leave()
    assert not table.join("Bob").lobby["locked"]
