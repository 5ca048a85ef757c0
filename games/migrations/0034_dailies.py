from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0033_retired_names"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="dailyboard",
            options={
                "default_permissions": ("view",),
                "ordering": ["-date"],
                "verbose_name": "Daily",
                "verbose_name_plural": "Dailies",
            },
        ),
    ]
