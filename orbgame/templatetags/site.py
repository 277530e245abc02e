"""What every page says about the site. Error pages have no request, so these need none."""

from typing import Any

from django import template
from django.conf import settings
from django.utils.html import format_html, json_script
from django.utils.translation import get_language

from accounts.wording import game_text, translated
from orbgame.languages import catalogues

register = template.Library()
register.filter(translated)
register.filter(game_text)


@register.filter
def bold_name(name: str) -> str:
    """For the inside of a translated sentence."""
    return format_html('<strong><bdi translate="no">{}</bdi></strong>', name)


@register.simple_tag
def site() -> dict[str, Any]:
    return {
        "name": settings.ORBGAME_SITE_NAME,
        "rules": settings.ORBGAME_RULES_URL,
        "privacy": settings.ORBGAME_PRIVACY_URL,
        "languages": [code for code, _ in settings.LANGUAGES],
    }


@register.simple_tag
def browser_catalogue() -> str:
    return json_script(catalogues.install(get_language()), "catalogue")
