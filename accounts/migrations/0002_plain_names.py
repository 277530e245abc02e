from django.db import migrations, models


class Migration(migrations.Migration):
    """Changes in Python only: every table and column keeps its name."""

    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("player", "claim", "reserved_name"),
                migrations.AlterField(
                    "player",
                    "reserved_name",
                    models.TextField(db_column="claim", editable=False, null=True, unique=True),
                ),
                migrations.RenameField("result", "spare", "duplicate"),
                migrations.AlterField(
                    "result", "duplicate", models.BooleanField(db_column="spare", default=False)
                ),
                migrations.RenameModel("Standing", "Total"),
                migrations.AlterModelTable("total", "accounts_standing"),
                migrations.AlterField(
                    "total",
                    "player",
                    models.ForeignKey(
                        "accounts.player", models.CASCADE, db_index=False, related_name="totals"
                    ),
                ),
                migrations.AlterField(
                    "ban",
                    "expires",
                    models.DateTimeField(
                        blank=True,
                        help_text="In the site’s time zone. Blank is for good.",
                        null=True,
                    ),
                ),
            ]
        )
    ]
