from typing import Any

from django.db import migrations

from games.lib import names


def fill_looks(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("games", "User")
    users = list(model.objects.only("username"))
    for user in users:
        user.look, user.written_look = names.skeletons(user.username)
    model.objects.bulk_update(users, ["look", "written_look"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("games", "0014_looks_of_names")]

    operations = [migrations.RunPython(fill_looks, migrations.RunPython.noop)]
