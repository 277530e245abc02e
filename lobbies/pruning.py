"""Removes old replays and uploads, and has accounts remove its own. No leaderboard changes."""

from datetime import timedelta

from django.conf import settings
from django.db.models import F, Sum, Window
from django.utils import timezone

from accounts import pruning
from lobbies.models import Replay, Upload

MAX_STORED_REPLAY_BYTES = 2 << 30  # about 100,000 races of ten
UPLOADS_KEPT = timedelta(days=1)  # they go with their match, unless a crash lost track of them


def prune() -> None:
    """Keep the newest replays that fit, for at most `ORBGAME_REPLAY_DAYS`."""
    cutoff = timezone.now() - timedelta(days=settings.ORBGAME_REPLAY_DAYS)
    newest_first = Window(Sum("size"), order_by=F("created").desc())
    excess = Replay.objects.annotate(total=newest_first).filter(total__gt=MAX_STORED_REPLAY_BYTES)
    first_excess = excess.order_by("-created").values_list("created", flat=True).first()
    Replay.objects.filter(created__lte=max(cutoff, first_excess or cutoff)).delete()
    Upload.objects.filter(created__lt=timezone.now() - UPLOADS_KEPT).delete()
    pruning.prune()
