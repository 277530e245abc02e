"""Games' own leaderboards and saved data in the database, and on the pages."""

from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from accounts.apps import site_catalog
from accounts.identity import merging, personal_data
from accounts.models import BoardTotal, Player, Result, SavedData
from accounts.pruning import prune
from accounts.results import saved, values, voiding
from accounts.results.storing import store
from engine.saved import SavedChange, decode_saved, encode_saved
from engine.scene import Leaderboard
from engine.scene.modes import scene_mode
from engine.scene.runtime.loaded import LoadedGame
from tests.accounts.factories import (
    BOT,
    assert_totals_are_the_sum_of_results,
    board,
    guest,
    listed,
    member,
    play,
    totals,
)
from tests.engine.scene.tug import Tug

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def offered(monkeypatch):
    catalog = site_catalog()
    monkeypatch.setattr(catalog, "modes", catalog.modes | {"tug": scene_mode(LoadedGame(Tug))})


def tug(who, pulls, first, before=None, after=None, **changes):
    change = after and SavedChange(encode_saved(before), encode_saved(after))
    fields = {"board_values": {"sum pulls": pulls * 100, "lowest first": first}, "saved": change}
    return play((who, pulls, fields | {"orbs": 0}), mode="tug", **changes)


def saved_by(who):
    identity = getattr(who, "identity", who)
    return decode_saved(saved.load([identity])[identity].get("tug", ""))


def text_of(page):
    return " ".join(strip_tags(page.replace("><", "> <")).split())


@pytest.mark.parametrize("period", ["today", "week", "all"])
def test_a_board_is_ordered_by_its_kind_and_counts_each_result_once(period):
    store([tug("ann", 3, 8340), tug("ann", 4, 9000), tug("bob", 5, 125), tug("cy", 5, 8340)])
    play(("di", 9), mode="tug")
    assert listed(mode="tug", period=period) == [(1, "ann", 7), (2, "bob", 5), (2, "cy", 5)]
    fastest = listed(mode="tug", by="first", period=period)
    assert fastest == [(1, "bob", 1.25), (2, "ann", 83.4), (2, "cy", 83.4)]


def test_a_time_reads_as_a_time_on_every_page_and_no_page_has_orbs():
    ann = member("Ann")
    tug(ann, 3, 8340)
    assert board(ann, mode="tug", by="first")["you"]["shown"] == "1:23.40"
    assert "First pull 1:23.40" in text_of(ann.read("/leaderboard?mode=tug&by=first"))
    for address in "/stats", ann.player.get_absolute_url():
        assert "Pulls 3 First pull 1:23.40" in text_of(ann.read(address))
    for address in "/stats", "/leaderboard?mode=tug", "/leaderboard?mode=maze":
        assert "Orbs" not in ann.read(address)


@pytest.mark.parametrize(
    ("unit", "hundredths", "shown"),
    [
        ("", 0, "0"),
        ("", 123400000, "1,234,000"),
        ("m", -1050, "\N{MINUS SIGN}10.5\xa0m"),
        ("seconds", 5, "0:00.05"),
        ("seconds", 366100, "1:01:01.00"),
    ],
)
def test_a_value_is_shown_with_its_unit(unit, hundredths, shown):
    assert values.shown(None, Leaderboard("it", "It", unit=unit), hundredths) == shown


def test_a_private_lobby_sets_no_public_record_but_counts_in_own_stats_and_saves():
    ann = member("Ann")
    tug(ann, 3, 8340)
    tug(ann, 900, 1, after={"hat": "red"}, public=False, ranked=False)
    assert listed(mode="tug", by="first") == [(1, "Ann", 83.4)]
    assert "Pulls 3 " in text_of(ann.read(ann.player.get_absolute_url()))
    assert "Pulls 903 " in text_of(ann.read("/stats"))
    assert saved_by(ann) == {"hat": "red"}


def test_voiding_a_record_brings_back_the_one_before_and_restoring_undoes_that():
    tug("ann", 3, 900)
    cheated = Result.objects.filter(match__key=tug("ann", 50, 1).key)
    for voided, first in (True, 9), (False, 0.01):
        voiding.set_voided(cheated, voided)
        assert listed(mode="tug", by="first") == [(1, "ann", first)]
        assert_totals_are_the_sum_of_results()


