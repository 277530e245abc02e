import inspect

import pytest

from engine.scene import Driver
from engine.scene.games import tanks
from engine.scene.games.tanks import HEALTH, RELOAD, Tanks

LANE = 55  # the row along the top wall, which has nothing solid in it


def tank_of(driver, seat):
    return driver.game.tanks[seat.player]


def face_off(driver, *seats):
    """Stand them in a row, once their shields are down."""
    driver.advance(tanks.RESPAWN_SECONDS + tanks.SHIELD_SECONDS)
    for place, seat in enumerate(seats):
        tank_of(driver, seat).move_to(150 + 15 * place, LANE)
    driver.advance(0.5)


def shoot(driver, seat, times=1):
    seat.aim(0)
    for _ in range(times):
        seat.press("Fire")
        driver.advance(RELOAD + 0.1)


@pytest.fixture
def duel():
    """Tests move the tanks by hand, so its log cannot be played again."""
    driver = Driver(Tanks, bots=0, seconds=60)
    ann, bob = driver.join("Ann", saved={"best": 3}), driver.join("Bob")
    driver.start()
    return driver, ann, bob


def test_it_fits_in_200_lines():
    assert len(inspect.getsource(tanks).splitlines()) <= 200


def test_three_hits_destroy_a_tank_and_score_for_the_shooter_and_their_team(duel):
    driver, ann, bob = duel
    face_off(driver, ann, bob)
    shoot(driver, ann, HEALTH - 1)
    assert ann.sees(tank_of(driver, bob))
    assert ann.player.score == 0
    shoot(driver, ann)
    assert not ann.sees(tank_of(driver, bob))
    assert ann.sees("You destroyed Bob.")
    assert bob.sees("Ann destroyed you.")
    assert ann.recorded == {"tanks": 1, "streak": 1}
    driver.advance(60)
    assert [(it.name, it.score, it.won) for it in driver.team_results] == [
        ("Red", 1, True),
        ("Blue", 0, False),
    ]


def test_a_destroyed_tank_cannot_fire_and_comes_back_at_home_behind_a_shield(duel):
    driver, ann, bob = duel
    face_off(driver, ann, bob)
    shoot(driver, ann, HEALTH)
    bob.press("Fire")
    driver.advance(0.1)
    assert not driver.game.guns[bob.player.team].flying
    driver.advance(tanks.RESPAWN_SECONDS)
    tank = tank_of(driver, bob)
    assert tank.x > 200
    assert bob.sees(tank)
    assert not bob.sees("destroyed")
    tank.move_to(165, LANE)
    driver.advance(0.5)
    shoot(driver, ann)
    assert tank.health == HEALTH
    driver.advance(tanks.SHIELD_SECONDS)
    shoot(driver, ann)
    assert tank.health == HEALTH - 1


def test_a_shell_passes_through_a_teammate(duel):
    driver, ann, bob = duel
    cy = driver.join("Cy")
    assert cy.player.team == ann.player.team
    face_off(driver, ann, cy, bob)
    shoot(driver, ann)
    assert [tank_of(driver, it).health for it in (cy, bob)] == [HEALTH, HEALTH - 1]


def test_a_best_score_is_saved_only_once_it_is_beaten_and_a_death_ends_a_streak(duel):
    driver, ann, bob = duel
    assert ann.sees("Your best score so far is 3.")
    for number in 1, 2, 3, 4:
        if number == 3:
            face_off(driver, bob, ann)
            shoot(driver, bob, HEALTH)
        face_off(driver, ann, bob)
        shoot(driver, ann, HEALTH)
        assert ann.saved == {"best": max(number, 3)}
    assert ann.sees("4 is your best score yet!")
    assert ann.recorded == {"tanks": 4, "streak": 2}


@pytest.mark.parametrize(
    ("key", "health", "reload"), [("heart", HEALTH, RELOAD), ("bolt", 1, RELOAD / 2)]
)
def test_a_crate_holds_a_pickup_and_comes_back_without_trapping_anyone(duel, key, health, reload):
    driver, ann, _ = duel
    game, tank = driver.game, tank_of(driver, ann)
    crates, (x, y) = len(game.crates.children), game.walls.find("x")[0]
    tank.move_to(x - 15, y)
    tank.set_health(1)
    shoot(driver, ann)
    (pickup,) = game.pickups.children
    pickup.key = key
    tank.move_to(x, y)
    driver.advance(tanks.CRATE_SECONDS + 0.1)
    assert (tank.health, tank.body.reload) == (health, reload)
    assert (len(game.crates.children), game.pickups.children) == (crates, ())
    ann.steer(-1, 0)
    driver.advance(0.5)
    assert tank.x < x - 8


def test_leaving_with_a_shell_in_flight_or_while_destroyed_leaves_nothing_behind(duel):
    driver, ann, bob = duel
    driver.join("Cy")
    face_off(driver, ann, bob)
    shoot(driver, ann, HEALTH - 1)
    ann.press("Fire")
    driver.advance(0.05)
    ann.leave()
    driver.advance(0.5)
    assert bob.sees("destroyed you.")
    bob.leave()
    driver.advance(tanks.RESPAWN_SECONDS + 1)
    assert [len(side.children) for side in driver.game.sides.values()] == [1, 0]


def test_each_team_starts_on_its_own_side_and_can_reach_every_goal():
    with Driver(Tanks, bots=23) as driver:
        ann = driver.join("Ann")
        driver.start()
        game = driver.game
        sides = {(it.team.name, tank.x < game.world_size[0] / 2) for it, tank in game.tanks.items()}
        assert sides == {("Red", True), ("Blue", False)}
        assert all(any(game.path(ann.player, goal)) for goal in game.goals)


def test_a_lone_visitor_gets_an_even_match_of_bots_that_survives_a_crash():
    with Driver(Tanks, seconds=40) as driver:
        ann, spectator = driver.join("Ann"), driver.watch()
        driver.start()
        assert [len(team.players) for team in driver.game.teams] == [4, 4]
        ann.steer(1, 0.2)
        ann.hold("Fire")
        driver.advance(20)
        before = [(it.x, it.y, it.health) for it in driver.game.tanks.values()]
        driver.restart()
        assert [(it.x, it.y, it.health) for it in driver.game.tanks.values()] == before
        driver.advance(19)
        leader = max(driver.game.players, key=lambda it: it.score)
        assert spectator.rows[0] == (leader.name, leader.score)
        driver.advance(1)
        assert driver.game.finished
        assert all(team.score > 0 for team in driver.team_results)
        assert len(driver.results) == 8


def test_a_spectator_follows_a_tank_and_a_big_screen_has_them_all(duel):
    driver, *_ = duel
    spectator = driver.watch()
    driver.advance(1)
    assert [spectator.sees(it) for it in driver.game.tanks.values()] == [True, False]
    screen = driver.big_screen()
    driver.advance(0.1)
    assert all(screen.sees(it) for it in driver.game.tanks.values())
