"""Takes the names of deleted accounts, and the reasons given about them, out of the admin's log."""

from typing import Any

from django.db import migrations
from django.db.models import TextField
from django.db.models.functions import Cast


def blank_entries(apps: Any, schema_editor: Any) -> None:
    log = apps.get_model("admin", "LogEntry").objects.filter(content_type__app_label="games")
    for model in ("user", "player", "game", "removal", "clearance"):
        present = apps.get_model("games", model).objects.values_list(Cast("pk", TextField()))
        gone = log.filter(content_type__model=model).exclude(object_id__in=present)
        gone.update(object_repr="(deleted)", change_message="")


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("games", "0027_a_key_for_each_browser"),
    ]

    operations = [migrations.RunPython(blank_entries, migrations.RunPython.noop)]
