"""Adds subtotals of each player's games, in place of the indexes that those sums read."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0038_party_of_two"),
    ]

    operations = [
        migrations.RemoveIndex(model_name="game", name="game_waiting"),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["player", "logged_status", "mode"], name="game_waiting"),
        ),
        migrations.CreateModel(
            name="Subtotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "zone",
                    models.CharField(
                        help_text="The time zone that its days are in.", max_length=64
                    ),
                ),
                (
                    "games",
                    models.PositiveIntegerField(
                        help_text="How many it covers, in the order started."
                    ),
                ),
                ("last_start", models.DateTimeField()),
                ("last_id", models.BigIntegerField()),
                (
                    "last_end",
                    models.DateTimeField(help_text="No game that it counts as ended did so later."),
                ),
                (
                    "open_games",
                    models.JSONField(
                        help_text="How each stood, by id. A move in one outdates this."
                    ),
                ),
                ("sums", models.JSONField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RemoveIndex(
            model_name="game",
            name="game_best_entry",
        ),
        migrations.RemoveIndex(
            model_name="game",
            name="game_feats",
        ),
        migrations.RemoveIndex(
            model_name="game",
            name="game_tally",
        ),
        migrations.RemoveIndex(
            model_name="game",
            name="game_figures",
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["player", "mode", "started_at"], name="game_latest"),
        ),
        migrations.AddField(
            model_name="subtotal",
            name="player",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="subtotals",
                to="games.player",
            ),
        ),
        migrations.AddConstraint(
            model_name="subtotal",
            constraint=models.UniqueConstraint(
                fields=("player", "zone", "games"), name="one_subtotal_each"
            ),
        ),
    ]
