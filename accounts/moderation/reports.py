"""Stores the evidence of reports. Storing the same again changes nothing."""

from collections.abc import Sequence
from io import BytesIO

from django.utils.crypto import salted_hmac
from PIL import Image

from accounts.identity import profiles
from accounts.models import Report
from accounts.results import totals
from engine.lobby import Evidence

MAX_COUNTED_REPORTERS = 100
PHOTO_SIDE = 640  # pixels: enough to judge one, in about 50 KB


def store(evidence: Sequence[Evidence]) -> None:
    """In a transaction. Nothing is kept about someone who has been deleted meanwhile."""
    # A guest's row is written a moment after they join.
    names = {it.subject: it.content if it.kind == "name" else "" for it in evidence}
    profiles.add_guests({identity: str(name) for identity, name in names.items()})
    owners = totals.lock(names.keys())
    for each in evidence:
        if owner := owners.get(each.subject):
            _fold_in(each, owner)


def _fold_in(evidence: Evidence, player: int) -> None:
    kind, content = evidence.kind, evidence.content
    key = _hashed(f"{kind} {evidence.subject} {evidence.key}")
    report = Report.objects.filter(key=key).first()
    report = report or Report(key=key, player_id=player, kind=kind, mode=evidence.mode)
    if isinstance(content, str):
        report.text = report.text or content
    elif kind == "photo":
        report.picture = report.picture or _shrunk(content)
    elif len(content) > len(report.picture):  # ink only grows, so the longer holds the shorter
        report.picture = content
    reporter = _hashed(f"{key} {evidence.reporter}")[:12]
    if reporter not in report.reporters and len(report.reporters) < MAX_COUNTED_REPORTERS:
        report.reporters.append(reporter)
    report.save()


def _hashed(text: str) -> str:
    return salted_hmac("orbgame.report", text, algorithm="sha256").hexdigest()[:32]


def _shrunk(jpeg: bytes) -> bytes:
    file = BytesIO()
    with Image.open(BytesIO(jpeg), formats=["JPEG"]) as photo:
        photo.thumbnail((PHOTO_SIDE, PHOTO_SIDE))
        photo.save(file, "JPEG", quality=70)
    return file.getvalue()
