"""Rewords the message for a username that is taken. The database does not change."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0039_subtotals"),
    ]

    operations = [
        migrations.AlterField(
            model_name="user",
            name="username",
            field=models.CharField(
                error_messages={"unique": "That username is taken."},
                help_text="Up to 30 characters, in any script.",
                max_length=150,
                unique=True,
            ),
        ),
    ]
