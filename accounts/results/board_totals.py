"""Keeps each player's totals on games' own leaderboards equal to what their results give.

As with `totals`, whoever calls it holds the lock on those players.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.utils import timezone

from accounts import bulk
from accounts.models import BoardTotal, Result
from accounts.results import periods
from engine.leaderboards import kind_of

_ADD_TO_TOTAL = (
    "(player_id, period, mode, board) DO UPDATE SET games = old.games + excluded.games, "
    "merit = CASE WHEN substr(old.board, 1, 4) = 'sum ' THEN old.merit + excluded.merit "
    "WHEN excluded.merit > old.merit THEN excluded.merit ELSE old.merit END"
)


def add(results: Iterable[Mapping[str, Any]]) -> None:
    today = timezone.localdate()
    merits: dict[tuple[int, str, str, str], list[int]] = {}
    for result in results:
        if values := result["board_values"]:
            for period in periods.containing(result["day"], ranked=result["ranked"], today=today):
                for board, value in values.items():
                    key = result["player_id"], period, result["mode"], board
                    merits.setdefault(key, []).append(BoardTotal.sign_of(board) * value)
    rows = [
        {"player_id": player, "period": period, "mode": mode, "board": board}
        | {"games": len(each), "merit": sum(each) if kind_of(board) == "sum" else max(each)}
        for (player, period, mode, board), each in merits.items()
    ]
    bulk.insert(BoardTotal, rows, _ADD_TO_TOTAL)


def recount(players: Collection[int]) -> None:
    BoardTotal.objects.filter(player__in=players).delete()
    counted = Result.objects.filter(
        player__in=players, duplicate=False, voided=False, board_values__isnull=False
    )
    add(counted.values("player_id", "mode", "ranked", "day", "board_values"))
