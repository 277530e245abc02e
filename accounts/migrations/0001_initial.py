import django.contrib.auth.models
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

import accounts.models.moderation
import accounts.models.people


def vacuum_standings_often(apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A board is counted from its index alone only where PostgreSQL has vacuumed since a change."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute(
            "ALTER TABLE accounts_standing SET ("
            "autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, "
            "autovacuum_vacuum_insert_scale_factor = 0)"
        )


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="BlockedWord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "word",
                    models.CharField(
                        help_text="Case, spacing, accents, repeated and look-alike letters make no difference.",
                        max_length=50,
                        unique=True,
                        validators=[accounts.models.moderation.validate_word],
                    ),
                ),
                (
                    "anywhere",
                    models.BooleanField(
                        default=False,
                        help_text="Leave this off for a word that is part of ordinary names, as “ass” is of “Cassie”. Turn it on for scripts that are written without spaces.",
                        verbose_name="also inside words",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                ("mode", models.CharField(max_length=64)),
                ("public", models.BooleanField()),
                ("ranked", models.BooleanField()),
                ("per_life", models.BooleanField()),
                ("outcome", models.CharField(max_length=16)),
                ("seconds", models.FloatField()),
                ("ended", models.DateTimeField()),
            ],
            options={
                "verbose_name_plural": "matches",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="email address"),
                ),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="date joined"
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "That username is taken."},
                        max_length=150,
                        unique=True,
                    ),
                ),
                ("folded", models.TextField(db_index=True, editable=False)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "account",
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "identity",
                    models.CharField(
                        default=accounts.models.people.new_identity,
                        editable=False,
                        max_length=64,
                        unique=True,
                    ),
                ),
                ("account", models.BooleanField(default=False, editable=False)),
                ("name", models.CharField(max_length=100)),
                ("claim", models.TextField(editable=False, null=True, unique=True)),
                ("look", models.PositiveSmallIntegerField(default=0)),
                ("gone", models.BooleanField(default=False, editable=False)),
                ("address", models.CharField(db_index=True, editable=False, max_length=32)),
                (
                    "seen",
                    models.DateField(
                        db_index=True,
                        default=django.utils.timezone.localdate,
                        editable=False,
                        verbose_name="last seen",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="merged",
                        to="accounts.player",
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": ("view", "change"),
            },
        ),
        migrations.CreateModel(
            name="Switches",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "maintenance",
                    models.BooleanField(
                        default=False,
                        help_text="No new match starts. Those in progress are played out.",
                    ),
                ),
                (
                    "sign_ups",
                    models.BooleanField(
                        default=True,
                        help_text="Visitors can create accounts.",
                        verbose_name="sign-ups",
                    ),
                ),
                (
                    "guest_play",
                    models.BooleanField(
                        default=True,
                        help_text="Visitors can play without signing in. Anyone can still watch.",
                    ),
                ),
                (
                    "lobby_creation",
                    models.BooleanField(
                        default=True, help_text="Players can create private lobbies."
                    ),
                ),
                ("revision", models.CharField(editable=False, max_length=16)),
            ],
            options={
                "verbose_name": "switches",
                "verbose_name_plural": "switches",
                "default_permissions": ("view", "change"),
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("id", 1)), name="one_row_of_switches"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Ban",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "network",
                    models.CharField(
                        blank=True,
                        help_text="An address or a range, such as 203.0.113.7 or 203.0.113.0/24. Staff are exempt.",
                        max_length=64,
                        verbose_name="address",
                    ),
                ),
                (
                    "reason",
                    models.CharField(help_text="The banned player sees this.", max_length=200),
                ),
                (
                    "expires",
                    models.DateTimeField(
                        blank=True, help_text="In UTC. Blank is for good.", null=True
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "player",
                    models.ForeignKey(
                        blank=True,
                        help_text="An account or a guest.",
                        limit_choices_to={"gone": False},
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bans",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("player__isnull", False),
                            models.Q(("network", ""), _negated=True),
                            _connector="OR",
                        ),
                        name="ban_has_a_target",
                        violation_error_message="Choose a player or give an address.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("wins", models.IntegerField(default=0)),
                ("orbs", models.BigIntegerField(default=0)),
                ("kills", models.BigIntegerField(default=0)),
                ("deaths", models.BigIntegerField(default=0)),
                ("milliseconds", models.BigIntegerField(default=0)),
                ("rated", models.IntegerField(default=0)),
                ("skill", models.BigIntegerField(default=0)),
                ("certainty", models.BigIntegerField(default=0)),
                ("seat", models.BigIntegerField()),
                ("life", models.BigIntegerField()),
                ("bot_name", models.TextField(blank=True)),
                ("left", models.BooleanField(default=False)),
                ("place", models.IntegerField()),
                ("score", models.BigIntegerField()),
                ("mode", models.CharField(max_length=64)),
                ("ranked", models.BooleanField()),
                ("day", models.DateField()),
                ("ended", models.DateTimeField()),
                ("spare", models.BooleanField(default=False)),
                ("voided", models.BooleanField(default=False)),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="accounts.match",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="results",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "permissions": [("void_result", "Can void and restore results")],
                "default_permissions": ("view",),
                "indexes": [
                    models.Index(fields=["player", "mode", "id"], name="result_history"),
                    models.Index(fields=["match", "-score", "id"], name="result_best_lives"),
                    models.Index(fields=["mode", "id"], name="result_by_mode"),
                    models.Index(
                        condition=models.Q(("voided", True)), fields=["id"], name="result_voided"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("match", "seat", "life"), name="one_result")
                ],
            },
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("wins", models.IntegerField(default=0)),
                ("orbs", models.BigIntegerField(default=0)),
                ("kills", models.BigIntegerField(default=0)),
                ("deaths", models.BigIntegerField(default=0)),
                ("milliseconds", models.BigIntegerField(default=0)),
                ("rated", models.IntegerField(default=0)),
                ("skill", models.BigIntegerField(default=0)),
                ("certainty", models.BigIntegerField(default=0)),
                ("mode", models.CharField(max_length=64)),
                ("period", models.CharField(max_length=16)),
                ("games", models.IntegerField(default=0)),
                ("best", models.BigIntegerField(default=0)),
                ("rating", models.IntegerField(null=True)),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["period", "mode", "-best", "player"], name="board_best"),
                    models.Index(fields=["period", "mode", "-kills", "player"], name="board_kills"),
                    models.Index(fields=["period", "mode", "-wins", "player"], name="board_wins"),
                    models.Index(fields=["period", "mode", "-orbs", "player"], name="board_orbs"),
                    models.Index(
                        fields=["period", "mode", "-rating", "player"], name="board_rating"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("player", "period", "mode"), name="one_standing"
                    )
                ],
            },
        ),
        migrations.RunPython(vacuum_standings_often, migrations.RunPython.noop),
    ]
