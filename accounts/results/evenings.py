"""Stores the evenings that have ended with a champion. The first of a key stays as it is."""

from collections.abc import Mapping, Sequence

from accounts import bulk
from accounts.models import Evening, EveningResult
from engine import lobby


def store(evenings: Sequence[lobby.Evening], owners: Mapping[str, int | None]) -> None:
    if not evenings:
        return
    stored = Evening.objects.filter(key__in=[each.key for each in evenings])
    known = set(stored.values_list("key", flat=True))
    new = {each.key: each for each in reversed(evenings) if each.key not in known}
    made = Evening.objects.bulk_create(
        Evening(key=it.key, matches=it.matches) for it in new.values()
    )
    rows = [
        {
            "evening_id": evening.pk,
            "row": row,
            "player_id": owners[result.identity],
            "played_as": result.name if owners[result.identity] else "",
            "place": result.place,
            "wins": result.wins,
            "points": result.points,
        }
        for evening in made
        for row, result in enumerate(new[evening.key].results)
    ]
    bulk.insert(EveningResult, rows, "DO NOTHING")