def test_a_scorecard_that_is_stored_again_does_not_bring_back_what_it_saved():
    first = tug("ann", 1, 1, after={"key": "\0"})
    tug("ann", 1, 1, before={"key": "\0"}, after={"door": True})
    store([first])
    assert saved_by("ann") == {"door": True}


def test_signing_in_merges_boards_and_saved_data_and_a_guests_match_cannot_undo_it():
    ann, visitor = member("Ann"), guest("Visitor")
    tug(ann, 3, 900, after={"coins": 1000})
    tug(visitor, 4, 500, after={"coins": 5, "hat": "red"})
    merging.merge(visitor.player, ann.player)
    assert saved_by(ann) == {"coins": 1000, "hat": "red"}
    tug(visitor, 1, 700, before={"coins": 5, "hat": "red"}, after={"coins": 6, "hat": "tan"})
    assert (saved_by(ann), SavedData.objects.count()) == ({"coins": 1000, "hat": "tan"}, 1)
    assert listed(mode="tug") + listed(mode="tug", by="first") == [(1, "Ann", 8), (1, "Ann", 5)]


@pytest.mark.parametrize(("own", "guests"), [(5, 9), (9, 5)])
def test_signing_in_keeps_the_better_of_two_saved_bests(own, guests):
    ann, visitor = member("Ann"), guest("Visitor")
    for who, best in (ann, own), (visitor, guests):
        tug(who, 1, 1, after={"pulls": best, "first": best})
        play((who, 1, {"saved": SavedChange("", encode_saved({"best": best}))}), mode="tanks")
    merging.merge(visitor.player, ann.player)
    assert saved_by(ann) == {"pulls": 9, "first": 5}
    assert saved.load([ann.identity])[ann.identity]["tanks"] == '{"best":9}'


def test_both_are_downloaded_and_deleted_with_the_account_even_from_a_late_result():
    ann = member("Ann")
    identity = ann.identity
    tug(ann, 3, 8340, after={"coins": 7})
    data = personal_data.export(ann.player)
    assert data["saved"] == {"tug": {"coins": 7}}
    assert data["results"][0]["board_values"] == {"sum pulls": 3, "lowest first": 83.4}
    personal_data.erase(ann.player)
    tug(identity, 1, 1, after={"coins": 8})
    assert (SavedData.objects.count(), BoardTotal.objects.count()) == (0, 0)


def test_pruning_takes_old_periods_and_a_forgotten_guests_data():
    tug("ann", 1, 1)
    tug("bob", 1, 1, after={"coins": 7}, public=False, ranked=False)
    BoardTotal.objects.filter(period__startswith="day").update(period="day 2020-01-01")
    Player.objects.update(seen=timezone.localdate() - timedelta(days=91))
    prune()
    kept = {(it.player.identity, it.period[:4]) for it in BoardTotal.objects.all()}
    assert kept == {("ann", "ever"), ("ann", "all"), ("ann", "week")}
    assert not SavedData.objects.exists()


def test_friends_who_beat_only_bots_together_gain_no_win_or_rating():
    winners = {"team": 1, "place": 1, "won": True}
    play(("ann", 5, winners), ("bob", 5, winners), (BOT, 1, {"team": 2}), mode="tug")
    assert (totals("ann", "tug").wins, totals("ann", "tug", "all").wins) == (1, 0)
    assert listed(mode="tug", by="rating") == []
    play(("ann", 5, winners), ("bob", 5, winners), ("cy", 1, {"team": 2}), mode="tug")
    assert (totals("ann", "tug", "all").wins, len(listed(mode="tug", by="rating"))) == (1, 3)


def test_a_bot_that_wins_is_not_said_to_lack_a_rival(client):
    page = client.get(f"/matches/{play((BOT, 5), ('ann', 1), mode='tug').key}").text
    assert "no rival" not in page


def test_beating_ones_own_guest_with_a_teammate_is_no_win_once_they_are_merged():
    ann, visitor = member("Ann"), guest("Visitor")
    winners = {"team": 1, "place": 1, "won": True}
    play((ann, 5, winners), ("bob", 5, winners), (visitor, 1, {"team": 2}), mode="tug")
    merging.merge(visitor.player, ann.player)
    assert totals(ann, "tug", "all").wins == 0
