import django.db.models.functions.comparison
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0023_own_seat"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="imported",
            field=models.BooleanField(
                default=False,
                help_text="Came from a file, whose writer could choose its dice and times.",
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="original",
            field=models.UUIDField(
                blank=True, help_text="A copy's: the id of the game as it was played.", null=True
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(
                models.F("player"),
                django.db.models.functions.comparison.Coalesce("original", "uuid"),
                name="one_game_per_original",
            ),
        ),
    ]
