"""Moves a guest into an account: once, whole, and with what their seats have yet to report."""

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Round
from django.utils import timezone

from accounts import ledger, profiles
from accounts.models import Ban, Player, Result


@transaction.atomic
def merge(guest: Player, account: Player) -> None:
    owners = ledger.lock([guest.identity, account.identity])
    if owners != {guest.identity: guest.pk, account.identity: account.pk}:
        return  # another request came first
    # A guest's rating swings as a newcomer's does. Unscaled, a settled account could farm them.
    for (_, mode), belief in ledger.beliefs([account.pk]).items():
        guest.results.filter(mode=mode, rated=1).update(skill=Round(F("skill") * belief.sway))
    _count_shared_matches_once(guest, account)
    guest.results.update(player=account)
    ledger.recount([guest.pk, account.pk])
    Player.objects.filter(pk=guest.pk).update(
        merged_into=account, gone=True, name="", address="", seen=timezone.localdate()
    )
    guest.bans.update(player=account)
    for ban in Ban.objects.in_force().filter(player=account):
        ban.save()  # either one's ban now ends the play of both
    profiles.announce(account)


def _count_shared_matches_once(guest: Player, account: Player) -> None:
    """Where the two played each other, leave what storing would have, had it known."""
    theirs = Result.objects.filter(player__in=[guest, account])
    shared = guest.results.filter(
        match__per_life=False, match__in=account.results.values("match")
    ).values_list("match", flat=True)
    for match in set(shared):
        seats = theirs.filter(match=match)
        best = seats.order_by("spare", "-wins", "place", "-score")[0]
        rivals = Result.objects.filter(match=match, bot_name="").exclude(pk__in=seats)
        undone = seats.exclude(pk=best.pk) if rivals.exists() else seats
        undone.update(wins=0, rated=0, skill=0, certainty=0)
        seats.exclude(pk=best.pk).update(spare=True)
