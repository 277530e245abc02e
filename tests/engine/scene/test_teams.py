"""Teams: who is in which, what they are sent, and their result."""

from collections import Counter
from random import Random

import pytest

from engine.catalog import Catalog
from engine.lobby import MatchConfig, commands
from engine.scene import Driver, Team, Text, phrase
from engine.scene.modes import scene_mode
from engine.scene.players import LOOK_COLORS
from engine.scene.runtime.loaded import LoadedGame
from tests.engine.scene.blank import blank, started
from tests.engine.scene.test_lobby import playing
from tests.support.lobby import LobbyHarness

RED, BLUE = TEAMS = (Team("Red"), Team("Blue"))


def teams_of(client):
    return {each["name"]: each.get("team") for each in client.players.values()}


def test_members_take_their_teams_place_whatever_they_scored():
    harness = playing(blank(teams=TEAMS))
    ann, *_ = [harness.join(name) for name in ("Ann", "Bob", "Cy")]
    harness.start()
    game = harness.game.simulation.game
    game.teams[0].score, game.teams[1].score = 2, 1
    game.finish(dict(zip(game.players, (1, 9, 3), strict=True)))
    harness.step()
    results = ann.lobby["results"]
    assert [(it["name"], it["team"], it["place"], "won" in it) for it in results["standings"]] == [
        ("Cy", 1, 1, True),
        ("Ann", 1, 1, True),
        ("Bob", 2, 2, False),
    ]
    assert [(it["name"], it["score"]) for it in results["teams"]] == [("Red", 2), ("Blue", 1)]


@pytest.mark.parametrize("bots", [None, 8])
def test_teams_stay_even_as_people_and_bots_come_and_go(bots):
    kind = blank(teams=(*TEAMS, Team("Tan")), bots=11, max_players=12)
    kind.on_bot_tick = lambda game, bot: None
    driver, rng = Driver(kind, bots=bots), Random(1)
    seats = [driver.join("Ann")]
    driver.start()
    for turn in range(60):
        if len(seats) == 1 or (len(seats) < 4 and rng.random() < 0.5):
            seats.append(driver.join(f"Player {turn}"))
        else:
            seats.pop(rng.randrange(len(seats))).leave()
        sizes = Counter(each.team for each in driver.game.players)
        assert [len(team.players) for team in driver.game.teams] == [sizes[it] for it in kind.teams]
        assert max(sizes.values()) - min(sizes.values()) <= 1
        assert sizes.total() == (12 if bots is None else len(seats) + 8)
    driver.check_repeatable()


def test_a_newcomer_joins_the_team_that_is_behind():
    driver, game, *_ = started("Ann", "Bob", teams=TEAMS)
    game.teams[0].score = 1
    assert driver.join("Cy").player.team == BLUE


def test_leaving_and_coming_back_does_not_change_sides():
    harness = playing(blank(teams=TEAMS))
    ann, bob, _ = [harness.join(name) for name in ("Ann", "Bob", "Cy")]
    harness.start()
    bob.leave()
    ann.leave()
    assert teams_of(harness.join("Ann")) == {"Cy": 1, "Ann": 1}


def test_teams_last_into_the_next_match_are_evened_out_and_end_with_the_game():
    harness = playing(blank(teams=TEAMS))
    ann, bob, _, di, _ = [harness.join(name) for name in ("Ann", "Bob", "Cy", "Di", "Ed")]
    harness.start()
    bob.leave()
    di.leave()
    harness.apply(commands.End())
    harness.start()
    assert teams_of(ann) == {"Ann": 1, "Cy": 1, "Ed": 2}
    assert ann.rules["teamList"] == [{"name": "Red", "look": 6}, {"name": "Blue", "look": 5}]
    harness.apply(commands.End())
    harness.apply(commands.Configure(MatchConfig(mode="race")))
    harness.show()
    assert set(teams_of(ann).values()) == {None}


def test_in_public_someone_who_has_left_does_not_win_with_their_team():
    catalog = Catalog()
    catalog.add(scene_mode(LoadedGame(blank(teams=TEAMS))))
    harness = LobbyHarness("blank", public=True, catalog=catalog)
    ann, *_ = [harness.join(name) for name in ("Ann", "Bob", "Cy")]
    harness.start()
    ann.leave()
    harness.game.simulation.teams[0].score = 1
    harness.apply(commands.End())
    assert [each.name for each in harness.scorecards[0].results if each.won] == ["Cy"]


def test_a_team_as_an_audience_follows_its_members_and_reaches_no_spectator():
    driver, game, ann, bob = started("Ann", "Bob", teams=TEAMS)
    red = game.teams[0]
    plan = game.root.add(Text("plan", 50, 50, audience=red))
    plan.add(Text("for Ann", 50, 60, audience=ann.player))
    game.root.add(Text("not for Red", 50, 70)).hide_for(red)
    cy, spectator = driver.join("Cy"), driver.watch()
    seen = [each.texts for each in (ann, bob, cy, spectator)]
    assert seen == [["plan", "for Ann"], ["not for Red"], ["plan"], []]
    plan.hide_for(cy.player)
    driver.flush()
    assert (ann.sees("plan"), cy.sees("plan")) == (True, False)


def test_each_team_has_a_look_of_its_own_that_suits_its_name_or_colour():
    teams = Team("Lions"), Team("Red team"), Team("Tigers", "#ff0000"), Team("Blue")
    _, game, ann = started("Ann", teams=teams)
    lions, red, tigers, blue = game.teams
    assert (red.color, blue.color, tigers.color) == (
        LOOK_COLORS[6],
        LOOK_COLORS[5],
        (255, 0, 0, 255),
    )
    assert len({each.look for each in (lions, red, tigers, blue)}) == 4
    assert ann.player.color == lions.color


def test_changing_what_orbgame_keeps_raises_on_that_line():
    _, game, ann = started("Ann", teams=TEAMS)
    with pytest.raises(AttributeError, match="Orbgame sets 'team'"):
        ann.player.team = game.teams[1]
    with pytest.raises(AttributeError, match=r"self\.teams"):
        RED.score += 1
    with pytest.raises(AttributeError, match="Did you mean 'color'"):
        ann.player.team.colour = "red"


def test_in_a_text_a_team_is_its_name_marked_for_translation():
    assert f"{Team('Red')}" == f"{phrase('Red')}" != "Red"
