"""Deletes what nobody can use any more. Nothing here changes a leaderboard.

Work goes in short transactions, and a call ends after a fixed number. The next takes up the rest.
"""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.identity import profiles
from accounts.models import (
    Ban,
    BoardTotal,
    ContentSet,
    Download,
    EveningResult,
    Player,
    Report,
    Result,
    SignOut,
    Total,
)
from accounts.results import periods

ROWS_PER_BATCH = 500  # a few tens of milliseconds of SQLite's one write lock
BATCHES_PER_RULE = 40  # hourly, this keeps up with half a million visitors a day
RECENT = timedelta(days=30)  # far longer than any seat lasts, and than a ban takes to decide
GUEST_SETS_KEPT = timedelta(days=7)  # after it was saved: anyone can be a guest, without end
REPORTS_KEPT = timedelta(days=30)
MAX_REPORTS = 20_000  # the newest are kept; if all were photos, about a gigabyte


def prune() -> None:
    today = timezone.localdate()
    _in_batches(Session.objects.filter(expire_date__lt=timezone.now()), QuerySet.delete)
    _in_batches(SignOut.objects.filter(day__lt=today - RECENT), QuerySet.delete)

    _in_batches(Report.objects.filter(created__lt=timezone.now() - REPORTS_KEPT), QuerySet.delete)
    if excess := Report.objects.order_by("-id").values_list("id", flat=True)[MAX_REPORTS:].first():
        _in_batches(Report.objects.filter(id__lte=excess), QuerySet.delete)

    old_sets = ContentSet.objects.filter(saved__lt=timezone.now() - GUEST_SETS_KEPT)
    guests = Player.objects.filter(pk=OuterRef("owner"), account=False)
    _in_batches(old_sets.filter(Exists(guests)), QuerySet.delete)
    kept_since = timezone.now() - timedelta(days=settings.ORBGAME_REPLAY_DAYS)
    _in_batches(Download.objects.filter(created__lt=kept_since), QuerySet.delete)

    for kind, current in ((periods.DAY, periods.day_of), (periods.WEEK, periods.week_of)):
        # Yesterday's is kept, for a process whose clock is behind.
        span = Q(period__gt=f"{kind}0000-00-00", period__lt=current(today - timedelta(days=1)))
        _in_batches(Total.objects.filter(span), QuerySet.delete)
        _in_batches(BoardTotal.objects.filter(span), QuerySet.delete)

    absent = Player.objects.filter(seen__lt=today - RECENT)
    results = Result.objects.filter(player=OuterRef("pk"))
    evenings = EveningResult.objects.filter(player=OuterRef("pk"))
    # A voided result can be restored, so it keeps its guest as any ranked one does.
    unlisted = Q(seen__lt=today - timedelta(seconds=settings.SESSION_COOKIE_AGE)) & ~Exists(
        results.filter(ranked=True)
    )
    forgettable = absent.filter(
        Q(gone=True) | Q(account=False) & (~Exists(results) & ~Exists(evenings) | unlisted),
        ~Exists(ContentSet.objects.filter(owner=OuterRef("pk"))),
        ~Exists(Download.objects.filter(owner=OuterRef("pk"))),
        ~Exists(Report.objects.filter(player=OuterRef("pk"))),
        ~Exists(Ban.objects.in_force().filter(player=OuterRef("pk"))),
    )
    _in_batches(forgettable, _forget)
    _in_batches(absent.filter(address__gt=""), lambda batch: batch.update(address=""))


def _forget(players: QuerySet[Player]) -> None:
    profiles.retract_names(players)
    players.delete()


def _in_batches(rows: QuerySet[Any], change: Callable[[QuerySet[Any]], object]) -> None:
    keys = list(rows.values_list("pk", flat=True)[: ROWS_PER_BATCH * BATCHES_PER_RULE])
    for start in range(0, len(keys), ROWS_PER_BATCH):
        batch = rows.filter(pk__in=keys[start : start + ROWS_PER_BATCH])
        with transaction.atomic():
            # Whatever is locked is in use. The rest is checked again once it cannot change.
            held = list(batch.select_for_update(skip_locked=True).values_list("pk", flat=True))
            change(rows.filter(pk__in=held))
