"""Mends seat names that hold half a surrogate pair, which no page can be encoded with."""

import re
from typing import Any

from django.db import migrations

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def mend_names(apps: Any, schema_editor: Any) -> None:
    games = apps.get_model("games", "Game").objects
    named = games.exclude(names=[]).values_list("pk", "names")
    broken = [(pk, names) for pk, names in named.iterator() if _SURROGATE.search("".join(names))]
    for pk, names in broken:
        mended = [_SURROGATE.sub("\N{REPLACEMENT CHARACTER}", name) for name in names]
        games.filter(pk=pk).update(names=mended)


class Migration(migrations.Migration):
    dependencies = [("games", "0002_cache_table_and_reviewers")]

    operations = [migrations.RunPython(mend_names, migrations.RunPython.noop)]
