"""Template tags for the pages of players, boards and matches."""

from django import template
from django.conf import settings
from django.forms import BoundField
from django.template.context import RequestContext
from django.templatetags.static import static

from accounts import formats
from accounts.apps import site_catalog
from accounts.identity import sessions
from accounts.models import Switches
from accounts.wording import game_text
from engine.game import Mode

register = template.Library()
register.filter(formats.ago)
register.filter(formats.day)
register.filter(formats.duration)
register.filter(formats.listed)
register.filter(formats.moment)
register.filter(formats.number)
register.filter(formats.ordinal)
register.simple_tag(formats.time_zone_name)


@register.filter
def cover(mode: Mode) -> str:
    """The address of its picture."""
    return mode.cover or f"{static(f'games/{mode.renderer}/cover.svg')}#{mode.name}"


@register.filter
def mode_title(name: str) -> str:
    """A game that is no longer installed has only its name."""
    mode = site_catalog().modes.get(name)
    return game_text(mode.title, mode) if mode else name


@register.simple_tag(takes_context=True)
def embedding(context: RequestContext) -> str:
    """The query string that keeps a link inside the frame over the game."""
    return "?embed=1" if context.request.GET.get("embed") else ""


@register.simple_tag
def mail_is_configured() -> bool:
    return bool(settings.ORBGAME_MAIL)


@register.simple_tag
def sign_ups_are_on() -> bool:
    return Switches.current().sign_ups


@register.simple_tag(takes_context=True)
def has_just_signed_out(context: RequestContext) -> bool:
    return sessions.take_ending(context.request.session)


@register.filter
def without_placeholder(field: BoundField) -> str:
    """allauth's only repeat the label."""
    return field.as_widget(attrs={"placeholder": False})
