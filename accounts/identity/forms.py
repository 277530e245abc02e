"""Forms for a player's own pages."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from accounts.identity import profiles
from accounts.models import Player
from accounts.wording import translated
from engine.names import LOOKS
from engine.refusals import Refusal


@contextmanager
def as_validation_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise ValidationError(translated(refusal.phrase), code=refusal.reason) from None


class ProfileForm(forms.ModelForm):  # type: ignore[type-arg]
    look = forms.TypedChoiceField(choices=[(each, each) for each in range(LOOKS)], coerce=int)

    class Meta:
        model = Player
        fields = ["name", "look"]
        labels = {"name": _("Display name")}
        help_texts = {"name": _("Everyone sees this, in games and on leaderboards.")}

    def clean_name(self) -> str:
        with as_validation_error():
            return profiles.free_name(self.cleaned_data["name"], self.instance)
