"""Template tags for the pages of players, boards and matches."""

from django import template
from django.conf import settings
from django.template.context import RequestContext

register = template.Library()


@register.filter
def duration(milliseconds: float) -> str:
    minutes, seconds = divmod(round(milliseconds / 1000), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours:,}\xa0h {minutes}\xa0min"
    if minutes >= 10:
        return f"{minutes}\xa0min"
    return f"{minutes}\xa0min {seconds}\xa0s" if minutes else f"{seconds}\xa0s"


@register.simple_tag(takes_context=True)
def embedding(context: RequestContext) -> str:
    """The query string that keeps a link inside the frame over the game."""
    return "?embed=1" if context.request.GET.get("embed") else ""


@register.simple_tag
def mail_is_configured() -> bool:
    return bool(settings.ORBGAME_MAIL)
