import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0032_new_names"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="player",
            options={"verbose_name": "person", "verbose_name_plural": "people"},
        ),
        migrations.AlterModelOptions(
            name="removal",
            options={
                "default_permissions": ("view", "add"),
                "permissions": [("undo_removal", "Can undo removal")],
                "verbose_name_plural": "removals and clearances",
            },
        ),
        migrations.AddField(
            model_name="user",
            name="rename_reason",
            field=models.TextField(blank=True, default="", editable=False),
        ),
        migrations.CreateModel(
            name="RetiredName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("spelling", models.CharField(db_index=True, max_length=64)),
                ("look", models.CharField(db_index=True, max_length=64)),
                ("written_look", models.CharField(db_index=True, max_length=64)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="retired_names",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
