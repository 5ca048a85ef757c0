from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0013_habit_costs"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="look",
            field=models.TextField(db_index=True, default="", editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="written_look",
            field=models.TextField(db_index=True, default="", editable=False),
        ),
        migrations.AlterField(
            model_name="user",
            name="username",
            field=models.CharField(
                error_messages={"unique": "A user with that username already exists."},
                help_text="Up to 30 characters, in any script.",
                max_length=150,
                unique=True,
            ),
        ),
    ]
