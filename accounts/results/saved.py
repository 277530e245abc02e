"""Stores each player's saved data. Whoever changes it holds `totals.lock` on that player."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db import connection

from accounts import bulk
from accounts.apps import site_catalog
from accounts.models import Player, SavedData
from engine.saved import SavedChange, with_change


def load(identities: Collection[str]) -> defaultdict[str, dict[str, str]]:
    """By identity, and then by mode."""
    found: defaultdict[str, dict[str, str]] = defaultdict(dict)
    with connection.cursor() as cursor:  # every join asks, and the ORM takes ten times as long
        cursor.execute(
            "SELECT identity, mode, data FROM accounts_saveddata"
            " JOIN accounts_player ON accounts_player.id = player_id"
            f" WHERE data <> '' AND identity IN ({', '.join(['%s'] * len(identities)) or 'NULL'})",
            list(identities),
        )
        for identity, mode, data in cursor.fetchall():
            found[identity][mode] = data
    return found


def store(changes: Sequence[tuple[int, str, SavedChange]]) -> None:
    """Each has its player and mode, and they apply in order."""
    if not changes:
        return
    rows = SavedData.objects.filter(player__in={player for player, _, _ in changes})
    stored = {(each.player_id, each.mode): each.data for each in rows}
    changed = {}
    for player, mode, change in changes:
        data = stored[player, mode] = _changed(mode, stored.get((player, mode), ""), change)
        changed[player, mode] = {"player_id": player, "mode": mode, "data": data}
    upsert = "(player_id, mode) DO UPDATE SET data = excluded.data"
    bulk.insert(SavedData, list(changed.values()), upsert)


def merge(guest: Player, account: Player) -> None:
    """As if the guest had played one match from nothing, while the account played others."""
    for theirs in guest.saved_data.all():
        own, _ = account.saved_data.get_or_create(mode=theirs.mode)
        own.data = _changed(own.mode, own.data, SavedChange("", theirs.data))
        own.save()
    guest.saved_data.all().delete()


def _changed(mode: str, data: str, change: SavedChange) -> str:
    game = site_catalog().modes.get(mode)
    return with_change(data, change, game.leaderboards if game else ())
