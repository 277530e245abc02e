"""Everything that is kept about one player: handing it over, and erasing it."""

from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from accounts.identity import profiles
from accounts.models import Player
from accounts.results import periods, totals, values
from engine.names import FORMER_PLAYER
from engine.saved import decode_saved

_TALLIES = ("wins", "orbs", "kills", "deaths", "milliseconds")


def export(player: Player) -> dict[str, Any]:
    sums = player.totals.filter(period=periods.EVERYTHING).order_by("mode")
    results = player.results.order_by("id").annotate(key=F("match__key"))
    facts = ("key", "mode", "ended", "ranked", "voided", "left", "place", "score", "peak", "team")
    data: dict[str, Any] = {
        "name": player.name,
        "look": player.look,
        "lastAddress": player.last_address,
        "lastSeen": player.seen,
        "bans": list(player.bans.values("reason", "created", "expires")),
        "reports": list(player.reports.values("kind", "mode", "text", "created")),
        "totals": list(sums.values("mode", "games", "best", "rating", *_TALLIES)),
        "results": list(results.values("played_as", "look", *facts, *_TALLIES, "board_values")),
        "evenings": list(
            player.evenings.order_by("id").values(
                "played_as", "place", "wins", "points", key=F("evening__key")
            )
        ),
        "saved": {each.mode: decode_saved(each.data) for each in player.saved_data.all()},
        "sets": list(player.content_sets.values("mode", "title", "saved", csv=F("text"))),
        "downloads": [each.get_absolute_url() for each in player.downloads.defer("rows")],
    }
    for result in data["results"]:
        recorded = result["board_values"] or {}
        result["board_values"] = {board: values.number(it) for board, it in recorded.items()}
    if user := player.user:
        data["account"] = {
            "username": user.username,
            "email": user.email,
            "joined": user.date_joined,
            "lastSignIn": user.last_login,
            "providers": [
                {"provider": each.provider, "id": each.uid, "data": each.extra_data}
                for each in SocialAccount.objects.filter(user=user)
            ],
        }
    return data


@transaction.atomic
def erase(player: Player) -> None:
    """Their results stay on other people's match pages, with nothing that leads back to them."""
    if totals.lock([player.identity]).get(player.identity) != player.pk:
        return
    profiles.retract_names([player])
    player.results.update(player=None)
    player.evenings.update(player=None)
    player.totals.all().delete()
    player.board_totals.all().delete()
    player.saved_data.all().delete()
    player.content_sets.all().delete()
    player.downloads.all().delete()
    player.reports.all().delete()
    Player.objects.filter(Q(pk=player.pk) | Q(merged_into=player)).update(browser="")
    Player.objects.filter(pk=player.pk).update(
        gone=True, user=None, name="", reserved_name=None, address="", seen=timezone.localdate()
    )
    for record in filter(None, (player, player.user, *player.merged.all())):
        kind = ContentType.objects.get_for_model(record)
        history = LogEntry.objects.filter(content_type=kind, object_id=str(record.pk))
        history.update(object_repr=FORMER_PLAYER)
    profiles.announce(player)
