"""Deletes what nobody can use any more. Nothing here changes a leaderboard."""

from django.contrib.sessions.models import Session
from django.utils import timezone


def prune() -> None:
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
