from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0012_practice_sets"),
    ]

    operations = [
        migrations.AddField(
            model_name="review",
            name="habit_costs",
            field=models.JSONField(
                blank=True,
                help_text="By habit and decision. Empty until Improve needs it.",
                null=True,
            ),
        ),
    ]
