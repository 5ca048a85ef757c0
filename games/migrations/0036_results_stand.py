import datetime

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import Exists, OuterRef, Q


def unlist(apps: Apps, schema_editor: object) -> None:
    """Marks the entries that their challenge does not list: replays, and those of past members."""
    is_member = apps.get_model("games", "Membership").objects.filter(
        club=OuterRef("challenge__club"), player=OuterRef("player")
    )
    entries = apps.get_model("games", "Game").objects.filter(challenge__isnull=False)
    has_left = Q(challenge__club__isnull=False) & ~Exists(is_member)
    entries.filter(Q(is_replay=True) | has_left).update(unlisted=True)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0035_winners"),
    ]

    operations = [
        migrations.CreateModel(
            name="VacatedPlace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("score", models.PositiveIntegerField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RemoveConstraint(
            model_name="membership",
            name="one_membership_each",
        ),
        migrations.AddField(
            model_name="game",
            name="former_challenge",
            field=models.UUIDField(
                blank=True,
                help_text="The id of a challenge that was deleted with its club.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="unlisted",
            field=models.BooleanField(
                default=False,
                help_text="An entry that came off its challenge's list before the close.",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="last_day",
            field=models.DateField(
                default=datetime.date(9999, 12, 31),
                help_text="Of the last Daily that they had finished when they left.",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="left_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="membership",
            name="was_removed",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="club",
            name="deleted_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name="membership",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to="games.club",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("former_challenge__isnull", False)),
                fields=["former_challenge"],
                name="game_former_entries",
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                condition=models.Q(("left_at", None)),
                fields=("club", "player"),
                name="one_membership_each",
            ),
        ),
        migrations.AddField(
            model_name="vacatedplace",
            name="challenge",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="vacated_places",
                to="games.challenge",
            ),
        ),
        migrations.RunPython(unlist, migrations.RunPython.noop),
    ]
