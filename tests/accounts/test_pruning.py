"""Old guests and sessions go, and no leaderboard notices."""

from datetime import timedelta
from unittest import mock

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts import pruning
from accounts.identity import merging
from accounts.models import Ban, Player, Total
from accounts.results import voiding
from tests.accounts.factories import Person, board, guest, member, play, totals

pytestmark = pytest.mark.django_db


def later(days):
    moment = timezone.now() + timedelta(days=days)
    return mock.patch("django.utils.timezone.now", return_value=moment)


def every_board():
    return [board(by=by, period=period) for by in ("orbs", "rating") for period in ("today", "all")]


def test_each_kind_of_guest_goes_at_its_time_and_no_board_changes():
    ann = member("Ann").player
    names = ("Ranked", "Voided", "Private", "Idle", "Banned", "Merged")
    ranked, voided, private, _, banned, merged = (guest(name).player for name in names)
    play((ranked, 9), (voided, 5), (merged, 1))
    secret = play((private, 3), ranked=False, public=False)
    voiding.set_voided(voided.results.all(), True)
    merging.merge(merged, ann)
    Ban.objects.create(player=banned, reason="Rude")

    kept = {"Ann", "Ranked", "Voided", "Banned"}
    for days, also in ((0, {"Private", "Idle", ""}), (31, {"Private"}), (91, set())):
        with later(days):
            before = every_board()
            pruning.prune()
            assert every_board() == before
        assert set(Player.objects.values_list("name", flat=True)) == kept | also
        assert Player.objects.exclude(address="").exists() == (days == 0)
    assert set(Total.objects.values_list("period", flat=True)) == {"all", "everything"}
    assert totals(ann).orbs == 1
    assert "Former player" in Person().read(f"/matches/{secret.key}")


def test_a_session_lasts_as_long_as_its_visitor_keeps_coming():
    regular, _ = member("Ann"), member("Bo")
    with later(60):
        regular.get("/profile")
    with later(120):
        pruning.prune()
    assert Session.objects.get().pk == regular.session.session_key


def test_one_call_does_a_bounded_amount_and_the_next_goes_on(monkeypatch):
    monkeypatch.setattr(pruning, "ROWS_PER_BATCH", 2)
    monkeypatch.setattr(pruning, "BATCHES_PER_RULE", 2)
    Player.objects.bulk_create(Player(name="Idle") for _ in range(7))
    with later(31):
        for left in (3, 0):
            pruning.prune()
            assert Player.objects.count() == left
