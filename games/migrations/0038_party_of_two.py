"""Renames the label of `two_player`. No row changes."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0037_a_player_for_each_account"),
    ]

    operations = [
        migrations.AlterField(
            model_name="game",
            name="mode",
            field=models.CharField(
                choices=[
                    ("traditional", "Traditional"),
                    ("two_player", "Party of two"),
                    ("classic", "Classic"),
                    ("rush", "60-second Rush"),
                    ("daily", "Daily"),
                    ("party", "Party"),
                ],
                max_length=12,
            ),
        ),
    ]
