from datetime import timedelta
from typing import Any

from django.db import migrations, models
from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce

LIFETIME = timedelta(days=7)


def fill(apps: Any, schema_editor: Any) -> None:
    games, challenges = (apps.get_model("games", name).objects for name in ("Game", "Challenge"))
    closes_at = Coalesce(
        "closed_at", F("created_at") + LIFETIME, output_field=models.DateTimeField()
    )
    own = challenges.filter(pk=OuterRef("challenge")).values(closes_at=closes_at)
    games.filter(challenge__isnull=False).update(sealed_until=Subquery(own))
    # A deleted challenge's seed has been shown already, and stays so.
    played_on = games.filter(for_challenge=True, challenge=None).values("seed")
    games.filter(challenge=None, seed__in=played_on).update(sealed_until=F("started_at"))
    challenges.filter(maker=None).update(maker_name="")


class Migration(migrations.Migration):
    dependencies = [("games", "0016_slips_and_own_entries")]

    operations = [
        migrations.AddField(
            model_name="game",
            name="sealed_until",
            field=models.DateTimeField(
                blank=True,
                help_text="When its challenge closes. It outlives the challenge.",
                null=True,
            ),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
