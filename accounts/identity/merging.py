"""Moves a guest into an account, in one transaction. Results still to come go there too."""

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Round
from django.utils import timezone

from accounts.identity import profiles
from accounts.models import Player, Result
from accounts.results import saved, totals


@transaction.atomic
def merge(guest: Player, account: Player) -> None:
    owners = totals.lock([guest.identity, account.identity])
    if owners != {guest.identity: guest.pk, account.identity: account.pk}:
        return  # another request came first
    # A guest's rating moves in a newcomer's large steps. They are scaled down to the account's,
    # or it could gain rating quickly by playing as one guest after another.
    for (_, mode), rating in totals.ratings_of([account.pk]).items():
        guest.results.filter(mode=mode, rated=1).update(skill=Round(F("skill") * rating.weight))
    _count_shared_matches_once(guest, account)
    guest.results.update(player=account)
    guest.evenings.update(player=account)
    guest.content_sets.update(owner=account)
    guest.downloads.update(owner=account)
    guest.reports.update(player=account)
    totals.recount([guest.pk, account.pk])
    saved.merge(guest, account)
    Player.objects.filter(pk=guest.pk).update(
        merged_into=account, gone=True, name="", address="", seen=timezone.localdate()
    )
    if guest.ban:
        Player.objects.filter(pk=account.pk).update(browser=guest.browser)
    if guest.bans.exists():
        guest.bans.update(player=account)
    profiles.announce(account)


def _count_shared_matches_once(guest: Player, account: Player) -> None:
    """Where both sat in one match, correct the results as if they had been one player then."""
    theirs = Result.objects.filter(player__in=[guest, account])
    shared = guest.results.filter(
        match__per_life=False, match__in=account.results.values("match")
    ).values_list("match", flat=True)
    for match in set(shared):
        seats = theirs.filter(match=match)
        best = seats.order_by("duplicate", "-wins", "place", "-score")[0]
        rivals = Result.objects.filter(match=match, bot_name="").exclude(pk__in=seats)
        if best.team:
            rivals = rivals.exclude(team=best.team)
        undone = seats.exclude(pk=best.pk) if rivals.exists() else seats
        undone.update(uncontested=True, rated=0, skill=0, certainty=0)
        seats.exclude(pk=best.pk).update(duplicate=True)
