from typing import Any

from django.db import migrations, models
from django.db.models.functions import Greatest

from games.lib.names import loose_spelling


def unseat_wrong_owners(apps: Any, schema_editor: Any) -> None:
    """Empties each game whose owner's name is on a later seat, for a chore to fill in again."""
    games = apps.get_model("games", "Game").objects
    shared = games.filter(mode__in=["two_player", "party"])
    shared.update(seat_by_default=True)
    rows = shared.filter(player__user__isnull=False)
    wrong = [
        pk
        for pk, names, username in rows.values_list("pk", "names", "player__user__username")
        if {loose_spelling(username), loose_spelling(username[:20])}
        & {loose_spelling(name) for name in names[1:]}
    ]
    for start in range(0, len(wrong), 500):
        some = wrong[start : start + 500]
        apps.get_model("games", "Repeat").objects.filter(mistake__game__in=some).delete()
        for model in ("Mistake", "Review"):
            apps.get_model("games", model).objects.filter(game__in=some).delete()
        games.filter(pk__in=some).update(
            own_seat=None,
            score=0,
            rival_score=Greatest("score", "rival_score"),
            yachts=0,
            streaks=[0, 0, 0, True],
            points={},
            faces=[0] * 6,
            feats=None,
        )


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0022_deleted_in_steps"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="own_seat",
            field=models.PositiveSmallIntegerField(
                blank=True,
                default=0,
                help_text="The owner's, from 0. Empty if they had none.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="seat_by_default",
            field=models.BooleanField(
                default=False,
                help_text="A shared game in which the owner has not chosen their seat.",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("own_seat", None), ("seat_by_default", True)),
                fields=["player"],
                name="game_awaits_seat",
            ),
        ),
        migrations.RunPython(unseat_wrong_owners, migrations.RunPython.noop),
    ]
