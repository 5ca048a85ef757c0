import uuid

import django.db.models.deletion
from django.db import migrations, models

import games.models.clubs


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_weigh_later"),
    ]

    operations = [
        migrations.CreateModel(
            name="Club",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "uuid",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, unique=True, verbose_name="id"
                    ),
                ),
                ("name", models.CharField(max_length=40)),
                (
                    "invite",
                    models.CharField(
                        default=games.models.clubs.new_invite,
                        editable=False,
                        max_length=32,
                        unique=True,
                    ),
                ),
                ("created_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": ("view", "delete"),
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("joined_at", models.DateTimeField()),
                ("is_host", models.BooleanField(default=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="game",
            name="entrant_name",
            field=models.CharField(blank=True, help_text="A guest's.", max_length=20),
        ),
        migrations.AddField(
            model_name="game",
            name="for_challenge",
            field=models.BooleanField(
                default=False,
                help_text="Begun as an entry, unlike the game that a challenge is made from.",
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="missed_close",
            field=models.BooleanField(
                default=False, help_text="Still open when its maker closed the challenge."
            ),
        ),
        migrations.AlterField(
            model_name="game",
            name="is_replay",
            field=models.BooleanField(
                default=False,
                help_text="Not the player's first go at this Daily or challenge.",
                verbose_name="replay",
            ),
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "uuid",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, unique=True, verbose_name="id"
                    ),
                ),
                ("mode", models.CharField(max_length=12)),
                ("seed", models.CharField(editable=False, max_length=64)),
                (
                    "maker_name",
                    models.CharField(blank=True, help_text="A guest's.", max_length=150),
                ),
                ("created_at", models.DateTimeField(db_index=True)),
                (
                    "closed_at",
                    models.DateTimeField(
                        blank=True, help_text="If its maker closed it.", null=True
                    ),
                ),
                (
                    "maker",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="challenges",
                        to="games.player",
                    ),
                ),
                (
                    "rematch_of",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="rematch",
                        to="games.challenge",
                    ),
                ),
            ],
            options={
                "default_permissions": ("view", "delete"),
            },
        ),
        migrations.AddField(
            model_name="game",
            name="challenge",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="entries",
                to="games.challenge",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("challenge__isnull", False)),
                fields=["challenge"],
                name="game_entries",
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(
                condition=models.Q(("challenge__isnull", False), ("is_replay", False)),
                fields=("challenge", "player"),
                name="one_entry_each",
            ),
        ),
        migrations.AddField(
            model_name="challenge",
            name="club",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="challenges",
                to="games.club",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="club",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to="games.club",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to="games.player",
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                fields=("club", "player"), name="one_membership_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_host", True)), fields=("club",), name="one_host"
            ),
        ),
    ]
