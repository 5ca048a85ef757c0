from typing import Any

from django.apps import apps as installed_apps
from django.contrib.auth.management import create_permissions
from django.core.management import call_command
from django.db import migrations

REVIEWER_PERMISSIONS = [
    "view_dailyboard",
    "view_game",
    "audit_game",
    "view_player",
    "view_removal",
    "add_removal",
    "undo_removal",
]


def create_cache_table(apps: Any, schema_editor: Any) -> None:
    call_command("createcachetable", database=schema_editor.connection.alias)


def create_reviewers_group(apps: Any, schema_editor: Any) -> None:
    # Django makes permissions only after the last migration, which is too late for this one.
    create_permissions(installed_apps.get_app_config("games"), verbosity=0, apps=apps)
    permissions = apps.get_model("auth", "Permission").objects.filter(
        content_type__app_label="games", codename__in=REVIEWER_PERMISSIONS
    )
    group, _ = apps.get_model("auth", "Group").objects.get_or_create(name="Daily reviewers")
    group.permissions.add(*permissions)


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial"), ("contenttypes", "0002_remove_content_type_name")]

    operations = [
        migrations.RunPython(create_cache_table, migrations.RunPython.noop),
        migrations.RunPython(create_reviewers_group, migrations.RunPython.noop),
    ]
