"""What each viewer is sent."""

from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import seating
from engine.arena.settings import STEP_RATE
from engine.arena.wire import BOARD
from tests.engine.arena.oracle import check_invariants, sees, should_see
from tests.engine.arena.pit import Pit, brawl, meddle

MODES = ["arena", "arena-split", "arena-teams"]


@pytest.mark.parametrize("mode", MODES)
@settings(max_examples=5)
@given(seed=st.integers(0, 10**6))
def test_decoded_deltas_equal_what_each_viewer_should_see(mode, seed):
    pit, chance = brawl(mode, seed)
    watcher = pit.watch()
    for turn in count():
        if turn > 150 and pit.world.seats["life"].max() > 1:  # someone has died and come back
            break
        meddle(pit, chance)
        if chance.random() < 0.05:
            target = chance.choice([None, *pit.game.seats.of])
            seating.follow(pit.lobby, watcher.member, target)
        if chance.random() < 0.05:
            pit.lobby.match.refresh([watcher.id])
        pit.step(chance.choice([1, 2, 2, 3, 40]))
        check_invariants(pit.world)
        for screen in pit.screens.values():
            subject = screen.view.subject
            if screen is not watcher:
                assert subject == screen.id
            elif (target := watcher.member.target) in pit.game.seats.of:
                assert subject == target
            if subject:
                assert sees(screen.view) == should_see(pit.game, subject)


def test_a_still_picture_costs_four_bytes_however_many_orbs_it_holds():
    pit = Pit(orbCount=5000)
    (ann,) = pit.open("Ann")
    pit.run(2)
    assert len(ann.view.orbs) > 200
    assert {len(payload) for payload in ann.payloads[-30:]} == {4}


def test_the_board_is_sent_at_most_twice_a_second():
    pit, _ = brawl("arena", 1)
    (host,) = pit.screens.values()
    pit.run(1)
    host.payloads.clear()
    pit.run(5)
    assert sum(bool(payload[0] & BOARD) for payload in host.payloads) == 10


def test_nothing_beyond_the_view_changes_a_byte():
    streams = []
    for heading in (1, -1):
        pit = Pit()
        ann, bob = pit.open("Ann", "Bob")
        pit.put(ann, 1000, 1000)
        pit.put(bob, 1990, 1000)
        pit.step()
        ann.payloads.clear()
        bob.steer(0, heading)
        pit.run(1)
        streams.append(ann.payloads)
    assert streams[0] == streams[1]


def test_in_a_crowd_past_the_limit_each_still_sees_their_own_cell():
    pit = Pit(public=True, bots=1200, protection=10)
    (ann,) = pit.open("Ann")
    pit.world.cells["x"] = pit.world.cells["y"] = 3000
    for _ in range(3):
        pit.step()
        assert 1000 < len(ann.view.cells) <= 1024
        assert len(ann.view.own) == 1


def test_more_keyframes_than_one_batch_holds_all_arrive():
    pit = Pit(orbCount=10_000, viewWidth=3000, viewHeight=3000)
    screens = [pit.join(f"Player {number}") for number in range(40)]
    pit.step()
    assert sum(len(screen.payloads[-1]) for screen in screens) > 1 << 18
    assert all(sees(screen.view) == should_see(pit.game, screen.id) for screen in screens)


def test_a_public_spectator_gets_the_leaders_view_three_seconds_late():
    pit = Pit(public=True, orbCount=500)
    ann, _ = pit.open("Ann", "Bob")
    pit.put(ann, 1000, 1000, 500)
    ann.steer(1, 1)
    pit.run(5)
    pictures, watchers = [], []
    for step in range(4 * STEP_RATE):
        pit.step()
        pictures.append(sees(ann.view))
        if step % 37 == 0:  # they arrive at every stage between two whole snapshots
            watchers.append(pit.watch(f"Watcher {step}"))
        if step >= 3 * STEP_RATE:
            assert all(sees(each.view) == pictures[step - 3 * STEP_RATE] for each in watchers)


def test_no_switch_of_player_shows_a_public_spectator_the_present():
    pit = Pit(public=True)
    ann, bob, cat = pit.open("Ann", "Bob", "Cat")
    pit.put(ann, 3000, 3000, 500)
    watcher = pit.watch()
    assert watcher.view.cells == []
    pit.run(5)
    for target in (bob, cat, bob):
        before = watcher.view.subject
        seating.follow(pit.lobby, watcher.member, target.id)
        pit.lobby.match.refresh([watcher.id])
        pit.run(2.9)
        assert watcher.view.subject == before
        pit.run(0.2)
        assert watcher.view.subject == target.id
    bob.leave()
    pit.step()
    assert watcher.view.subject == ann.id


def test_following_a_bot_that_gives_up_its_seat_returns_to_the_leader():
    pit = Pit(bots=1)
    (ann,) = pit.open("Ann")
    pit.put(ann, 3000, 3000, 500)
    watcher = pit.watch()
    (bot,) = set(pit.game.seats.of) - {ann.id}
    seating.follow(pit.lobby, watcher.member, bot)
    pit.skip(5)
    assert watcher.view.subject == bot
    pit.join("Bob")
    pit.step()
    assert watcher.view.subject == ann.id


def test_spectators_of_one_player_share_one_payload():
    pit = Pit()
    pit.open("Ann", "Bob")
    watchers = {pit.watch(f"Watcher {number}").id for number in range(20)}
    pit.game.step()
    assert [set(viewers) for _, viewers in pit.game.frames()][2:] == [watchers]


def test_only_the_dead_can_spectate_and_they_can_come_back():
    pit = Pit(public=True)
    ann, bob = pit.open("Ann", "Bob")
    ann.act(do="spectate", playerId=bob.id)
    pit.run(4)
    assert ann.view.subject == ann.id
    pit.kill(ann, bob)
    ann.act(do="spectate")
    pit.run(4)
    assert (ann.view.subject, ann.view.mass) == (bob.id, 120)
    ann.act(do="play")
    pit.step()
    assert sees(ann.view) == should_see(pit.game, ann.id)
    assert ann.view.mass == 10
