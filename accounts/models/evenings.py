"""Tonight's score as it stood when a playlist ended. Whoever is first is its champion."""

from django.db import models
from django.urls import reverse

from accounts.models.people import Player
from engine.names import FORMER_PLAYER


class Evening(models.Model):
    key = models.CharField(max_length=64, unique=True)
    ended = models.DateTimeField(auto_now_add=True)
    matches = models.JSONField()  # their keys, in the order played

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"evening {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("evening", args=[self.key])


class EveningResult(models.Model):
    evening = models.ForeignKey(Evening, models.CASCADE, related_name="results", db_index=False)
    row = models.IntegerField()
    # These two are as in `Result`.
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="evenings")
    played_as = models.TextField(blank=True)
    place = models.IntegerField()
    wins = models.IntegerField()
    points = models.IntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["evening", "row"], name="one_evening_row")]

    def __str__(self) -> str:
        return f"evening result {self.pk}"

    @property
    def name(self) -> str:
        return self.played_as or self.player.name if self.player else FORMER_PLAYER
