from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0011_shipped_blocked_words"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="kept_session_hash",
            field=models.JSONField(db_default={}, default=dict, editable=False),
        ),
    ]
