"""The directory of lobbies and workers, presets, and what a lobby leaves in the database."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.functions import Now

from engine.lobby import LOBBY_LOAD

LEASE = timedelta(seconds=settings.ORBGAME_LEASE_SECONDS)


class Preset(models.Model):
    """Settings for a mode. The one whose slug is the mode's name is what Play uses."""

    slug = models.SlugField(unique=True, max_length=100)
    title = models.CharField(max_length=100)
    mode = models.CharField(max_length=100)
    values = models.JSONField(default=dict, blank=True)  # a missing setting is inherited
    offered = models.BooleanField(default=True, help_text="Show it on the home page.")
    ranked = models.BooleanField(
        default=False, help_text="Its public matches count towards leaderboards and ratings."
    )
    revision = models.PositiveIntegerField(default=1, editable=False)  # of values and ranked

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title

    def save(self, **options: Any) -> None:
        if before := Preset.objects.filter(pk=self.pk).first():
            changed = (before.values, before.ranked) != (self.values, self.ranked)
            self.revision = before.revision + changed
        super().save(**options)

    @property
    def is_default(self) -> bool:
        return self.slug == self.mode


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(heartbeat__gt=Now() - LEASE)


class Worker(models.Model):
    """A lease. Each start of a worker has a new id."""

    id = models.CharField(primary_key=True, max_length=100)
    heartbeat = models.DateTimeField()  # on the database's clock
    started = models.DateTimeField(db_default=Now())
    capacity = models.PositiveIntegerField()
    draining = models.BooleanField(default=False)
    stats = models.JSONField(default=dict)  # lobbies.worker.stats.Stats

    objects = WorkerQuerySet.as_manager()

    class Meta:
        default_permissions = ["view"]
        permissions = [("drain_worker", "Can drain worker")]

    def __str__(self) -> str:
        return self.id


class LobbyQuerySet(models.QuerySet["Lobby"]):
    def running(self) -> "LobbyQuerySet":
        return self.filter(owner__in=Worker.objects.alive().values("id"))


class Lobby(models.Model):
    """An open lobby. Closing deletes the row, which frees its code; its id is never reused."""

    code = models.CharField(max_length=6, unique=True)
    secret = models.BinaryField()
    public = models.BooleanField()
    pinned = models.BooleanField(default=False)
    sequence = models.PositiveIntegerField(null=True)  # of quick play's lobbies on its preset
    creator = models.CharField(max_length=64, blank=True)  # the network of the player who made it
    creator_session = models.CharField(max_length=16, blank=True, db_column="creator_browser")
    first_match = models.JSONField(db_column="first_plan")  # engine.lobby.MatchConfig
    created = models.DateTimeField(db_default=Now())

    owner = models.CharField("worker", max_length=100, blank=True)
    epoch = models.PositiveIntegerField(default=1)  # rises with each change of owner
    crashes = models.PositiveIntegerField(default=0)  # owners lost since it last ran well

    # As its runner last reported.
    mode = models.CharField(max_length=100)
    preset = models.CharField(max_length=100)
    revision = models.PositiveIntegerField()
    phase = models.CharField(max_length=10, default="WAITING")
    max_players = models.PositiveIntegerField()
    players = models.PositiveIntegerField(default=0)
    connected = models.PositiveIntegerField(default=0)
    load = models.PositiveIntegerField(default=LOBBY_LOAD)  # with its bots and spectators
    absent = models.TextField(blank=True, db_default="")  # see engine.lobby.Summary
    tick_ms = models.FloatField(default=0)

    objects = LobbyQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "lobbies"
        constraints = [
            models.UniqueConstraint(fields=["preset", "sequence"], name="one_next_lobby")
        ]
        indexes = [
            # All that workers read twice a second, and that choosing a worker sums.
            models.Index(fields=["owner", "epoch", "load", "id"], name="lobby_by_owner"),
            models.Index(fields=["creator"], name="lobby_by_creator"),
        ]
        default_permissions = ["add", "view"]
        permissions = [
            ("announce_lobby", "Can announce to lobbies"),
            ("close_lobby", "Can close lobby"),
            ("end_lobby", "Can end a lobby's match"),
            ("kick_lobby", "Can kick a player from a lobby"),
            ("start_lobby", "Can start a lobby's match"),
        ]

    def __str__(self) -> str:
        return self.code


class Checkpoint(models.Model):
    """A lobby's last whole checkpoint. Its `CheckpointDiff` may be newer."""

    lobby = models.OneToOneField(Lobby, models.CASCADE, primary_key=True)
    state = models.BinaryField()
    now = models.BigIntegerField()  # the lobby's clock
    relays = models.JSONField()  # to tell at once when the lobby moves
    fallback = models.BinaryField(
        db_column="standings"
    )  # scorecards, if `state` cannot be restored

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Checkpoint of lobby {self.lobby_id}"


class CheckpointDiff(models.Model):
    """See `lobbies.worker.diffs`. It is deleted whenever its base is replaced."""

    lobby = models.OneToOneField(Lobby, models.CASCADE, primary_key=True)
    now = models.BigIntegerField()
    state = models.BinaryField()
    records = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Checkpoint diff of lobby {self.lobby_id}"


class BroughtSets(models.Model):
    """What hosts have brought to a lobby, written with its checkpoint only when it has changed."""

    lobby = models.OneToOneField(Lobby, models.CASCADE, primary_key=True)
    data = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Sets of lobby {self.lobby_id}"


class Upload(models.Model):
    """A picture that a player sent to a game. Whoever is sent its key may fetch it."""

    key = models.CharField(max_length=32, primary_key=True)
    lobby = models.ForeignKey(Lobby, models.CASCADE)
    created = models.DateTimeField(db_default=Now())
    data = models.BinaryField()  # JPEG

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Upload to lobby {self.lobby_id}"


class LogChunk(models.Model):
    """The next inputs of the match in a lobby's checkpoint."""

    # An id or another index would each cost a page for every write.
    pk = models.CompositePrimaryKey("lobby", "number")
    lobby = models.ForeignKey(Lobby, models.CASCADE, db_index=False)
    key = models.CharField(max_length=32)  # the match's
    number = models.PositiveIntegerField()  # from 0
    data = models.BinaryField()  # zlib

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Log chunk {self.number} of lobby {self.lobby_id}"


class Dump(models.Model):
    """The match in a lobby's checkpoint, as it was a short while before."""

    lobby = models.OneToOneField(Lobby, models.CASCADE, primary_key=True)
    chunks = models.PositiveIntegerField()  # how many of its log came before
    data = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Dump of lobby {self.lobby_id}"


class ReplayChunk(models.Model):
    """A part of the replay of a match that is under way."""

    lobby = models.ForeignKey(Lobby, models.CASCADE)
    key = models.CharField(max_length=32)
    offset = models.PositiveIntegerField()
    data = models.BinaryField()  # zlib

    class Meta:
        db_table = "lobbies_tape"
        constraints = [models.UniqueConstraint(fields=["key", "offset"], name="one_tape_per_place")]
        default_permissions = ()

    def __str__(self) -> str:
        return f"Replay chunk at byte {self.offset}"


class Replay(models.Model):
    key = models.CharField(max_length=32, primary_key=True)  # the match's
    size = models.PositiveIntegerField()
    created = models.DateTimeField(db_default=Now(), db_index=True)
    data = models.BinaryField()  # gzip
    loose_seats = models.JSONField(null=True)  # if there are any: see `Game.loose_names`

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Replay of {self.created}"
