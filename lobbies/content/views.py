"""A host's pages for their sets. Over a lobby, static/ui/content.js follows them.

Only its owner can open a set, so its address is no secret.
"""

from typing import Any

from allauth.core import ratelimit
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.apps import site_catalog
from accounts.identity import visitors
from accounts.models import ContentSet, Switches
from accounts.moderation.blocklist import blocklist
from accounts.pruning import GUEST_SETS_KEPT
from accounts.views.csv_file import csv_response
from accounts.wording import translated
from engine.content import BadContent, Content, csv_rows
from engine.refusals import NO_GUEST_PLAY, Refusal
from lobbies.content import sets
from lobbies.content.forms import MAX_SET_BYTES, SetForm


@never_cache
def set_list(request: HttpRequest, mode: str) -> HttpResponse:
    context = {"sets": _own(request, mode).defer("text")}
    return _form_page(request, ContentSet(mode=mode), "lobbies/content/list.html", context)


@never_cache
def set_page(request: HttpRequest, mode: str, pk: int) -> HttpResponse:
    found = get_object_or_404(_own(request, mode), pk=pk)
    if "delete" in request.POST:
        found.delete()
        messages.success(request, gettext("The set has been deleted."))
        return redirect(reverse("content_sets", args=[mode], query=_embedding(request)))
    header, *rows = csv_rows(found.text)
    context = {"set": found, "header": header, "rows": rows}
    return _form_page(request, found, "lobbies/content/set.html", context)


@require_safe
@never_cache
def set_titles(request: HttpRequest, mode: str) -> JsonResponse:
    return JsonResponse({"sets": list(_own(request, mode).values("id", "title", "size"))})


@require_safe
@never_cache
def set_file(request: HttpRequest, mode: str, pk: int) -> HttpResponse:
    found = get_object_or_404(_own(request, mode), pk=pk)
    return csv_response(found.text, found.title)


@require_safe
def example_file(request: HttpRequest, mode: str) -> HttpResponse:
    return csv_response(_content(mode).example(), f"{mode}-example")


def _content(mode: str) -> Content:
    if (found := site_catalog().modes.get(mode)) and found.content:
        return found.content
    raise Http404


def _own(request: HttpRequest, mode: str) -> QuerySet[ContentSet]:
    return ContentSet.objects.filter(owner__identity=visitors.visitor(request).identity, mode=mode)


def _embedding(request: HttpRequest) -> dict[str, int]:
    return {"embed": 1} if request.GET.get("embed") else {}


def _form_page(
    request: HttpRequest, target: ContentSet, template: str, context: dict[str, Any]
) -> HttpResponse:
    content = _content(target.mode)
    sent = request.method == "POST"
    form = SetForm(content, target, request if sent else None)
    if sent:
        try:
            _check_allowed(request)
            if form.is_valid():
                return _save(request, form)
        except Refusal as refusal:
            messages.error(request, translated(refusal.phrase))
            form = SetForm(content, target)
        except BadContent as error:
            form.add_error(None, translated(error.args[0]))
    context |= {
        "form": form,
        "game": site_catalog().modes[target.mode],
        "content": content,
        "max_bytes": MAX_SET_BYTES,
        "guest_days": GUEST_SETS_KEPT.days,
    }
    return render(request, template, context, status=400 if sent else 200)


def _check_allowed(request: HttpRequest) -> None:
    who, switches = visitors.visitor(request), Switches.current()
    address = request.META.get("REMOTE_ADDR", "")
    blocklist(switches).check_bans(who.identity, who.browser, address, staff=who.staff)
    if not (who.account or switches.guest_play):
        raise Refusal("SWITCHED_OFF", NO_GUEST_PLAY)
    if not ratelimit.consume(request, action="save_set"):
        raise Refusal("RATE_LIMITED")


def _save(request: HttpRequest, form: SetForm) -> HttpResponse:
    saved = form.changed_set()
    if saved.pk:
        saved.save(update_fields=["title", "text", "size", "saved"])
    else:
        sets.add(visitors.visitor(request), saved)
    messages.success(request, gettext("Saved."))
    for note in form.reading.notes if form.reading else ():
        messages.warning(request, translated(note))
    query = _embedding(request) | ({"read": 1} if form.reading else {})
    return redirect(reverse("content_set", args=[saved.mode, saved.pk], query=query))


urlpatterns = [
    path("<slug:mode>", set_list, name="content_sets"),
    path("<slug:mode>.json", set_titles),
    path("<slug:mode>/example.csv", example_file, name="content_example"),
    path("<slug:mode>/<int:pk>", set_page, name="content_set"),
    path("<slug:mode>/<int:pk>.csv", set_file, name="content_file"),
]
