"""Match configs from presets and the environment, and what a player may choose on top of them."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from django.conf import settings
from django.utils.text import slugify
from msgspec.structs import replace

from accounts.apps import site_catalog
from engine.game import Mode
from engine.lobby import MAX_CHOICES, MatchConfig
from engine.phrases import phrase
from engine.refusals import Refusal
from engine.settings import Field, Settings, Value, describe, fitting, resolve
from lobbies.models import Preset

DEFAULT_MODE = "race"


def variable_name(mode: str, field: Field) -> str:
    return f"ORBGAME_{mode}_{field.name}".replace("-", "_").upper()


def inherited(mode: Mode) -> dict[str, Value]:
    """The defaults that `ORBGAME_<MODE>_<SETTING>` changes, which a preset's blanks inherit."""
    return _from_environment(mode.name, mode.settings)


@cache
def _from_environment(mode: str, settings_class: type[Settings]) -> dict[str, Value]:
    def parse(field: Field, text: str) -> dict[str, Value]:
        typed = {field.key: text.lower() if field.choices else text}
        try:
            value: Value = getattr(resolve(settings_class, typed), field.name)
        except Refusal as refusal:
            raise ValueError(refusal.message) from None
        if field.low is not None and value is not None and value != float(text):
            raise ValueError(f"it must be from {field.low} to {field.high}.")
        return {field.key: value}

    values: dict[str, Value] = {}
    read = settings.ORBGAME_ENVIRONMENT.read
    for field in describe(settings_class):
        values |= read(variable_name(mode, field), partial(parse, field), {})
    return values


def presets() -> list[Preset]:
    """Those whose mode is installed. A mode that is seen for the first time gets its own."""
    modes = site_catalog().modes
    found = list(Preset.objects.filter(mode__in=modes))
    if new := modes.keys() - {preset.mode for preset in found if preset.is_default}:
        shipped = [each for name, mode in modes.items() if name in new for each in _shipped(mode)]
        Preset.objects.bulk_create(shipped, ignore_conflicts=True)
        found = list(Preset.objects.filter(mode__in=modes))
    for preset in found:  # any other game's title is the admin's to change
        mode = modes[preset.mode]
        if mode.draft and preset.is_default and preset.title != mode.title:
            preset.title = mode.title
            Preset.objects.filter(pk=preset.pk).update(title=mode.title)
    return found


def offered_presets() -> list[Preset]:
    """In catalog order, with each game's default preset before its others."""
    order = list(site_catalog().modes)
    offered = [preset for preset in presets() if preset.offered]
    return sorted(offered, key=lambda preset: (order.index(preset.mode), not preset.is_default))


def _shipped(mode: Mode) -> list[Preset]:
    extras = [
        Preset(slug=slugify(title), title=title, mode=mode.name, values=dict(values), ranked=True)
        for title, values in mode.presets.items()
    ]
    return [Preset(slug=mode.name, title=mode.title, mode=mode.name, ranked=True), *extras]


def match_config(preset: Preset, chosen: Mapping[str, Value] | None = None) -> MatchConfig:
    mode = site_catalog().mode(preset.mode)
    values = inherited(mode) | fitting(mode.settings, preset.values)
    return MatchConfig(
        mode=mode.name,
        preset=preset.slug,
        title=preset.title,
        revision=preset.revision,
        ranked=preset.ranked,
        values=values,
        chosen=dict(chosen or {}),
    )


def player_config(mode: str | None, slug: str | None, chosen: Mapping[str, Value]) -> MatchConfig:
    """What a player asked for, or a refusal that says why they cannot have it."""
    name = site_catalog().mode(mode or DEFAULT_MODE).name
    wanted = (slug or name).strip().lower()
    preset = next((each for each in presets() if each.slug.lower() == wanted), None)
    if not preset or not (preset.offered or preset.is_default) or (mode and preset.mode != name):
        raise Refusal("BAD_MESSAGE", "No such preset is on offer for that mode.")
    config = match_config(preset, chosen)
    asked, usual = config.settings(site_catalog()), match_config(preset).settings(site_catalog())
    for field in describe(type(asked)):
        value = getattr(asked, field.name)
        most = highest_choice(field, usual, settings.ORBGAME_MAX_PRIVATE_SEATS)
        if field.key in chosen and most is not None and value is not None and value > most:
            raise Refusal(
                "BAD_MESSAGE",
                phrase(
                    "`{setting}` can be at most {limit} in a private lobby. "
                    "The admin can raise ORBGAME_MAX_PRIVATE_SEATS.",
                    setting=field.key,
                    limit=format(most, "g"),
                ),
            )
    # Clamped, so that the host sees what they really got.
    clamped = {f.key: getattr(asked, f.name) for f in describe(type(asked)) if f.key in chosen}
    seats = next(field for field in describe(type(asked)) if field.key == "maxPlayers")
    most_seats = highest_choice(seats, usual, settings.ORBGAME_MAX_PRIVATE_SEATS)
    return replace(match_config(preset, clamped), most_seats=int(most_seats or 0))


def playlist_configs(
    games: Sequence[tuple[str | None, str | None, Mapping[str, Value]]],
) -> list[MatchConfig]:
    """For one entry of a playlist. If it names no game, then each that the site offers."""
    offered = offered_presets()
    first = {each.mode: each.slug for each in offered[::-1]}
    usual = [each.slug for each in offered if first[each.mode] == each.slug][:MAX_CHOICES]
    configs = [player_config(*it) for it in games] or [player_config(None, it, {}) for it in usual]
    if not configs or not {each.preset for each in configs} <= {each.slug for each in offered}:
        raise Refusal("SWITCHED_OFF")
    return configs


def highest_choice(field: Field, usual: Settings, most_seats: int) -> float | None:
    """The highest value that a player may choose. What the admin's preset has is always allowed."""
    if field.per_seat is None or field.high is None:
        return field.high
    preset: float = getattr(usual, field.name) or 0
    return min(field.high, max(field.per_seat * most_seats, preset))
