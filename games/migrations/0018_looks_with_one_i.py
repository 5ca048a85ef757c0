from importlib import import_module

from django.db import migrations

fill_looks = import_module("games.migrations.0015_fill_looks").fill_looks


class Migration(migrations.Migration):
    dependencies = [("games", "0017_sealed_until")]

    operations = [migrations.RunPython(fill_looks, migrations.RunPython.noop)]
