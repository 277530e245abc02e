import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_names_played_under"),
    ]

    operations = [
        migrations.CreateModel(
            name="ContentSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mode", models.CharField(max_length=64)),
                ("title", models.CharField(max_length=60)),
                ("text", models.TextField()),
                ("size", models.PositiveIntegerField()),
                ("saved", models.DateTimeField(auto_now=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="content_sets",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "ordering": ["-saved"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Download",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="accounts.match",
                    ),
                ),
                ("rows", models.BinaryField()),
                ("loose_seats", models.JSONField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="downloads",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
