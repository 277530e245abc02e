"""Who signs in (`User`, private) and who plays (`Player`, public)."""

import secrets
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.contrib.auth import hashers
from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy

from accounts.models.bulk_changes import SignallingQuerySet
from accounts.moderation import addresses
from accounts.moderation.lookalikes import confusable_form
from engine.names import FORMER_PLAYER, MAX_NAME_CODE_POINTS, name_key, username_key

if TYPE_CHECKING:
    from accounts.models.moderation import Ban

IMPOSED_NAME_LASTS = timedelta(days=30)  # for a guest, whose browser keeps offering the old one
_TAKEN = gettext_lazy("That username is taken.")


def new_identity() -> str:
    return secrets.token_hex(12)


class Accounts(UserManager["User"]):
    def get_queryset(self) -> models.QuerySet["User"]:
        return SignallingQuerySet(self.model, using=self._db)


class User(AbstractUser):
    # Sign-up takes any name that a player may have, where Django's own field refuses spaces.
    username = models.CharField(max_length=150, unique=True, error_messages={"unique": _TAKEN})
    # For signing in whatever the case, in any script: SQLite's own comparison folds only ASCII.
    folded = models.TextField(editable=False)
    # Above 0 only for an account from 0.1.0 whose username folds to the same as an older one's.
    namesake = models.PositiveIntegerField(db_default=0, default=0, editable=False)
    # By the session hash of an upgraded password hash, the one that its sessions already hold.
    kept_session_hash = models.JSONField(db_default={}, default=dict, editable=False)
    # There is nowhere to keep a real name, so no page can show one.
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]

    objects = Accounts()  # type: ignore[misc]

    REQUIRED_FIELDS = []

    class Meta:
        verbose_name = "account"
        constraints = [models.UniqueConstraint(fields=["folded", "namesake"], name="one_username")]

    @transaction.atomic  # with what the receivers of `pre_save` record
    def save(self, *args: Any, **kwargs: Any) -> None:
        self._check_username()  # `createsuperuser` calls no `clean`
        if (folded := username_key(self.username)) != self.folded:
            self.folded, self.namesake = folded, 0
        super().save(*args, **kwargs)

    def clean(self) -> None:
        super().clean()
        self._check_username()

    def check_password(self, raw_password: str) -> bool:
        """Django's own upgrade of a hash would sign the account out everywhere else."""
        return hashers.check_password(raw_password, self.password, self._upgrade_hash)

    def _upgrade_hash(self, raw_password: str) -> None:
        upgraded = User(password=hashers.make_password(raw_password))
        kept = {upgraded.get_session_auth_hash(): self.get_session_auth_hash()}
        unchanged = User._base_manager.filter(pk=self.pk, password=self.password)
        if unchanged.update(password=upgraded.password, kept_session_hash=kept):
            self.password, self.kept_session_hash = upgraded.password, kept

    def get_session_auth_hash(self) -> str:
        current = super().get_session_auth_hash()
        return str(self.kept_session_hash.get(current, current))

    @classmethod
    def stored_username(cls, typed: str) -> str | None:
        """The username that someone means, in whatever case they typed it."""
        alike = cls.objects.filter(folded=username_key(typed)).order_by("namesake")
        return max(
            alike.values_list("username", flat=True),
            key=lambda each: (each == typed, name_key(each) == name_key(typed)),
            default=None,
        )

    def _check_username(self) -> None:
        """Of two usernames that differ only in case, one could not sign in."""
        folded = username_key(self.username)
        if (
            folded != self.folded
            and User.objects.filter(folded=folded).exclude(pk=self.pk).exists()
        ):
            raise ValidationError({"username": _TAKEN})

    def get_full_name(self) -> str:
        return self.username

    get_short_name = get_full_name


class PlayerQuerySet(models.QuerySet["Player"]):
    def present(self) -> "PlayerQuerySet":
        return self.filter(gone=False)


class Player(models.Model):
    """One identity. `account` never changes, and only a guest is merged, into an account.

    The row of a player who is `gone` stays for a while, since seats may still carry its identity.
    """

    identity = models.CharField(max_length=64, unique=True, default=new_identity, editable=False)
    account = models.BooleanField(default=False, editable=False)
    user = models.OneToOneField(User, models.SET_NULL, null=True, editable=False)
    name = models.CharField(max_length=MAX_NAME_CODE_POINTS)
    # The confusable form of an account's name, which nobody else may use. A guest has none.
    reserved_name = models.TextField(null=True, unique=True, editable=False, db_column="claim")  # noqa: DJ001
    look = models.PositiveSmallIntegerField(default=0)
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, editable=False, related_name="merged"
    )
    gone = models.BooleanField(default=False, editable=False)  # merged or deleted, and nameless
    address = models.CharField(max_length=32, db_index=True, editable=False)  # addresses.pack
    seen = models.DateField("last seen", default=timezone.localdate, db_index=True, editable=False)
    # The site's revision when the profile last changed in a way that running lobbies must follow.
    revision = models.BigIntegerField(default=0, db_default=0, editable=False)
    # The browser id that a ban on this player also holds for: a guest's, once it has left them.
    browser = models.CharField(max_length=64, db_default="", default="", editable=False)
    # When a moderator chose the name. None once the player has chosen another.
    renamed_on = models.DateField(null=True, editable=False)

    objects = PlayerQuerySet.as_manager()

    class Meta:
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return self.name or FORMER_PLAYER

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.reserved_name = self.reserved_form()
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.pk])

    @property
    def last_address(self) -> str:
        return addresses.unpack(self.address)

    @property
    def ban(self) -> "Ban | None":
        return self.bans.in_force().first() if self.pk else None

    @property
    def must_keep_name(self) -> bool:
        if self.account or self.gone or self.renamed_on is None:
            return False
        return timezone.localdate() < self.renamed_on + IMPOSED_NAME_LASTS

    def reserved_form(self) -> str | None:
        return confusable_form(self.name) if self.account and not self.gone else None

    def identities(self) -> list[str]:
        """Every identity that this player's seats may carry."""
        return [self.identity, *self.merged.values_list("identity", flat=True)]
