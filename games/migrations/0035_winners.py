"""Stores who won each shared game, so that a tally reads no log, and indexes what Stats adds up."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import migrations, models

_BATCH = 500  # games


def fill_winners(apps: Any, schema_editor: Any) -> None:
    games, moves = apps.get_model("games", "Game").objects, apps.get_model("games", "Move").objects
    shared = games.filter(mode__in=["two_player", "party"], logged_status="finished")
    ids = list(shared.values_list("pk", flat=True))
    for start in range(0, len(ids), _BATCH):
        commits = moves.filter(game__in=ids[start : start + _BATCH], points__isnull=False)
        rows = commits.values_list("game", "seat").annotate(models.Sum("points")).order_by("game")
        for pk, seats in groupby(list(rows), key=itemgetter(0)):
            totals = {seat: total for _, seat, total in seats}
            first = [seat for seat, total in totals.items() if total == max(totals.values())]
            games.filter(pk=pk).update(winners=sum(1 << seat for seat in first))


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0034_dailies"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="winners",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Of a finished shared game: a bit for each seat in first.",
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("winners__isnull", False)),
                fields=["player", "names", "winners", "logged_end"],
                name="game_tally",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                fields=[
                    *("player", "mode", "started_at", "id", "card", "is_replay", "for_challenge"),
                    *("own_seat", "coached", "logged_status", "logged_end", "deadline", "score"),
                    *("rival_score", "yachts", "streaks"),
                ],
                name="game_figures",
            ),
        ),
        migrations.RunPython(fill_winners, migrations.RunPython.noop),
    ]
