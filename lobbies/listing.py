"""The games as the home page and the host's panel list them, in the language of the page."""

from functools import lru_cache
from typing import Any

from django.conf import settings

from accounts.apps import site_catalog
from accounts.templatetags.records import cover
from accounts.wording import game_text, game_texts
from engine.settings import Field, Settings, Value, describe, resolve
from lobbies.models import Preset
from lobbies.presets import highest_choice, match_config, offered_presets


def listed_presets() -> list[dict[str, Any]]:
    return [_describe(preset) for preset in offered_presets()]


def title_of(preset: Preset) -> str:
    return game_text(preset.title, site_catalog().modes.get(preset.mode))


def _describe(preset: Preset) -> dict[str, Any]:
    mode, values = site_catalog().mode(preset.mode), match_config(preset).values
    fields = _fields(mode.settings, tuple(values.items()), settings.ORBGAME_MAX_PRIVATE_SEATS)
    translate = game_texts(mode)
    return {
        "preset": preset.slug,
        "mode": mode.name,
        "title": translate(preset.title),
        "blurb": translate(mode.blurb),
        "howToPlay": translate(mode.how_to_play),
        "minPlayers": mode.min_players,
        "maxPlayers": next(high for it, _, high in fields if it.name == "max_players"),
        "minutes": mode.usual_minutes,
        "ends": mode.ends,
        "author": mode.author,
        "cover": cover(mode),
        "renderer": mode.renderer,
        "content": mode.content
        and next(each.key for each in describe(mode.settings) if each.name == mode.content.name),
        "settings": [
            {
                "key": field.key,
                "kind": field.kind.__name__,
                "value": value,
                "low": field.low,
                "high": high,
                "label": translate(field.label),
                "help": translate(field.help),
                "choices": [(it, translate(text)) for it, text in field.choice_labels.items()],
            }
            for field, value, high in fields
        ],
    }


@lru_cache  # every view of the home page needs these
def _fields(
    settings_class: type[Settings], values: tuple[tuple[str, Value], ...], most_seats: int
) -> list[tuple[Field, Value, float | None]]:
    """Each with its usual value, and the highest that a host may choose."""
    usual = resolve(settings_class, dict(values))
    return [
        (field, getattr(usual, field.name), highest_choice(field, usual, most_seats))
        for field in describe(settings_class)
    ]
