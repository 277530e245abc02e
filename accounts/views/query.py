"""Reads a page's query string. A value that is not on offer is a 400 that lists those that are."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from engine.phrases import phrase
from engine.refusals import Refusal

MAX_DIGITS = 15  # beyond any page or id, and within what a database column holds


def choice(request: HttpRequest, name: str, options: Collection[str], default: str) -> str:
    value = request.GET.get(name, "").strip().lower() or default
    if value not in options:
        raise Refusal(
            "BAD_MESSAGE",
            phrase("“{name}” must be one of: {options}.", name=name, options=", ".join(options)),
        )
    return value


def number(request: HttpRequest, name: str) -> int | None:
    if not (text := request.GET.get(name, "").strip()):
        return None
    if not text.isdecimal() or len(text) > MAX_DIGITS or int(text) < 1:
        raise Refusal(
            "BAD_MESSAGE", phrase("“{name}” must be a whole number from 1 up.", name=name)
        )
    return int(text)


def wants_json(request: HttpRequest) -> bool:
    try:
        preferred = request.get_preferred_type(["text/html", "application/json"])
    except ValueError:  # a malformed Accept header
        preferred = None
    asked = request.path.endswith(".json") or request.GET.get("format") == "json"
    return asked or preferred == "application/json"


def explains_refusals(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def explaining(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, **kwargs)
        except Refusal as refusal:
            if wants_json(request):
                facts = {"reason": refusal.reason, "message": refusal.message}
                return JsonResponse(facts, status=400)
            return render(request, "accounts/bad_link.html", {"refusal": refusal}, status=400)

    return explaining
