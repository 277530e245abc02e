"""What keeps someone from playing: bans, words, switches and sign-outs."""

import secrets
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models.bulk_changes import SignallingQuerySet
from accounts.models.people import Player
from accounts.moderation import addresses
from accounts.moderation.lookalikes import MIN_WORD_LETTERS, letters
from engine.phrases import Phrase, phrase


class Switches(models.Model):
    """One row, read again for each decision, so that a change acts at once in every process."""

    maintenance = models.BooleanField(
        default=False, help_text="No new match starts. Those in progress are played out."
    )
    sign_ups = models.BooleanField(
        "sign-ups", default=True, help_text="Visitors can create accounts."
    )
    guest_play = models.BooleanField(
        default=True, help_text="Visitors can play without signing in. Anyone can still watch."
    )
    lobby_creation = models.BooleanField(
        default=True, help_text="Players can create private lobbies."
    )
    public_chat = models.BooleanField(
        "chat in public lobbies",
        default=False,
        db_default=False,
        help_text="Strangers, children among them, can write to each other. Someone should then "
        "read the reports. Private lobbies have chat either way.",
    )
    # Changes with any ban or blocked word: it tells each process to drop its copy of them.
    blocklist_revision = models.CharField(max_length=16, editable=False, db_column="revision")
    # Rises with each change that running lobbies must catch up with. See `reconciliation`.
    revision = models.BigIntegerField(default=0, db_default=0, editable=False, db_column="changes")

    objects = SignallingQuerySet.as_manager()

    class Meta:
        default_permissions = ("view", "change")
        verbose_name = verbose_name_plural = "switches"
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_row_of_switches")]

    def __str__(self) -> str:
        return "Switches"

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        """The row stays locked until the commit, so revisions become visible in order."""
        self.pk = 1
        stored = Switches.objects.select_for_update().values_list("revision", flat=True)
        self.revision = max(stored, default=0) + 1
        self.blocklist_revision = secrets.token_hex(8)  # never one that a process may hold
        super().save(*args, **kwargs)

    @classmethod
    def current(cls) -> "Switches":
        return next(iter(cls.objects.all()), None) or cls(pk=1)

    @classmethod
    def revise(cls, *other_fields: str) -> int:
        """Returns the new revision. Call it in the transaction that makes the change."""
        switches, _ = cls.objects.get_or_create(pk=1)
        switches.save(update_fields=["revision", *other_fields])
        return switches.revision

    @classmethod
    def revise_blocklist(cls) -> None:
        cls.revise("blocklist_revision")


class SignOut(models.Model):
    """Ends the seats that were taken before it: one browser's, or after a new password, those of
    its `player` in every browser but that one."""

    revision = models.BigIntegerField(db_index=True)
    browser = models.CharField(max_length=64, blank=True)
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    day = models.DateField(default=timezone.localdate)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Sign-out {self.pk}"


class BanQuerySet(SignallingQuerySet["Ban"]):
    def in_force(self) -> "BanQuerySet":
        return self.filter(Q(expires=None) | Q(expires__gt=timezone.now()))


class Ban(models.Model):
    """Saving one ends the current play of everyone whom it hits."""

    player = models.ForeignKey(
        Player,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="bans",
        limit_choices_to={"gone": False},
        help_text="An account or a guest.",
    )
    network = models.CharField(
        "address",
        max_length=64,
        blank=True,
        help_text="An address or a range, such as 203.0.113.7 or 203.0.113.0/24. Staff are exempt.",
    )
    reason = models.CharField(max_length=200, help_text="The banned player sees this.")
    expires = models.DateTimeField(
        null=True, blank=True, help_text="In the site’s time zone. Blank is for good."
    )
    created = models.DateTimeField(auto_now_add=True)

    objects = BanQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(player__isnull=False) | ~Q(network=""),
                name="ban_has_a_target",
                violation_error_message="Choose a player or give an address.",
            )
        ]

    def __str__(self) -> str:
        return f"Ban {self.pk}"  # the admin's history keeps this, and must not keep a name

    @transaction.atomic  # with the revision that it raises
    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.network:  # a shell has no form, and a bad one would stop every ban being checked
            addresses.network(self.network)
        super().save(*args, **kwargs)

    @property
    def in_force(self) -> bool:
        return self.expires is None or self.expires > timezone.now()

    @property
    def message(self) -> Phrase:
        if not self.expires:
            return phrase("You are banned from this server. Reason: {reason}", reason=self.reason)
        return phrase(
            "You are banned from this server until {time}. Reason: {reason}",
            time=timezone.localtime(self.expires).strftime("%Y-%m-%d %H:%M %Z"),
            reason=self.reason,
        )


def validate_word(word: str) -> None:
    if len(letters(word)) < MIN_WORD_LETTERS:
        raise ValidationError(f"A word needs at least {MIN_WORD_LETTERS} letters or digits.")


class BlockedWord(models.Model):
    word = models.CharField(
        max_length=50,
        unique=True,
        validators=[validate_word],
        help_text="Case, spacing, accents, repeated and look-alike letters make no difference.",
    )
    anywhere = models.BooleanField(
        "also inside words",
        default=False,
        help_text="Leave this off for a word that is part of ordinary names, as “ass” is of "
        "“Cassie”. Turn it on for scripts that are written without spaces.",
    )

    objects = SignallingQuerySet.as_manager()

    def __str__(self) -> str:
        return self.word
