"""Lists the games that have no evidence yet, and lets reviewers clear the queue."""

from typing import Any

from django.apps import apps as installed_apps
from django.contrib.auth.management import create_permissions
from django.db import migrations

# One statement, and no game is replayed: `yacht chores` does that once the site is up.
LIST_UNWEIGHED = """
    INSERT INTO games_unweighed (game_id)
    SELECT id FROM games_game
    WHERE date IS NOT NULL AND logged_status = 'finished' AND NOT is_replay
"""


def let_reviewers_clear(apps: Any, schema_editor: Any) -> None:
    # Django makes permissions only after the last migration, which is too late for this one.
    create_permissions(installed_apps.get_app_config("games"), verbosity=0, apps=apps)
    permissions = apps.get_model("auth", "Permission").objects.filter(
        content_type__app_label="games", content_type__model="clearance"
    )
    for group in apps.get_model("auth", "Group").objects.filter(name="Daily reviewers"):
        group.permissions.add(*permissions)


class Migration(migrations.Migration):
    dependencies = [("games", "0006_evidence")]

    operations = [
        migrations.RunSQL(LIST_UNWEIGHED, "DELETE FROM games_unweighed"),
        migrations.RunPython(let_reviewers_clear, migrations.RunPython.noop),
    ]
