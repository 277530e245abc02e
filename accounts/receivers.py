"""What follows from Django's own events, whichever page, command or admin action caused them."""

from typing import Any

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from accounts import profiles, signals
from accounts.models import Ban, BlockedWord, Switches, User


@receiver(post_save, sender=User)
def give_account_a_player(instance: User, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw:  # a fixture brings its own
        profiles.create_player(instance, instance.username)


@receiver([post_save, post_delete], sender=Ban)
@receiver([post_save, post_delete], sender=BlockedWord)
def revise_rules(**_: Any) -> None:
    Switches.revise()


@receiver(post_save, sender=Ban)
def end_banned_play(instance: Ban, raw: bool, **_: Any) -> None:
    if instance.in_force and not raw:
        signals.send_on_commit(
            signals.evicted,
            identities=instance.player.identities() if instance.player else [],
            network=instance.network or None,
            reason="BANNED",
            message=instance.message,
        )
