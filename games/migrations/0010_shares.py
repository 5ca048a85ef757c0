import django.db.models.deletion
from django.db import migrations, models

import games.models.sharing


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0009_set_aside"),
    ]

    operations = [
        migrations.CreateModel(
            name="Share",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="games.game",
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=games.models.sharing.new_token,
                        editable=False,
                        max_length=32,
                        unique=True,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
