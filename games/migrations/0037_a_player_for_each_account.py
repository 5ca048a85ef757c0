"""Gives each account that has never played a `Player`, by which the admin lists people."""

from typing import Any

from django.db import migrations


def add_players(apps: Any, schema_editor: Any) -> None:
    player = apps.get_model("games", "Player")
    missing = apps.get_model("games", "User").objects.filter(player=None).order_by("pk")
    player.objects.bulk_create(player(user_id=pk) for pk in missing.values_list("pk", flat=True))


class Migration(migrations.Migration):
    dependencies = [("games", "0036_results_stand")]

    operations = [migrations.RunPython(add_players, migrations.RunPython.noop)]
