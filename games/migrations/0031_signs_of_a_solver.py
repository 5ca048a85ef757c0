from typing import Any

from django.db import migrations, models
from django.db.models import Q


def mark_for_weighing(apps: Any, schema_editor: Any) -> None:
    """Leaves a chore the games that could change a flag: near flawless, strong or cleared."""
    evidence, unweighed = (apps.get_model("games", name) for name in ("Evidence", "Unweighed"))
    cleared = apps.get_model("games", "Clearance").objects.exclude(game=None).values("game")
    games = evidence.objects.filter(
        Q(game__review__cost__lte=5) | Q(strength__gte=4.6) | Q(game__in=cleared)
    ).values_list("game", flat=True)
    unweighed.objects.bulk_create((unweighed(game_id=pk) for pk in games), ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0030_ask_before_importing"),
    ]

    operations = [
        migrations.AddField(
            model_name="evidence",
            name="is_quick",
            field=models.BooleanField(
                default=False, help_text="Near flawless, and too quick to tap."
            ),
        ),
        migrations.AddField(
            model_name="playerevidence",
            name="is_flawless",
            field=models.BooleanField(default=False, help_text="The latest lost almost nothing."),
        ),
        migrations.AlterField(
            model_name="playerevidence",
            name="new_strength",
            field=models.FloatField(help_text="Less cleared games and the strongest flagged one."),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(
                condition=models.Q(("is_quick", True)), fields=["game"], name="evidence_quick"
            ),
        ),
        migrations.RunPython(mark_for_weighing, migrations.RunPython.noop),
    ]
