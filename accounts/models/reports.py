"""What players have reported, until an admin deals with it."""

from django.db import models

from accounts.models.people import Player


class Report(models.Model):
    """One thing, however many reported it. It says nothing of who they were."""

    class Kind(models.TextChoices):
        NAME = "name"
        LINE = "line"
        DRAWING = "drawing"
        PHOTO = "photo"

    key = models.CharField(max_length=32, unique=True)  # equal for reports of the same thing
    player = models.ForeignKey(Player, models.CASCADE, related_name="reports")  # whose it is
    kind = models.CharField(max_length=8, choices=Kind)
    mode = models.CharField("game", max_length=64)
    text = models.TextField(blank=True)
    picture = models.BinaryField()  # a drawing's ink, or a JPEG
    # A keyed hash for each, which differs from report to report: enough to count them once.
    reporters = models.JSONField(default=list)
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        default_permissions = ("view", "delete")

    def __str__(self) -> str:
        return f"Report {self.pk}"  # the admin's history keeps this, and must not keep a name
