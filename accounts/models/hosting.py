"""What a host brings to a game, and what they take home from it. Nobody else may read either."""

from django.db import models
from django.urls import reverse

from accounts.models.people import Player
from accounts.models.records import Match


class ContentSet(models.Model):
    """A list of words or a table, for one game."""

    owner = models.ForeignKey(Player, models.CASCADE, related_name="content_sets")
    mode = models.CharField(max_length=64)
    title = models.CharField(max_length=60)
    text = models.TextField()  # CSV, which is read again for each use: the game may have changed
    size = models.PositiveIntegerField()  # words or rows
    saved = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()
        ordering = ["-saved"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("content_set", args=[self.mode, self.pk])


class Download(models.Model):
    """The table that a match offered its host."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True)
    owner = models.ForeignKey(Player, models.CASCADE, related_name="downloads")
    rows = models.BinaryField()  # msgpack, with references in place of names
    loose_seats = models.JSONField()  # see `Game.loose_names`
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Download of match {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("match_download", args=[self.match.key])
