from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0021_single_sign_on"),
    ]

    operations = [
        migrations.AddField(
            model_name="club",
            name="deleted_at",
            field=models.DateTimeField(
                editable=False,
                help_text="Set while its challenges are deleted in steps.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="player",
            name="deleted_at",
            field=models.DateTimeField(
                editable=False, help_text="Set while their games are deleted in steps.", null=True
            ),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(
                condition=models.Q(("deleted_at__isnull", False)),
                fields=["deleted_at"],
                name="player_deleted",
            ),
        ),
    ]
