"""Removes old replays, and has accounts remove its own old rows. No leaderboard changes."""

from datetime import timedelta

from django.conf import settings
from django.db.models import F, Sum, Window
from django.utils import timezone

from accounts import pruning
from lobbies.models import Replay

MAX_STORED_REPLAY_BYTES = 2 << 30  # about 100,000 races of ten


def prune() -> None:
    """Keep the newest replays that fit, for at most `ORBGAME_REPLAY_DAYS`."""
    cutoff = timezone.now() - timedelta(days=settings.ORBGAME_REPLAY_DAYS)
    newest_first = Window(Sum("size"), order_by=F("created").desc())
    excess = Replay.objects.annotate(total=newest_first).filter(total__gt=MAX_STORED_REPLAY_BYTES)
    first_excess = excess.order_by("-created").values_list("created", flat=True).first()
    Replay.objects.filter(created__lte=max(cutoff, first_excess or cutoff)).delete()
    pruning.prune()
