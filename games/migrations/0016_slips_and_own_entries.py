from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0015_fill_looks"),
    ]

    operations = [
        migrations.AddField(
            model_name="mistake",
            name="is_slip",
            field=models.BooleanField(
                blank=True,
                help_text="Of the finger. Empty in older rows, until a chore says.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="review",
            name="habit_costs",
            field=models.JSONField(
                blank=True,
                help_text="By habit and decision. Empty in older rows, until filed.",
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("challenge__isnull", False)),
                fields=["player", "challenge"],
                name="game_own_entries",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("for_challenge", True)),
                fields=["player", "mode", "score"],
                name="game_best_entry",
            ),
        ),
        migrations.AddIndex(
            model_name="mistake",
            index=models.Index(
                condition=models.Q(("is_slip", None)), fields=["game"], name="mistake_unsorted"
            ),
        ),
    ]
