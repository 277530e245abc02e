"""Matches, their results, and the totals that sum them. Only `accounts.results.totals` sums."""

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext

from accounts.models.people import Player
from engine.leaderboards import kind_of
from engine.names import FORMER_PLAYER


class Match(models.Model):
    key = models.CharField(max_length=64, unique=True)
    mode = models.CharField(max_length=64)
    public = models.BooleanField()
    ranked = models.BooleanField()
    per_life = models.BooleanField()
    outcome = models.CharField(max_length=16)
    teams = models.JSONField(db_default=[])  # each `engine.game.Team`, best first
    seconds = models.FloatField()
    ended = models.DateTimeField()  # while it is still playing, when its latest life ended

    class Meta:
        default_permissions = ()
        verbose_name_plural = "matches"

    def __str__(self) -> str:
        return f"{self.mode} match {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.key])

    @property
    def milliseconds(self) -> float:
        return self.seconds * 1000


class Tally(models.Model):
    """What adds up. All are whole numbers, so that a sum is exact in any order."""

    wins = models.IntegerField(default=0)
    orbs = models.BigIntegerField(default=0)
    kills = models.BigIntegerField(default=0)
    deaths = models.BigIntegerField(default=0)
    milliseconds = models.BigIntegerField(default=0)
    rated = models.IntegerField(default=0)  # games that moved the rating
    skill = models.BigIntegerField(default=0)  # this and the next: see accounts.results.ratings
    certainty = models.BigIntegerField(default=0)

    class Meta:
        abstract = True


class Result(Tally):
    match = models.ForeignKey(Match, models.CASCADE, related_name="results", db_index=False)
    seat = models.BigIntegerField()
    life = models.BigIntegerField()
    # None for a bot, and for someone who was deleted or pruned.
    player = models.ForeignKey(
        Player, models.SET_NULL, null=True, related_name="results", db_index=False
    )
    bot_name = models.TextField(blank=True)
    # A person's name in a private match. A public one shows the name that they have today.
    played_as = models.TextField(blank=True, default="", db_default="")
    # In the match, where guests are given different ones. Older results have none.
    look = models.PositiveSmallIntegerField(null=True)
    left = models.BooleanField(default=False)
    place = models.IntegerField()
    score = models.BigIntegerField()
    peak = models.BigIntegerField(null=True)  # where the score rose and fell, its highest
    team = models.IntegerField(db_default=0)  # an id in the match's `teams`
    board_values = models.JSONField(null=True)  # as in `engine.game.Score`
    # No other person played against them, so a win is in the player's own stats and on no board.
    uncontested = models.BooleanField(db_default=False)
    # Copied from the match, so that summing a player's results needs no join.
    mode = models.CharField(max_length=64)
    ranked = models.BooleanField()
    day = models.DateField()
    ended = models.DateTimeField()
    # Of one player's several seats in a match, all but the best. These are not summed.
    duplicate = models.BooleanField(default=False, db_column="spare")
    voided = models.BooleanField(default=False)

    class Meta:
        default_permissions = ("view",)
        permissions = [("void_result", "Can void and restore results")]
        constraints = [models.UniqueConstraint(fields=["match", "seat", "life"], name="one_result")]
        indexes = [
            models.Index(fields=["player", "mode", "id"], name="result_history"),
            models.Index(fields=["match", "-score", "id"], name="result_best_lives"),
            models.Index(fields=["mode", "id"], name="result_by_mode"),
            models.Index(fields=["id"], condition=Q(voided=True), name="result_voided"),
        ]

    def __str__(self) -> str:
        return f"{self.mode} result {self.pk}"

    @property
    def name(self) -> str:
        if self.player:
            return self.played_as or self.player.name
        return self.bot_name or gettext(FORMER_PLAYER)


class Total(Tally):
    """The sum of one player's results in one mode and period. Each board is an index on it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="totals", db_index=False)
    mode = models.CharField(max_length=64)
    period = models.CharField(max_length=16)  # see accounts.results.periods
    games = models.IntegerField(default=0)
    best = models.BigIntegerField(default=0)
    rating = models.IntegerField(null=True)  # None without a rated game in the period

    class Meta:
        db_table = "accounts_standing"
        default_permissions = ()
        constraints = [
            # In this order, SQLite prefers it to a board's index for finding a player's rows.
            models.UniqueConstraint(fields=["player", "period", "mode"], name="one_standing")
        ]
        indexes = [
            models.Index(fields=["period", "mode", f"-{metric}", "player"], name=f"board_{metric}")
            for metric in ("best", "kills", "wins", "orbs", "rating")
        ]

    def __str__(self) -> str:
        return f"{self.mode} total {self.pk}"


class BoardTotal(models.Model):
    """What one player's results give on one of a game's own leaderboards, in one period."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="board_totals", db_index=False)
    mode = models.CharField(max_length=64)
    period = models.CharField(max_length=16)
    board = models.CharField(max_length=48)  # a `Leaderboard.id`
    games = models.IntegerField()  # that gave it a value
    # The value, or minus it where the lowest is best, so that one index serves every kind.
    merit = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["player", "period", "mode", "board"], name="one_board_total"
            )
        ]
        indexes = [
            models.Index(fields=["period", "mode", "board", "-merit", "player"], name="board_merit")
        ]

    def __str__(self) -> str:
        return f"{self.mode} board total {self.pk}"

    @staticmethod
    def sign_of(board: str) -> int:
        return -1 if kind_of(board) == "lowest" else 1

    @property
    def value(self) -> int:
        """In hundredths."""
        return self.sign_of(self.board) * self.merit


class SavedData(models.Model):
    """One player's `player.saved` in one game."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="saved_data", db_index=False)
    mode = models.CharField(max_length=64)
    data = models.TextField(blank=True)  # see engine.saved. PostgreSQL's JSON cannot hold a NUL

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["player", "mode"], name="one_saved_data")]

    def __str__(self) -> str:
        return f"{self.mode} saved data {self.pk}"
