import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0024_copies"),
    ]

    operations = [
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("digest", models.CharField(help_text="The file's SHA-256.", max_length=64)),
                ("games", models.PositiveIntegerField(help_text="How many the file lists.")),
                (
                    "outcomes",
                    models.JSONField(
                        default=dict, help_text="How many games came to each, so far."
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ImportBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(db_index=True, help_text="Its place in the file."),
                ),
                ("records", models.BinaryField(help_text="A JSON list, compressed.")),
                (
                    "part_of",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="games.import",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
