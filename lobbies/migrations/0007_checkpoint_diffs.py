from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def keep_diffs_inline(_apps: Any, schema_editor: Any) -> None:
    """PostgreSQL would move one of over 2 KB to a side table, at twice the writes."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute(
            "ALTER TABLE lobbies_checkpointdiff SET (toast_tuple_target = 8160, fillfactor = 50)"
        )


class Migration(migrations.Migration):
    dependencies = [
        ("lobbies", "0006_sets_and_uploads"),
    ]

    operations = [
        migrations.CreateModel(
            name="CheckpointDiff",
            fields=[
                (
                    "lobby",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="lobbies.lobby",
                    ),
                ),
                ("now", models.BigIntegerField()),
                ("state", models.BinaryField()),
                ("records", models.BinaryField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RunPython(keep_diffs_inline, migrations.RunPython.noop),
        migrations.AlterField(
            model_name="lobby",
            name="owner",
            field=models.CharField(blank=True, max_length=100, verbose_name="worker"),
        ),
        migrations.AddIndex(
            model_name="lobby",
            index=models.Index(fields=["owner", "epoch", "load", "id"], name="lobby_by_owner"),
        ),
        migrations.AddIndex(
            model_name="lobby",
            index=models.Index(fields=["creator"], name="lobby_by_creator"),
        ),
    ]
