"""Adds up the standings already stored, with the arithmetic written out as it was then."""

from collections import defaultdict
from itertools import groupby
from typing import Any

from django.db import migrations

_DAYS_COUNTED = {"%G-W%V": 5, "%Y-%m": 20}  # by the form of a period's key
_BATCH = 2_000


def fill_totals(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("games", "PeriodTotal")
    model.objects.all().delete()
    ranked = apps.get_model("games", "Standing").objects.exclude(first_score=None)
    rows = ranked.order_by("player_id").values_list("player_id", "date", "first_score", "shown")
    batch = []
    for player_id, standings in groupby(rows.iterator(), key=lambda row: row[0]):
        scores, shown = defaultdict(list), True
        for _, day, score, is_shown in standings:
            shown = shown and is_shown
            for form, counted in _DAYS_COUNTED.items():
                scores[day.strftime(form), counted].append(score)
        for (key, counted), found in scores.items():
            total = sum(sorted(found)[-counted:])
            batch.append(model(player_id=player_id, period=key, total=total, shown=shown))
        if len(batch) >= _BATCH:
            model.objects.bulk_create(batch)
            batch = []
    model.objects.bulk_create(batch)


class Migration(migrations.Migration):
    dependencies = [("games", "0004_period_totals")]

    operations = [migrations.RunPython(fill_totals, migrations.RunPython.noop)]
