"""Typed game settings. A field's annotation is the one source of its bounds, form and help text."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import inspect

from engine.phrases import phrase
from engine.refusals import Refusal

Value = bool | int | float | str | None


def about(
    text: str, low: float | None = None, high: float | None = None, *, per_seat: float | None = None
) -> Any:
    """Describe a setting: `speed: Annotated[int, about("Pixels a second.", 50, 600)] = 260`.

    Numbers need `low` and `high`. Give `per_seat` to a setting that costs the server CPU or memory:
    a player, unlike an admin, may set it to that much for each seat of the largest private lobby.
    """
    return msgspec.Meta(description=text, extra={"low": low, "high": high, "per_seat": per_seat})


# mypy can resolve a game's `class Settings(Settings)` only if this class starts on an earlier line
# than the game's class does, though they are in different files. So it stays near the top.
class Settings(msgspec.Struct, kw_only=True, rename="camel", forbid_unknown_fields=True):
    """What every game has. Numbers are clamped here, wherever the values come from."""

    max_players: Annotated[int, about("Seats for people.", 1, 100, per_seat=1)] = 10

    def __post_init__(self) -> None:
        for field in describe(type(self)):
            value = getattr(self, field.name)
            if value is not None and field.low is not None and field.high is not None:
                if isinstance(value, float) and math.isnan(value):
                    raise ValueError(f"`{field.key}` is not a number")
                setattr(self, field.name, field.kind(min(max(value, field.low), field.high)))


class BadSetting(TypeError):
    def __init__(self, settings: type, name: str, problem: str) -> None:
        super().__init__(f"{settings.__name__}.{name} {problem}")
        self.name, self.problem = name, problem


@dataclass(frozen=True)
class Field:
    name: str  # as Python spells it
    key: str  # as JSON spells it
    kind: type
    default: Value  # None: the game works it out from the other settings
    help: str
    low: float | None
    high: float | None
    per_seat: float | None
    choices: tuple[str, ...]

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def choice_labels(self) -> dict[str, str]:
        return {each: each[:1].upper() + each[1:] for each in self.choices}


_KINDS = {
    inspect.BoolType: bool,
    inspect.FloatType: float,
    inspect.IntType: int,
    inspect.LiteralType: str,
    inspect.StrType: str,
}


@cache
def describe(settings: type[Settings]) -> tuple[Field, ...]:
    """List the fields. Each is a bool, int, float, str or Literal of strings, or that or None."""
    info = inspect.type_info(settings)
    assert isinstance(info, inspect.StructType)
    return tuple(_describe(settings, field) for field in info.fields)


def _describe(settings: type[Settings], field: inspect.Field) -> Field:
    def bad(problem: str) -> BadSetting:
        return BadSetting(settings, field.name, problem)

    if not isinstance(field.type, inspect.Metadata) or not field.type.extra:
        raise bad('must be described, as in Annotated[int, about("Rounds to play.", 1, 9)].')
    inner, extra = field.type.type, field.type.extra
    types = inner.types if isinstance(inner, inspect.UnionType) else (inner,)
    inner, *others = (each for each in types if not isinstance(each, inspect.NoneType))
    kind = _KINDS.get(type(inner))
    choices = inner.values if isinstance(inner, inspect.LiteralType) else ()
    if kind is None or others:
        raise bad(
            "must be a bool, int, float, str or Literal of strings, since it is one field of a "
            "form. For a list, take a str and split it."
        )
    if kind in (int, float) and None in (extra["low"], extra["high"]):
        raise bad('is a number, so it needs bounds, as in about("Rounds to play.", 1, 9).')
    if field.default is msgspec.NODEFAULT:
        raise bad("needs a default: add `= value` to its line.")
    allowed = (int, float) if kind in (int, float) else kind
    fits = field.default in choices if choices else isinstance(field.default, allowed)
    if field.default is not None and not fits:
        wanted = f"one of {choices}" if choices else f"of type {kind.__name__}"
        raise bad(f"must have a default that is {wanted}, not {field.default!r}.")
    return Field(
        name=field.name,
        key=field.encode_name,
        kind=kind,
        default=field.default,
        help=(field.type.extra_json_schema or {})["description"],
        choices=tuple(map(str, choices)),
        **extra,
    )


S = TypeVar("S", bound=Settings)


def resolve(settings: type[S], *layers: Mapping[str, Value]) -> S:
    """Build settings from JSON-keyed layers, where a later layer overrides an earlier one."""
    merged = {key: value for layer in layers for key, value in layer.items()}
    try:
        return msgspec.convert(merged, settings, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(
            "BAD_MESSAGE", phrase("Those settings cannot be used: {error}.", error=error)
        ) from None


def fitting(settings: type[Settings], values: Mapping[str, Value]) -> dict[str, Value]:
    """Those that still fit. A new version of a game may drop a setting, a choice or a type."""

    def fit(some: Mapping[str, Value]) -> bool:
        try:
            return bool(resolve(settings, some))
        except Refusal:
            return False

    return dict(values) if fit(values) else {k: v for k, v in values.items() if fit({k: v})}
