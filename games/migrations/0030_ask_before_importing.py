from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0029_sign_ons_end"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="asks_about",
            field=models.TextField(
                blank=True,
                help_text="Whose it seems, while it waits for an answer.",
            ),
        ),
    ]
