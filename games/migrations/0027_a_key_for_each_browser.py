import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0026_claims"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="devicelink",
            name="masked_cookie",
        ),
        migrations.AddField(
            model_name="devicelink",
            name="leads_to",
            field=models.TextField(blank=True, help_text="The game that was being played."),
        ),
        migrations.CreateModel(
            name="GuestKey",
            fields=[
                (
                    "digest",
                    models.CharField(
                        help_text="A hash of its cookie.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guest_keys",
                        to="games.player",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
