"""A player's own pages. A guest has all but those that are about signing in."""

import time
from collections.abc import Callable
from typing import Any

from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.apps import site_catalog
from accounts.identity import merging, personal_data, profiles, visitors
from accounts.identity.forms import ProfileForm
from accounts.models import Player, User
from accounts.wording import translated
from engine.refusals import Refusal

PASSWORD_LASTS_SECONDS = 300  # after which deleting an account asks for it again


@never_cache
def profile_edit(request: HttpRequest) -> HttpResponse:
    who = visitors.visitor(request)
    player = visitors.own_player(request) or Player(name=who.name, look=who.look)
    form = ProfileForm(request.POST if request.method == "POST" else None, instance=player)
    if not player.ban and form.is_valid():
        try:
            if player.pk:  # a guest who has not played is in the session alone
                profiles.save(player)
        except Refusal as refusal:
            form.add_error("name", translated(refusal.phrase))
        else:
            if not who.account:
                chosen = {"name": player.name, "named": True} if player.name != who.name else {}
                visitors.keep_guest(request.session, look=player.look, **chosen)
            messages.success(request, _("Saved."))
            return redirect(request.get_full_path())
    context = {
        "form": form,
        "player": player,
        "games_with_sets": [each for each in site_catalog().modes.values() if each.content],
        "downloads": player.pk
        and player.downloads.select_related("match").defer("rows").order_by("-created"),
        "mail": settings.ORBGAME_MAIL,
        "providers": bool(settings.SOCIALACCOUNT_PROVIDERS),
    }
    return render(request, "accounts/profile_edit.html", context)


@require_POST
def not_you(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect(get_next_redirect_url(request) or "/")


@never_cache
@login_required
def keep_games(request: HttpRequest) -> HttpResponse:
    """Asks whether the guest who played at this browser is the one who has just signed in."""
    assert isinstance(request.user, User)
    if guest := visitors.guest_player(request.session):
        if request.method != "POST":
            context = {"guest": guest, "games": guest.results.count()}
            return render(request, "accounts/keep_games.html", context)
        if request.POST.get("answer") == "yes":
            merging.merge(guest, request.user.player)
            messages.success(request, _("Those games are now in your account."))
        visitors.release_guest(request.session)
    return redirect(get_next_redirect_url(request) or "/")


@never_cache
def download(request: HttpRequest) -> HttpResponse:
    if not (player := visitors.own_player(request)):
        raise Http404(_("Nothing is kept about you."))
    headers = {"Content-Disposition": 'attachment; filename="orbgame-data.json"'}
    return JsonResponse(personal_data.export(player), headers=headers)


@never_cache
def delete(request: HttpRequest) -> HttpResponse:
    if not (player := visitors.own_player(request)):
        return redirect("profile_edit")
    user = player.user
    given_at = request.session.get(visitors.AUTHENTICATED_AT, 0)
    if user and user.has_usable_password() and time.time() - given_at > PASSWORD_LASTS_SECONDS:
        return redirect_to_login(request.path, "account_reauthenticate")
    others = User.objects.filter(is_superuser=True, is_active=True).exclude(player=player)
    last_admin = bool(user and user.is_superuser and not others.exists())
    # The admin's history goes with the account that made it, so a moderator could wipe theirs.
    on_record = bool(user and not user.is_superuser and user.logentry_set.exists())
    if last_admin or on_record or player.ban or "sure" not in request.POST:
        context = {"player": player, "last_admin": last_admin, "on_record": on_record}
        return render(request, "accounts/delete.html", context)
    if user:
        user.delete()
    else:
        personal_data.erase(player)
    auth.logout(request)
    messages.success(request, _("Everything about you has been deleted."))
    return redirect("/")


def with_mail_only(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if settings.ORBGAME_MAIL:
            return view(request, **kwargs)
        return render(request, "accounts/no_mail.html", status=404)

    return guarded
