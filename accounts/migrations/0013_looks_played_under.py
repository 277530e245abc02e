from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0012_kept_session_hash"),
    ]

    operations = [
        migrations.AddField(
            model_name="result",
            name="look",
            field=models.PositiveSmallIntegerField(null=True),
        ),
    ]
