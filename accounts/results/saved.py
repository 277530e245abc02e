"""Stores each player's saved data. Whoever changes it holds `totals.lock` on that player."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from accounts import bulk
from accounts.models import Player, SavedData
from engine.saved import SavedChange, decode_saved, encode_saved, is_too_large, with_change


def load(identities: Collection[str]) -> defaultdict[str, dict[str, str]]:
    """By identity, and then by mode."""
    found: defaultdict[str, dict[str, str]] = defaultdict(dict)
    rows = SavedData.objects.filter(player__identity__in=identities).exclude(data="")
    for identity, mode, data in rows.values_list("player__identity", "mode", "data"):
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
        data = stored[player, mode] = with_change(stored.get((player, mode), ""), change)
        changed[player, mode] = {"player_id": player, "mode": mode, "data": data}
    upsert = "(player_id, mode) DO UPDATE SET data = excluded.data"
    bulk.insert(SavedData, list(changed.values()), upsert)


def merge(guest: Player, account: Player) -> None:
    """The account keeps its own keys, and gains the guest's others if they all fit."""
    for theirs in guest.saved_data.all():
        own, _ = account.saved_data.get_or_create(mode=theirs.mode)
        own.data = encode_saved(decode_saved(theirs.data) | decode_saved(own.data))
        if not is_too_large(own.data):
            own.save()
    guest.saved_data.all().delete()
