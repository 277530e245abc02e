"""Stores a match's download, and writes it as CSV under the names on the match's page."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

import msgspec
import regex
from django.utils.translation import gettext

from accounts.apps import site_catalog
from accounts.models import Download, Result
from accounts.wording import game_text
from engine.content import Cell, csv_text
from engine.lobby import Scorecard
from engine.names import FORMER_PLAYER
from engine.scene.names import resolved
from engine.scene.phrases import translate_simple

_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# Where a spreadsheet would start to read a formula, a number, a truth value or a date. The last
# case is for one that splits at semicolons, and so starts a cell in the middle of ours.
_NOT_TEXT = regex.compile(
    rf"^(?=\s*(?:[\p{{N}}\p{{P}}\p{{Sc}}\p{{Sm}}]|(?:true|false)\s*$|(?:{_MONTH})\p{{L}}*\W*\d+\W*\d*$))"
    r"|(?<=[;\t\r\n])(?=[ \"]*[=+\-@])",
    regex.IGNORECASE,
)


def store(
    scorecards: Sequence[Scorecard], matches: Mapping[str, int], owners: Mapping[str, int | None]
) -> None:
    """After the results. The host, or someone with a loose name, may have been deleted by now."""
    for scorecard in scorecards:
        if (made := scorecard.download) and (owner := owners.get(made.host)):
            match = matches[scorecard.key]
            loose = Result.objects.filter(match=match, seat__in=made.loose_seats, bot_name="")
            if not loose.filter(player=None).exists():
                row = Download(
                    match_id=match, owner_id=owner, rows=made.rows, loose_seats=made.loose_seats
                )
                Download.objects.bulk_create([row], ignore_conflicts=True)


def as_csv(download: Download) -> str:
    results = Result.objects.filter(match=download.pk).select_related("player")
    names = {each.seat: each.name for each in results}
    former = gettext(FORMER_PLAYER)
    translate = cache(partial(game_text, mode=site_catalog().modes.get(download.match.mode)))

    def shown(cell: Cell) -> Cell:
        if not isinstance(cell, str):
            return cell
        cell = translate_simple(cell, translate)
        return _NOT_TEXT.sub("'", resolved(cell, lambda seat: names.get(seat, former)))

    return csv_text(map(shown, row) for row in msgspec.msgpack.decode(download.rows))
