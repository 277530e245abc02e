"""A CSV file for the browser to save."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header


def csv_response(text: str, name: str) -> HttpResponse:
    """Without the byte-order mark, Excel reads UTF-8 in the computer's own code page."""
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
    return HttpResponse(text.encode("utf-8-sig"), "text/csv; charset=utf-8", headers=headers)
